"""The pass `cuf-convert`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import Pass, Report, apply_conversion, builtin, cuf, enclosing, func, is_a
from flang_passes.cuda.passes.cuf_convert.launches import lower_launch
from flang_passes.cuda.passes.cuf_convert.transfers import lower_transfer
from flang_passes.cuda.passes.cuf_convert.variables import (
    declare_at_uses,
    declare_on_device,
    host_declarations,
    lower_device_address,
    lower_sync,
)
from flang_passes.cuda.utils.allocation import ALLOCATION_PATTERNS
from flang_passes.cuda.utils.device import LEGAL_DIALECTS, runs_on_device
from flang_passes.cuda.utils.host_accesses import transfer_host_accesses
from flang_passes.cuda.utils.queries import answer_on_device


@dataclass(frozen=True)
class CufConvert(Pass):
    """Turn data transfers into runtime calls, and kernel launches into `gpu.launch_func`."""

    name = "cuf-convert"

    allocation_conversion: bool = True
    """Do the work of `cuf-allocation-convert` too."""
    defer_acc_routine_data_transfers: bool = False
    """Leave the transfers and `cuf.on_device` of an `acc.routine` until it has its device copy."""
    address_at_use: bool = False
    """Ask for a module variable's device address where it is used. LLVM 22 asks on entry."""

    def run(self, module: builtin.Module, report: Report) -> None:
        declarations = host_declarations(module)
        for declare, variable in declarations:
            if variable.data_attr != "managed":
                transfer_host_accesses(declare.result, report)
        patterns = [
            lower_transfer,
            lower_launch,
            lower_sync,
            lower_device_address,
            answer_on_device,
        ]
        if self.allocation_conversion:
            patterns += ALLOCATION_PATTERNS
        is_legal = _is_deferred if self.defer_acc_routine_data_transfers else None
        apply_conversion(module, patterns, report, is_legal=is_legal, legal_dialects=LEGAL_DIALECTS)
        for declare, variable in declarations:
            for each in declare_at_uses(declare, variable) if self.address_at_use else [declare]:
                declare_on_device(each, variable, report)


def _is_deferred(op: ir.Operation) -> bool | None:
    if not is_a(op, cuf.DataTransfer, cuf.OnDevice) or runs_on_device(op):
        return None
    function = enclosing(op, func.Func)
    return (function is not None and "acc.routine_info" in function.attributes) or None
