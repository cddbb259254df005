"""The pass `convert-openacc-to-scf`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, arith, builtin, scf
from flang_passes import Builder, Pass, Report, Rewriter
from flang_passes import apply_conversion, is_a, move_before, optional_operand, pattern


@dataclass(frozen=True)
class ConvertOpenaccToScf(Pass):
    """Put each `enter data`, `exit data` and `update` with an `if` clause in an `scf.if`."""

    name = "convert-openacc-to-scf"

    def run(self, module: builtin.Module, report: Report) -> None:
        apply_conversion(module, [expand_condition], report, is_legal=_is_legal)


def _is_legal(op: ir.Operation) -> bool | None:
    if is_a(op, acc.EnterData, acc.ExitData, acc.Update):
        return optional_operand(op, "ifCond") is None
    return op.name.startswith(("acc.", "scf.")) or None


@pattern
def expand_condition(
    directive: acc.EnterData | acc.ExitData | acc.Update, rewriter: Rewriter
) -> None:
    if (condition := directive.if_cond) is None:
        return
    rewriter.report.count("conditions expanded")
    if (known := arith.constant_value(condition)) == 0:
        rewriter.erase(directive)
        return
    directive.if_cond = None
    if known is None:
        branch = scf.If.create(rewriter, condition)
        move_before(directive, scf.Yield.create(Builder.in_new_block(branch.then_region)))
