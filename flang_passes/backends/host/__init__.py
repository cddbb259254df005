"""The pass `acc-to-host`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, memory
from flang_passes import Pass, Report, find
from flang_passes.backends.host import control_flow, data, finishing
from flang_passes.backends.host.launching import Launcher
from flang_passes.openacc.utils.gangs.planning import Planner


@dataclass(frozen=True)
class AccToHost(Pass):
    """Lower the result of `acc-codegen-pipeline` to host code that Flang can build.

    Gangs run on OpenMP's threads. Memory is shared, so data clauses move nothing.
    """

    name = "acc-to-host"

    threads: bool = True
    """Run gangs in parallel. If false, the result has no OpenMP."""

    def run(self, module: ir.Operation, report: Report) -> None:
        finishing.require_lowered(module, "acc-codegen-pipeline")
        data.remove_data_management(module)
        control_flow.free_stack_after_each_run(module)
        planner = Planner(module, report, "host", memory.Accesses())
        regions = [planner.plan_region(region) for region in find(module, acc.ComputeRegion)]
        launcher = Launcher(self.threads, report)
        for routine in planner.routines.values():
            launcher.lower_gang_routine(routine)
        for region in regions:
            launcher.lower_compute_region(region)
        launcher.lock_reductions(module)
        finishing.finish(module, report, threads=self.threads)
