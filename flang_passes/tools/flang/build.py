"""Runs the driver's jobs as the driver would, with our passes inside those that compile."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import partial

from flang_passes.tools.flang import interrupts, jobs
from flang_passes.tools.flang.compilation import Compilation
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.flang import Flang, is_our_version
from flang_passes.tools.flang.jobs import Job, Plan
from flang_passes.tools.flang.options import OPENACC, Options
from flang_passes.tools.flang.runtime import OpenAccRuntime
from flang_passes.tools.flang.scratch import temporary_folder
from flang_passes.tools.flang.targets import OpenAccOnHost, Target

_FORTRAN_RUNTIME = "-lflang_rt.runtime"


class Build:
    def __init__(self, flang: Flang, options: Options, plan: Plan, scratch: str) -> None:
        self.flang, self.options, self.plan, self.scratch = flang, options, plan, scratch
        arguments = options.flang_arguments
        self.verbose = "-v" in arguments or "--verbose" in arguments
        self.target = self._choose_target()

    def _choose_target(self) -> Target:
        flang, options, plan, scratch = self.flang, self.options, self.plan, self.scratch
        arguments = options.flang_arguments
        if not (
            options.has_cuda_fortran or _has_flag(OPENACC.name, flang, arguments, plan, scratch)
        ):
            return Target()
        if options.architectures:
            from flang_passes.tools.flang.gpu.cuda_fortran import WithCudaFortran

            return WithCudaFortran(flang, options, plan.banner, scratch)
        return OpenAccOnHost(OpenAccRuntime(flang, plan.banner, scratch), threads=options.threads)

    def run(self) -> int:
        needless = [f"compilation: '{flag}'" for flag in self.target.linker_flags_to_accept]
        needless.append("'-x none' after last input")  # Of `with_languages`.
        lines = self.plan.messages.splitlines(keepends=True)
        messages = "".join(line for line in lines if not any(each in line for each in needless))
        jobs.show(self.plan.banner + messages if self.verbose else messages)
        if self.plan.status:
            return self.plan.status
        if self.options.emit_before and not any(job.compiles_fortran for job in self.plan.jobs):
            raise Failure("'--emit-before' needs a Fortran source to compile")
        status = 0
        missing: set[str | None] = set()
        for job in self.plan.jobs:
            if not missing.isdisjoint(job.command):
                missing.add(job.output)
                continue
            try:
                with interrupts.on_signal(partial(_remove, job.output)):
                    self._run(job)
            except BaseException as error:
                _remove(job.output)
                if not isinstance(error, Failure):
                    raise
                error.show()
                status = status or error.status
                missing.add(job.output if job.output != "-" else None)
        return status

    def _run(self, job: Job) -> None:
        if job.is_flang:
            job = self.target.prepare(job)
        links = _FORTRAN_RUNTIME in job.command
        if links:
            job = self._with_libraries(job)
        if self.verbose:
            jobs.show(jobs.as_text(job.command))
        if job.compiles_fortran:
            with temporary_folder(self.scratch) as folder:
                Compilation(job, self.target, self.options, self._common_flags(), folder).run()
        elif links:
            self.target.link(job)
        else:
            job.run()

    def _with_libraries(self, link: Job) -> Job:
        at = link.command.index(_FORTRAN_RUNTIME)
        return Job([*link.command[:at], *self.target.libraries(), *link.command[at:]])

    def _common_flags(self) -> list[str]:
        """What `fir-opt-py` must know about this Flang."""
        flags = ["--syntax=22"] if is_our_version(self.plan.banner) else []
        fir_opt = self.flang.tool("fir-opt")
        return flags if fir_opt is None else [*flags, f"--fir-opt={fir_opt}"]


def _has_flag(flag: str, flang: Flang, arguments: list[str], plan: Plan, scratch: str) -> bool:
    """A flag of a response file or a configuration file shows only in a job for a source."""
    if flag in arguments:
        return True
    if not any(job.is_flang for job in plan.jobs):
        plan = jobs.plan(flang, [*arguments, "-x", "f95", os.devnull], scratch)
    return any(flag in job.command for job in plan.jobs)


def _remove(output: str | None) -> None:
    """Leave no old or partial output, which make would take for a result."""
    if output is not None and output != "-" and os.path.isfile(output):
        with suppress(OSError):
            if not os.path.islink(output):  # As /dev/stdout is.
                os.remove(output)
