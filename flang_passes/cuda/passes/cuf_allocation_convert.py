"""The pass `cuf-allocation-convert`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.cuda.utils.allocation import ALLOCATION_PATTERNS
from flang_passes.cuda.utils.device import LEGAL_DIALECTS
from flang_passes.pass_manager.base import Pass, Report
from flang_passes.rewrite import apply_conversion


@dataclass(frozen=True)
class CufAllocationConvert(Pass):
    """Turn `cuf.alloc`, `cuf.free`, `cuf.allocate` and `cuf.deallocate` into runtime calls."""

    name = "cuf-allocation-convert"

    def run(self, module: ir.Operation, report: Report) -> None:
        apply_conversion(module, ALLOCATION_PATTERNS, report, legal_dialects=LEGAL_DIALECTS)
