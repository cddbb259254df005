"""The pass `acc-specialize-for-device`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from mlir import ir

from flang_passes import acc, func
from flang_passes import GreedyConfig, Pass, Pattern, Report, Rewriter
from flang_passes import apply_greedily, apply_to_ops, find, is_a, pattern, walk
from flang_passes.openacc.utils.removal import REMOVALS


@dataclass(frozen=True)
class AccSpecializeForDevice(Pass):
    """Strip data movement and compute constructs from code that is already on the device."""

    name = "acc-specialize-for-device"

    def run(self, function: func.Func, report: Report) -> None:
        patterns = [use_mapped_variable, *REMOVALS]
        if "acc.specialized_routine" in function.attributes:
            apply_greedily(function, patterns, report, GreedyConfig(top_down=True))
            return
        constructs = find(function, acc.ComputeConstruct, post_order=True)
        inside = [
            op
            for construct in constructs
            for op in walk(construct, post_order=True)[:-1]
            if op.name.startswith("acc.")
        ]
        on_device = set(inside)
        apply_to_ops(inside, [_only_for(on_device, listed) for listed in patterns], report)


@pattern
def use_mapped_variable(clause: acc.DataEntry, rewriter: Rewriter) -> None:
    """Private copies and caches mean something on the device, and stay."""
    if not is_a(clause, acc.RecipeClause, acc.FirstprivateMap, acc.Cache):
        rewriter.replace(clause, clause.var)


def _only_for(ops: set[ir.Operation], general: Pattern) -> Pattern:
    """Edits lead the driver to the constructs around these ops too, and those must stay."""

    def rewrite(op: ir.OpView, rewriter: Rewriter) -> None:
        if op.operation in ops:
            general.rewrite(op, rewriter)

    return replace(general, rewrite=rewrite)
