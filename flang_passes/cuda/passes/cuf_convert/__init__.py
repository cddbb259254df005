"""The pass `cuf-convert`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, apply_conversion, builtin
from flang_passes.cuda.passes.cuf_convert.launches import lower_launch
from flang_passes.cuda.passes.cuf_convert.transfers import lower_transfer
from flang_passes.cuda.passes.cuf_convert.variables import (
    declare_on_device,
    host_declarations,
    lower_device_address,
    lower_sync,
    transfer_host_loads,
)
from flang_passes.cuda.utils.allocation import ALLOCATION_PATTERNS
from flang_passes.cuda.utils.device import LEGAL_DIALECTS


@dataclass(frozen=True)
class CufConvert(Pass):
    """Turn data transfers into runtime calls, and kernel launches into `gpu.launch_func`."""

    name = "cuf-convert"

    allocation_conversion: bool = True
    """Do the work of `cuf-allocation-convert` too."""

    def run(self, module: builtin.Module, report: Report) -> None:
        declarations = host_declarations(module)
        for declare, variable in declarations:
            if variable.data_attr != "managed":
                transfer_host_loads(declare.result, report)
        patterns = [lower_transfer, lower_launch, lower_sync, lower_device_address]
        if self.allocation_conversion:
            patterns += ALLOCATION_PATTERNS
        apply_conversion(module, patterns, report, legal_dialects=LEGAL_DIALECTS)
        for declare, variable in declarations:
            declare_on_device(declare, variable, report)
