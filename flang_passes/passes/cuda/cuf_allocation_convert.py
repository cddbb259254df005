"""The pass `cuf-allocation-convert`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.passes.base import Pass, Report
from flang_passes.rewrite import apply_conversion
from flang_passes.support.cuda.allocation import ALLOCATION_PATTERNS
from flang_passes.support.cuda.device import LEGAL_DIALECTS


@dataclass(frozen=True)
class CufAllocationConvert(Pass):
    """Turn `cuf.alloc`, `cuf.free`, `cuf.allocate` and `cuf.deallocate` into runtime calls."""

    name = "cuf-allocation-convert"

    def run(self, module: ir.Operation, report: Report) -> None:
        apply_conversion(module, ALLOCATION_PATTERNS, report, legal_dialects=LEGAL_DIALECTS)
