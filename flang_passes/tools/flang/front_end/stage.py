"""From a source with OpenACC to HLFIR that says what the source says, or to a located error."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.jobs import Job

_OPENACC_OP = re.compile(rb'["# {]acc\.')


class Lowered(NamedTuple):
    job: Job
    """The run of the front end that made the IR."""
    has_openacc: bool
    first_passes: list[str]
    """Flags of `fir-opt-py` for what must run before any other pass."""


def compile_if_plain(job: Job, names: Sequence[str] = ()) -> bool:
    """Let Flang alone run a job that makes code. False if the source needs `lower` after all.

    Only the preprocessor can tell that there is no OpenACC, so it runs beside the job. A source
    that can reach one of `names` counts as having some.
    """
    is_fortran = all(language.startswith("f95") for language in job.values("-x"))
    if not (is_fortran and _is_file(job.source) and _can_be_written_twice(job.output or "-")):
        return False
    if b"$acc" in Path(job.source).read_bytes().lower():
        return False
    with (
        job.start(keep_output=True) as compiler,
        _preprocessing(job).start(keep_output=True) as preprocessor,
    ):
        from flang_passes.tools.flang.front_end.module_files import is_free_of_openacc

        if preprocessor.wait() or not is_free_of_openacc(preprocessor.output(), job, names):
            return False
        if compiler.wait():
            return False  # `lower` explains a crash of the front end.
        jobs.show(compiler.output())
    return True


def lower(job: Job, folder: Path, device_type: str, meanwhile: Callable[[], None]) -> Lowered:
    """Run a job that writes HLFIR. `meanwhile` is called while it runs, if it may have OpenACC.

    Most sources need no workaround. So Flang starts on the source as it is, and the preprocessor
    runs beside it.
    """
    job = _with_rereadable_source(job, folder)
    with ExitStack() as running:
        original = running.enter_context(job.start(keep_output=True))
        text = Path(job.stdin or job.source).read_bytes().lower()
        is_likely = _may_have_directives(text, is_cuda=job.value("-x") == "cuda")
        if not is_likely and original.wait() == 0 and not _has_openacc(job):
            jobs.show(original.output())
            return Lowered(job, False, [])
        preprocessor = running.enter_context(_preprocessing(job).start(keep_output=True))

        from flang_passes.tools.flang.front_end.fortran.statements import Refusal
        from flang_passes.tools.flang.front_end.repair import lower_with_workarounds

        meanwhile()
        try:
            job, first_passes = lower_with_workarounds(
                job, folder, original, preprocessor, device_type
            )
        except Refusal as refusal:
            jobs.show(str(refusal))
            raise Failure() from None
    return Lowered(job, _has_openacc(job), first_passes)


def _is_file(path: str) -> bool:
    return path != "-" and os.path.isfile(path)


def _can_be_written_twice(path: str) -> bool:
    """False for a stream. `/dev/stdout` is a link, which may lead to a file."""
    return path != "-" and (not os.path.lexists(path) or S_ISREG(os.lstat(path).st_mode))


def _with_rereadable_source(job: Job, folder: Path) -> Job:
    if _is_file(job.source):
        return job
    saved = folder / "input"
    saved.write_bytes(
        sys.stdin.buffer.read() if job.source == "-" else Path(job.source).read_bytes()
    )
    return Job([*job.command[:-1], "-"], stdin=str(saved))


def _may_have_directives(source: bytes, *, is_cuda: bool) -> bool:
    """Directives from elsewhere show in the IR, except for a module's `routine(name)`."""
    has_includes = b"include" in source
    may_have_kernel_loop = is_cuda and (has_includes or b"concurrent" in source)
    return b"$acc" in source or (has_includes and b"module" in source) or may_have_kernel_loop


def _has_openacc(job: Job) -> bool:
    return _OPENACC_OP.search(Path(job.output or "").read_bytes()) is not None


def _preprocessing(job: Job) -> Job:
    job = job.without("-P", "-fno-reformat", "-dM").with_output("-E", "-")
    return job.with_flags("-w", "-fpreprocess-include-lines")
