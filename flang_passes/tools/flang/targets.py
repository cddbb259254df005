"""What a build is for: which passes it takes, and which modules and libraries."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from flang_passes.tools.flang import optimizer
from flang_passes.tools.flang.front_end import stage
from flang_passes.tools.flang.jobs import Job
from flang_passes.tools.flang.options import OPENACC
from flang_passes.tools.flang.runtime import OpenAccRuntime


class Steps(NamedTuple):
    """What a target does to one source. Passes are given as flags of `fir-opt-py`."""

    front_end: Job
    """The run of Flang that made the HLFIR."""
    first_passes: tuple[str, ...] = ()
    """They run before the user's."""
    hlfir_passes: tuple[str, ...] = ()
    """They run before Flang makes FIR, if the user's passes need FIR."""
    last_passes: tuple[str, ...] = ()
    """They run after the user's."""
    spent_flags: tuple[str, ...] = ()
    """Flags of Flang's whose work the passes have done, and that its back end must not get."""


class Target:
    """Plain Fortran, for which Flang needs nothing from us."""

    has_passes = False
    linker_flags_to_accept: tuple[str, ...] = ()
    """Flags that matter at the link step, where Flang's driver would call them unused."""

    def compile_flags(self) -> list[str]:
        return []

    def libraries(self) -> list[str]:
        return []

    def compile_without_passes(self, job: Job) -> bool:
        """Run the job as it is, if its source needs none of the target's passes."""
        job.run()
        return True

    def run_front_end(self, job: Job, folder: Path) -> Steps:
        """Run a job that writes HLFIR. The passes are loaded meanwhile."""
        with job.start() as child:
            optimizer.load()
            child.finish()
        return Steps(job)


class OpenAccOnHost(Target):
    """OpenACC on the host's cores, or on one of them."""

    has_passes = True
    linker_flags_to_accept = (OPENACC.name,)
    device_type = "host"

    def __init__(self, runtime: OpenAccRuntime, *, threads: bool) -> None:
        self._runtime, self._threads = runtime, threads

    def compile_flags(self) -> list[str]:
        return ["-fintrinsic-modules-path", self._runtime.folder]

    def libraries(self) -> list[str]:
        return [*self._runtime.link_flags, *(["-lomp", "-latomic"] if self._threads else [])]

    def compile_without_passes(self, job: Job) -> bool:
        return stage.compile_if_plain(job)

    def run_front_end(self, job: Job, folder: Path) -> Steps:
        job, has_openacc, first = stage.lower(job, folder, self.device_type, optimizer.load)
        if not has_openacc:
            return Steps(job)
        # Flang's back end would strip our OpenMP along with the source's.
        only_simd = "-fopenmp-simd" in job.command and "-fopenmp" not in job.command
        return Steps(
            job,
            first_passes=tuple(first),
            # Flang's optimizations would take away what the repair goes by.
            hlfir_passes=("--acc-repair-frontend",),
            last_passes=(
                *(["--omp-simd-only"] if only_simd else []),
                f"--acc-codegen-pipeline=device-type={self.device_type}",
                "--acc-to-host" if self._threads else "--acc-to-host=threads=false",
            ),
            spent_flags=("-fopenmp-simd",),
        )
