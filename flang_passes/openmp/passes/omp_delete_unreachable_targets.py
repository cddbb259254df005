"""The pass `omp-delete-unreachable-targets`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import arith, builtin, cf, fir, fortran, func, omp, scf
from flang_passes import Builder, GreedyConfig, Pass, Report, Rewriter
from flang_passes import apply_greedily, clone, entry_block, erase, find, is_erased, move_body
from flang_passes import ops_in, pattern, symbol_references, walk


@dataclass(frozen=True)
class OmpDeleteUnreachableTargets(Pass):
    """Erase each `omp.target` in dead code, so that host and device have the same kernels."""

    name = "omp-delete-unreachable-targets"

    def run(self, module: builtin.Module, report: Report) -> None:
        targets = [op for f in ops_in(module.entry_block, func.Func) for op in find(f, omp.Target)]
        live = _live_targets(module) if targets else set()
        for target in targets:
            if not is_erased(target) and target.operation not in live:
                report.passed(target, "the target region is never reached")
                report.count("targets erased")
                erase(target)


def _live_targets(module: builtin.Module) -> set[ir.Operation]:
    """A private function is dead unless live code, or anything outside functions, names it."""
    body = module.entry_block
    private = {
        function.sym_name: function
        for function in ops_in(body, func.Func)
        if function.sym_visibility == "private" and entry_block(function.body) is not None
    }
    reached = [f for f in ops_in(body, func.Func) if f.sym_name not in private]
    for op in (op for top in ops_in(body) if not func.Func.of(top) for op in walk(top)):
        reached += [private.pop(s.name) for s in set(symbol_references(op)) if s.name in private]

    live = set()
    for function in reached:
        references = fortran.procedure_references(function)
        names = {op: symbol.name for op, symbol in references if symbol.name in private}
        for op in _live_among(function, [*find(function, "omp.target"), *names]):
            if op not in names:
                live.add(op)
            elif names[op] in private:
                reached.append(private.pop(names[op]))
    return live


def _live_among(function: func.Func, ops: list[ir.Operation]) -> list[ir.Operation]:
    """Those that are still in a copy of the function once it is folded."""
    if not ops:
        return []
    copy = clone(function, Builder.after(function).point)
    twins = dict(zip(walk(function), walk(copy), strict=True))
    config = GreedyConfig(top_down=True, simplify_regions="normal")
    apply_greedily(copy, [take_region, take_branch, take_case], config=config)
    live = [op for op in ops if not is_erased(twins[op])]
    erase(copy)
    return live


@pattern
def take_region(choice: fir.If | scf.If, rewriter: Rewriter) -> None:
    if (known := arith.constant_value(choice.condition)) is not None:
        block = entry_block(choice.then_region if known else choice.else_region)
        rewriter.replace(choice, [] if block is None else move_body(block, rewriter))


@pattern
def take_branch(branch: cf.CondBr, rewriter: Rewriter) -> None:
    if (known := arith.constant_value(branch.condition)) is None:
        return
    if known:
        cf.Br.create(rewriter, branch.true_dest, branch.true_dest_operands)
    else:
        cf.Br.create(rewriter, branch.false_dest, branch.false_dest_operands)
    rewriter.erase(branch)


@pattern
def take_case(switch: cf.Switch, rewriter: Rewriter) -> None:
    if (known := arith.constant_value(switch.flag)) is None:
        return
    cases = list(switch.case_values or ())
    if known in cases:
        index, sizes = cases.index(known), switch.case_operand_segments
        arguments = switch.case_operands[sum(sizes[:index]) : sum(sizes[: index + 1])]
        cf.Br.create(rewriter, switch.case_destinations[index], arguments)
    else:
        cf.Br.create(rewriter, switch.default_destination, switch.default_operands)
    rewriter.erase(switch)
