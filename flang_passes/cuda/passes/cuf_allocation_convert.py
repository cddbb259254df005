"""The pass `cuf-allocation-convert`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, apply_conversion, builtin
from flang_passes.cuda.utils.allocation import ALLOCATION_PATTERNS
from flang_passes.cuda.utils.device import LEGAL_DIALECTS


@dataclass(frozen=True)
class CufAllocationConvert(Pass):
    """Turn `cuf.alloc`, `cuf.free`, `cuf.allocate` and `cuf.deallocate` into runtime calls."""

    name = "cuf-allocation-convert"

    def run(self, module: builtin.Module, report: Report) -> None:
        apply_conversion(module, ALLOCATION_PATTERNS, report, legal_dialects=LEGAL_DIALECTS)
