"""The pass `acc-to-gpu-runtime`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, acc, builtin, erase, find, ops_in, set_attribute
from flang_passes.backends.gpu.host import constructs, declare, directives, routines, unchanged
from flang_passes.backends.host import control_flow, data, finishing

_HOST = 2
"""`acc_device_host` of the module `openacc`."""


@dataclass(frozen=True)
class AccToGpuRuntime(Pass):
    """Lower the host code that `acc-gpu-pipeline` leaves to calls of the GPU runtime.

    It erases the `gpu.module`, so the device's code must have been extracted before.
    """

    name = "acc-to-gpu-runtime"

    def run(self, module: builtin.Module, report: Report) -> None:
        root = module.operation
        unchanged.drop_copies_back(root, report)
        declare.register_globals(module, report)
        erase(*ops_in(module.entry_block, "gpu.module"))
        set_attribute(module, "gpu.container_module", None)
        finishing.require_lowered(root, "acc-gpu-pipeline", acc.ComputeRegion)

        declare.lower_directives(root, report)
        routines.pass_pointers_themselves(root)
        directives.lower(root, report)
        constructs.lower(root, report)
        for query in find(root, acc.OnDevice):
            data.answer_on_device(query, (_HOST,))
        data.use_host_variables(root)
        control_flow.free_stack_after_each_run(root)
        finishing.finish(root, report, threads=False)
