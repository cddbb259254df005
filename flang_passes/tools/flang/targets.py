"""What a build is for: which passes it takes, and which modules and libraries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from flang_passes.tools.flang import optimizer
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.front_end import stage
from flang_passes.tools.flang.jobs import Job, show
from flang_passes.tools.flang.options import OPENACC

RunPasses = Callable[[Sequence[str], Path], None]
"""Runs `fir-opt-py` with these flags on a source's IR, and writes the result to that file."""


class Runtime(Protocol):
    """The module `openacc` and its library."""

    @property
    def folder(self) -> str: ...

    @property
    def link_flags(self) -> list[str]: ...


class Steps(NamedTuple):
    """What a target does to one source. Passes are given as flags of `fir-opt-py`."""

    front_end: Job
    """The run of Flang that made the HLFIR."""
    first_passes: tuple[str, ...] = ()
    """They run before the user's."""
    hlfir_passes: tuple[str, ...] = ()
    """They run before Flang makes FIR, if any passes need FIR."""
    fir_flags: tuple[str, ...] = ()
    """If there are any, the last passes need FIR, and Flang makes it with these."""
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

    def prepare(self, job: Job) -> Job:
        """One of the driver's jobs for `flang -fc1`, as this target needs it."""
        return job.with_flags(*self.compile_flags())

    def libraries(self) -> list[str]:
        return []

    def compile_without_passes(self, job: Job) -> bool:
        """Run the job as it is, if its source needs none of the target's passes."""
        job.run()
        return True

    def run_front_end(self, job: Job, folder: Path) -> Steps:
        """Run a job that writes HLFIR. The passes are loaded meanwhile."""
        optimizer.load()
        job.run()
        return Steps(job)

    def split(self, ir: Path, run_passes: RunPasses) -> str:
        """Take a device's code out of the passes' result. Gives LLVM IR to add to the host's."""
        return ""

    def link(self, job: Job, *, quietly: bool = False) -> None:
        """`quietly` shows the linker's messages only if it fails."""
        with job.start(keep_output=quietly) as linker:
            status = linker.wait()
            if status and quietly:
                show(linker.output())
            if status > 0:
                message = f"linker command failed with exit code {status}"
                raise Failure(f"{message} (use -v to see invocation)", status)
            linker.finish()


class OpenAcc(Target):
    """What OpenACC needs on any device."""

    has_passes = True
    linker_flags_to_accept: tuple[str, ...] = (OPENACC.name,)
    device_type: str
    lowering_passes: tuple[str, ...]
    lowering_flags: tuple[str, ...] = ()
    lowered_routines: tuple[str, ...] = ()
    """How the routines start whose calls need those passes, even in a source without directives."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def compile_flags(self) -> list[str]:
        return ["-fintrinsic-modules-path", self._runtime.folder]

    def libraries(self) -> list[str]:
        return self._runtime.link_flags

    def compile_without_passes(self, job: Job) -> bool:
        return stage.compile_if_plain(job, self.lowered_routines)

    def run_front_end(self, job: Job, folder: Path) -> Steps:
        load = partial(optimizer.load, self.lowering_passes)
        job, has_openacc, first = stage.lower(job, folder, self.device_type, load)
        calls = (f"@_QP{name}".encode() for name in self.lowered_routines)
        if not (has_openacc or any(call in Path(job.output or "").read_bytes() for call in calls)):
            return Steps(job)
        # Flang's back end would strip our OpenMP along with the source's.
        only_simd = "-fopenmp-simd" in job.command and "-fopenmp" not in job.command
        simd = ["--omp-simd-only"] if only_simd else []
        return Steps(
            job,
            first_passes=tuple(first),
            # Flang's optimizations would take away what the repair goes by.
            hlfir_passes=("--acc-repair-frontend",),
            last_passes=(*simd, *self.lowering_passes, *self.lowering_flags),
            spent_flags=("-fopenmp-simd",),
        )


class OpenAccOnHost(OpenAcc):
    """OpenACC on the host's cores, or on one of them."""

    device_type = "host"

    def __init__(self, runtime: Runtime, *, threads: bool) -> None:
        super().__init__(runtime)
        self._threads = threads
        self.lowering_passes = (
            f"--acc-codegen-pipeline=device-type={self.device_type}",
            "--acc-to-host" if threads else "--acc-to-host=threads=false",
        )

    def libraries(self) -> list[str]:
        return [*super().libraries(), *(["-lomp", "-latomic"] if self._threads else [])]
