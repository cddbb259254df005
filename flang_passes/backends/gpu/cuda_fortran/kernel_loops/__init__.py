"""The pass `cuf-kernel-to-acc`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, builtin, cuf, find
from flang_passes.backends.gpu.cuda_fortran.kernel_loops import array_reductions, loops


@dataclass(frozen=True)
class CufKernelToAcc(Pass):
    """Make an OpenACC compute construct of each `!$cuf kernel do`, and of `sum` of device data."""

    name = "cuf-kernel-to-acc"

    def run(self, module: builtin.Module, report: Report) -> None:
        array_reductions.convert(module, report)
        for kernel in find(module, cuf.Kernel):
            loops.convert(kernel, report)
            report.count("loops converted")
