"""The pass `acc-lower-device-code`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, acc, builtin, fir, gpu
from flang_passes import erase, find, ops_in, walk
from flang_passes.backends.gpu.device import variables
from flang_passes.backends.gpu.openacc import atomics
from flang_passes.backends.host import control_flow, data

_GPU_DEVICE_TYPES = (1, 3, 4, 10)
"""`acc_device_default`, `_not_host`, `_nvidia` and `_current` of the module `openacc`."""


@dataclass(frozen=True)
class AccLowerDeviceCode(Pass):
    """Lower the OpenACC that `acc-gpu-pipeline` leaves in GPU modules: atomics and queries."""

    name = "acc-lower-device-code"

    def run(self, module: builtin.Module, report: Report) -> None:
        for device in ops_in(module.entry_block, gpu.Module):
            erase(*find(device, acc.Routine))
            for query in find(device, acc.OnDevice):
                data.answer_on_device(query, _GPU_DEVICE_TYPES)
            atomics.lower(device)
            _define_missing_copies(device)
            control_flow.free_stack_after_each_run(device.operation)
            for op in walk(device):
                if op.name.startswith("acc.") and op.name not in ("acc.yield", "acc.terminator"):
                    report.error(op, f"'{op.name}' cannot be lowered for a GPU")


def _define_missing_copies(device: gpu.Module) -> None:
    """The file that defines a global may have no device code. The runtime fills this copy then."""
    for variable in ops_in(device.entry_block, fir.Global):
        if "acc.declare" in variable.attributes and not variables.is_defined(variable):
            variable.constant = False
            variables.define_as_zeros(variable, "weak")
