"""The pass `acc-to-host`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import InvalidOperation, Pass, Report, acc, find, func, set_attribute, walk
from flang_passes.backends.host import atomics, control_flow, data, large_copies
from flang_passes.backends.host.launching import Launcher
from flang_passes.backends.host.planning import Planner
from flang_passes.openacc.utils.host_code import forward_descriptors


@dataclass(frozen=True)
class AccToHost(Pass):
    """Lower the result of `acc-codegen-pipeline` to host code that Flang can build.

    Gangs run on OpenMP's threads. Memory is shared, so data clauses move nothing.
    """

    name = "acc-to-host"

    threads: bool = True
    """Run gangs in parallel. If false, the result has no OpenMP."""

    def run(self, module: ir.Operation, report: Report) -> None:
        for construct in find(module, acc.PrivatizingConstruct):
            raise InvalidOperation(
                construct, "is not lowered yet; run 'acc-codegen-pipeline' first"
            )
        data.remove_data_management(module)
        control_flow.free_stack_after_each_run(module)
        planner = Planner(module, report)
        launcher = Launcher(self.threads, report)
        for routine in planner.routines.values():
            launcher.lower_gang_routine(routine)
        for region in planner.regions:
            launcher.lower_compute_region(region)
        for function in find(module, func.Func):
            large_copies.move_to_heap_in_function(function)
        launcher.inline_reductions(module)
        forward_descriptors(module)
        atomics.lower(module, self.threads)
        control_flow.lower(module)
        data.remove_declarations(module)
        _finish(module, report)


def _finish(module: ir.Operation, report: Report) -> None:
    for op in walk(module):
        if op.name.startswith("acc.") and op.name not in ("acc.yield", "acc.terminator"):
            report.error(op, f"'{op.name}' cannot be lowered to host code")
        for name in [name for name in op.attributes if name.startswith("acc.")]:
            set_attribute(op, name, None)
