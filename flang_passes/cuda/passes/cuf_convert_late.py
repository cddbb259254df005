"""The pass `cuf-convert-late`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, apply_conversion, builtin
from flang_passes.cuda.passes.cuf_convert.variables import lower_device_address
from flang_passes.cuda.utils.device import LEGAL_DIALECTS
from flang_passes.cuda.utils.queries import answer_on_device, lower_device_is_active


@dataclass(frozen=True)
class CufConvertLate(Pass):
    """Lower `cuf.device_address` and `cuf.device_is_active`, and fold `cuf.on_device`."""

    name = "cuf-convert-late"

    def run(self, module: builtin.Module, report: Report) -> None:
        patterns = [lower_device_address, answer_on_device, lower_device_is_active]
        apply_conversion(module, patterns, report, legal_dialects=LEGAL_DIALECTS)
