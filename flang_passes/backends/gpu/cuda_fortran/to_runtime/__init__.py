"""The pass `cuf-to-gpu-runtime`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Report, builtin
from flang_passes.backends.gpu.cuda_fortran.to_runtime import (
    cache_hints,
    device,
    host,
    launches,
    warps,
)


@dataclass(frozen=True)
class CufToGpuRuntime(Pass):
    """Lower what `cuf-pipeline` leaves: launches, registrations, and shared and managed memory."""

    name = "cuf-to-gpu-runtime"

    def run(self, module: builtin.Module, report: Report) -> None:
        device.check_variables(module)
        launches.lower(module, report)
        host.register(module)
        host.assign_deferred_lengths(module)
        if (code := device.merge_gpu_modules(module)) is not None:
            device.lower_shared_memory(code)
            device.point_to_managed_variables(code)
            warps.lower(code)
            cache_hints.lower(code)
        host.make_plain(module)
