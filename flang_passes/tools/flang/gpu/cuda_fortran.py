"""Builds of CUDA Fortran, which OpenACC may join."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from flang_passes.tools.flang.flang import Flang
from flang_passes.tools.flang.gpu.target import OnGpu
from flang_passes.tools.flang.jobs import Job
from flang_passes.tools.flang.options import Options, is_cuda_source
from flang_passes.tools.flang.runtime import SOURCES, CachedLibrary, c_compiler
from flang_passes.tools.flang.targets import Steps
from flang_passes.tools.flang.toolkit import cuda_file

_LANGUAGE = "cuda"
"""What `flang -fc1 -x` calls CUDA Fortran. To Flang's driver it means CUDA C++."""


class CudaFortranRuntime(CachedLibrary):
    """The module `cudafor`, and the routines that CUDA Fortran adds to the GPU runtime."""

    name = "cuda-fortran"

    def sources(self) -> Sequence[Path]:
        return [*SOURCES.glob("cuda/*"), *SOURCES.glob("gpu/**/*.h")]

    def build(self, folder: Path) -> None:
        headers = ["-isystem", str(cuda_file("include/cuda.h").parent)]
        self.run([*c_compiler(), *headers, "-c", *map(str, SOURCES.glob("cuda/*.c"))], folder)
        modules = map(str, SOURCES.glob("cuda/*.CUF"))
        self.run(
            [*self.flang_command, "-O1", "-fPIC", "-c", "-x", "f95-cpp-input", *modules], folder
        )
        self.archive(folder)


class WithCudaFortran(OnGpu):
    """Any link may have objects of CUDA Fortran, so every build for a GPU is of this kind."""

    def __init__(self, flang: Flang, options: Options, banner: str, scratch: str) -> None:
        super().__init__(flang, options, banner, scratch)
        self._options, self._cuda = options, CudaFortranRuntime(flang, banner, scratch)

    def compile_flags(self) -> list[str]:
        return [*super().compile_flags(), "-fintrinsic-modules-path", self._cuda.folder]

    def libraries(self) -> list[str]:
        return [*self._cuda.link_flags, *super().libraries()]

    def prepare(self, job: Job) -> Job:
        job = super().prepare(job)
        is_fortran = (job.value("-x") or "").startswith("f95")
        if is_fortran and (self._options.all_cuda or is_cuda_source(job.source)):
            return job._replace(command=[*job.command[:-2], _LANGUAGE, job.source])
        return job

    def run_front_end(self, job: Job, folder: Path) -> Steps:
        steps = super().run_front_end(job, folder)
        if job.value("-x") != _LANGUAGE:
            return steps
        # Array statements are loops by the time of FIR.
        kernels = ["--acc-parallelize-kernels=device-type=nvidia"] if steps.last_passes else []
        delay = "" if self._options.delays_descriptors else "=alloc-delay=false"
        replaced = (*self.lowering_passes, *self.lowering_flags)
        before = [each for each in steps.last_passes if each not in replaced]
        return steps._replace(
            first_passes=(*steps.first_passes, "--cuf-repair-frontend"),
            hlfir_passes=(
                *steps.hlfir_passes,
                *kernels,
                "--cuf-kernel-to-acc",
                "--cuf-shared-as-alloca",
            ),
            # At -O0, Flang would leave the array assignments of kernels to its runtime.
            fir_flags=("-O2",),
            last_passes=(*before, f"--cuf-gpu-pipeline{delay}", *self.lowering_flags),
        )
