"""The pass `cuf-launch-attach-attr`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import Pass, Report, apply_conversion, find, gpu
from flang_passes.cuda.utils.device import procedure_kind, set_procedure_kind

# In the name of each kernel that is outlined from a `cuf.kernel`.
_OUTLINED = "_cufk_"


@dataclass(frozen=True)
class CufLaunchAttachAttr(Pass):
    """Mark the launches of kernels outlined from `!$cuf kernel do` loops as CUDA Fortran's."""

    name = "cuf-launch-attach-attr"
    anchor = None

    def run(self, root: ir.Operation, report: Report) -> None:
        for launch in find(root, gpu.LaunchFunc):
            if _OUTLINED in launch.kernel.name and procedure_kind(launch) is None:
                set_procedure_kind(launch, "global")
                report.passed(launch, f"the launch of '{launch.kernel.name}' is marked as global")
                report.count("launches marked")
        # Upstream's pass is a conversion that knows no other op to be legal, so it folds them all.
        apply_conversion(root, [], report, legal_dialects=())
