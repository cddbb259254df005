"""The pass `omp-simd-only`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, fir, omp, scf
from flang_passes import GreedyConfig, Op, Pass, Report, Rewriter
from flang_passes import apply_greedily, enclosing, erase, find, has_trait, inline_body, is_a
from flang_passes import ops_in, parent_of, pattern, replace_uses, set_attribute, symbol_name, users
from flang_passes import walk
from flang_passes.openmp.utils.constructs import is_openmp
from flang_passes.openmp.utils.host_values import outer_values
from flang_passes.openmp.utils.loops import to_do_loops

# One thread that meets these runs their regions once, in order.
_CONSTRUCTS = (
    *(omp.Parallel, omp.Teams, omp.Target, omp.TargetData, omp.Task, omp.Taskgroup),
    *(omp.Critical, omp.Masked, omp.Master, omp.Section, omp.Sections, omp.Single),
    *(omp.Distribute, omp.Loop, omp.Taskloop, omp.TaskloopContext, omp.TaskloopWrapper, omp.Wsloop),
    *(omp.Workdistribute, omp.Workshare, omp.WorkshareLoopWrapper),
)
# And these do nothing for it.
_DIRECTIVES = (omp.Barrier, omp.DataMotion, omp.Flush, omp.Taskwait, omp.Taskyield)
_DECLARATIONS = (omp.Private, omp.DeclareReduction, omp.CriticalDeclare)
_PARTS_OF_SIMD = (omp.LoopNest, omp.Scan, omp.OrderedRegion)
_KEPT = (omp.Simd, omp.DeclareSimd, omp.Terminator, omp.Yield, *_DECLARATIONS)


@dataclass(frozen=True)
class OmpSimdOnly(Pass):
    """Remove all of OpenMP but `omp.simd`, as `-fopenmp-simd` asks."""

    name = "omp-simd-only"

    def run(self, module: builtin.Module, report: Report) -> None:
        erase(*find(module, omp.DeclareMapper))
        for sections in find(module, omp.Sections):
            _use_arguments_of(sections)
        patterns = [_keep_simd, _inline_construct, _drop_directive, _drop_map, _use_original]
        config = GreedyConfig(simplify_regions="disabled")
        apply_greedily(module, [*patterns, _run_in_order], report, config)
        _erase_unused_declarations(module)
        for op in walk(module):
            if is_openmp(op) and not _may_stay(op):
                report.error(op, f"'{op.name}' op left unhandled after SimdOnly pass.")


def _use_arguments_of(sections: omp.Sections) -> None:
    """Each section repeats the arguments of the construct, and has no operands for them."""
    for section in ops_in(sections.entry_block, omp.Section):
        for pair in zip(section.entry_block.arguments, sections.entry_block.arguments, strict=True):
            replace_uses(*pair)


@pattern
def _keep_simd(simd: omp.Simd, rewriter: Rewriter) -> None:
    set_attribute(simd, "omp.composite", None)


@pattern(*_CONSTRUCTS)
def _inline_construct(construct: Op, rewriter: Rewriter) -> None:
    rewriter.report.passed(construct, f"'{construct.name}' replaced by its body")
    rewriter.report.count("constructs removed")
    for argument, variable in outer_values(construct, rewriter).items():
        replace_uses(argument, variable)
    inline_body(construct, rewriter, branches=_may_hold_branches(parent_of(construct)))


def _may_hold_branches(op: ir.Operation | None) -> bool:
    return not is_a(op, fir.DoLoop, fir.If, fir.IterateWhile, scf.For, scf.If, scf.While)


@pattern(*_DIRECTIVES)
def _drop_directive(directive: Op, rewriter: Rewriter) -> None:
    rewriter.report.passed(directive, f"'{directive.name}' removed")
    rewriter.report.count("constructs removed")
    rewriter.erase(directive)


@pattern
def _drop_map(entry: omp.MapInfo, rewriter: Rewriter) -> None:
    """A map goes after the construct that it belongs to."""
    if not any(is_openmp(user) for user in users(entry.result)):
        rewriter.replace(entry, entry.var_ptr)


@pattern
def _use_original(copy: omp.Threadprivate, rewriter: Rewriter) -> None:
    rewriter.replace(copy, copy.sym_addr)


@pattern
def _run_in_order(nest: omp.LoopNest, rewriter: Rewriter) -> None:
    """A loop that had no `omp.simd` among its wrappers."""
    if (parent := parent_of(nest)) is not None and not has_trait(parent, "LoopWrapperInterface"):
        to_do_loops(nest, rewriter)


def _erase_unused_declarations(module: builtin.Module) -> None:
    used = {
        symbol.name
        for simd in find(module, omp.Simd)
        for symbol in (*(simd.private_syms or ()), *(simd.reduction_syms or ()))
    }
    declarations = find(module, *_DECLARATIONS)
    erase(*(op for op in declarations if symbol_name(op) not in used))


def _may_stay(op: ir.Operation) -> bool:
    return is_a(op, *_KEPT) or (is_a(op, *_PARTS_OF_SIMD) and enclosing(op, omp.Simd) is not None)
