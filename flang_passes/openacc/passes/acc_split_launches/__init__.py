"""The pass `acc-split-launches`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import Declined, Pass, Report, acc, find, memory
from flang_passes.openacc.passes.acc_split_launches.launching import Launcher
from flang_passes.openacc.passes.acc_split_launches.planning import Split
from flang_passes.openacc.utils.gangs.order import GangOrder
from flang_passes.openacc.utils.gangs.planning import Gangs, Planner


@dataclass(frozen=True)
class AccSplitLaunches(Pass):
    """Make a compute region of each parallel loop of `kernels`, and of the code between them.

    Gangs cannot wait for each other, so the same is done where the loops of a `parallel` depend on
    each other. A serial loop around them runs on the host.
    """

    name = "acc-split-launches"

    def run(self, module: ir.Operation, report: Report) -> None:
        accesses, splits = memory.Accesses(), []
        planner = Planner(module, Report(), "nvidia", accesses)
        for region in find(module, acc.ComputeRegion):
            if pieces := _pieces_to_separate(region, planner, accesses):
                try:
                    splits.append(Split(region, pieces, accesses))
                except Declined as reason:
                    report.missed(region, f"the region stays one launch: {reason}")
        for split in splits:
            if split.is_needed:
                report.passed(split.region, f"the region is split; launches: {len(split.units)}")
                report.count("regions split")
                Launcher(split, accesses).run()


def _pieces_to_separate(
    region: acc.ComputeRegion, planner: Planner, accesses: memory.Accesses
) -> list[ir.Operation]:
    if region.origin == "acc.routine":
        return []
    plan = planner.plan_region(region)
    if plan.gangs is Gangs.THREADS:
        return plan.pieces if GangOrder(region, plan.pieces, accesses).dependence() else []
    return plan.pieces if plan.gangs is Gangs.EACH_LOOP else []
