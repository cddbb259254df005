"""The pass `gpu-extract-device-code`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, builtin
from flang_passes.backends.gpu.device import extraction, functions, intrinsics, loops, variables


@dataclass(frozen=True)
class GpuExtractDeviceCode(Pass):
    """Drop the host's code, and make of the GPU modules one module that Flang can build for NVPTX.

    Kernels become functions with a calling convention, and GPU ops calls of LLVM's intrinsics.
    """

    name = "gpu-extract-device-code"

    def run(self, module: builtin.Module, report: Report) -> None:
        functions.replace_gpu_functions(module)
        extraction.keep_device_code(module)
        variables.set_linkage(module)
        functions.mark_for_threads(module)
        intrinsics.lower(module)
        loops.lower(module)
