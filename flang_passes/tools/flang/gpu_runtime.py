"""The library that runs a program's kernels, and moves its data, through the CUDA driver."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from flang_passes.tools.flang.runtime import SOURCES, OpenAccRuntime, c_compiler
from flang_passes.tools.flang.toolkit import cuda_file


class GpuRuntime(OpenAccRuntime):
    """The same module `openacc` as the host's, with its routines in C."""

    name = "gpu"

    def sources(self) -> Sequence[Path]:
        return [*super().sources(), *_c_files("[ch]")]

    @property
    def link_flags(self) -> list[str]:
        return [*super().link_flags, "-ldl", "-lpthread"]

    def compile_routines(self, folder: Path) -> None:
        headers = ["-isystem", str(cuda_file("include/cuda.h").parent)]
        self.run([*c_compiler(), *headers, "-c", *map(str, _c_files("c"))], folder)


def _c_files(suffix: str) -> list[Path]:
    return [*SOURCES.glob(f"gpu/**/*.{suffix}"), *SOURCES.glob(f"device/messages.{suffix}")]
