"""Runs of Flang's front end, whose messages are kept until it is known which run counts."""

from __future__ import annotations

import os
import re
import signal
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from flang_passes.ir.strings import STRING, unquote
from flang_passes.tools.flang.children import Child
from flang_passes.tools.flang.front_end.fortran import text
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.jobs import Job

_CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGILL, signal.SIGBUS, signal.SIGTRAP)
_MLIR_ERROR = re.compile(rf"^error: loc\(({STRING.pattern}):(\d+:\d+)\): ", re.MULTILINE)
_BUG = re.compile(
    r"not yet implemented|LLVM ERROR|internal error|error: Internal:|lowering to FIR failed"
)


class Outcome(NamedTuple):
    job: Job
    status: int
    messages: str

    @staticmethod
    def of(job: Job, child: Child) -> Outcome:
        """Waits for the run. Flang exits with 0 after some errors, which it spells as MLIR does."""
        status = child.wait()
        messages, errors = _MLIR_ERROR.subn(
            lambda error: f"{unquote(error[1])}:{error[2]}: error: ", child.output()
        )
        return Outcome(job, status or min(errors, 1), messages)

    @property
    def is_flangs_bug(self) -> bool:
        """As opposed to a success, or to an error in the source."""
        return -self.status in _CRASHES or (self.status > 0 and bool(_BUG.search(self.messages)))


class Lowering:
    """The job turns one source into HLFIR. All other files go into the folder."""

    def __init__(self, job: Job, folder: Path) -> None:
        self.job, self._folder = job, folder

    def lower(self, statements: Iterable[Statement]) -> Outcome:
        """With these statements in the place of the source."""
        return self._run(self.job, statements)

    def try_out(self, statements: Iterable[Statement]) -> Outcome:
        """The same, but it writes no file of the user's, and not the job's IR."""
        command = ["-I" if word == "-module-dir" else word for word in self.job.command]
        job = self.job._replace(command=command).without("-Werror")
        trial = ("-module-dir", str(self._folder), "-o", str(self._folder / "trial.hlfir"))
        return self._run(job.with_flags(*trial), statements)

    def ir_of(self, statements: Iterable[Statement]) -> Path | None:
        outcome = self.try_out(statements)
        return None if outcome.status else Path(outcome.job.output or "")

    def _run(self, job: Job, statements: Iterable[Statement]) -> Outcome:
        # Flang tells fixed form from free form by the suffix.
        path = self._folder / f"rewritten{Path(job.source).suffix}"
        path.write_bytes(os.fsencode(text.write(statements, free_form=_is_free_form(job))))
        # Macros have been expanded, and Flang looks for module files beside the source.
        flags = ("-nocpp", "-ffixed-line-length=none", "-I", os.path.dirname(job.source) or ".")
        job = job.without("-cpp").without_values("-D").with_flags(*flags)
        job = Job([*job.command[:-1], str(path)])
        with job.start(keep_output=True) as child:
            outcome = Outcome.of(job, child)
        return outcome._replace(messages=outcome.messages.replace(str(path), self.job.source))


def _is_free_form(job: Job) -> bool:
    """False if that is not certain."""
    is_by_suffix = Path(job.source).suffix.lower() in (".f90", ".f95", ".f03", ".f08", ".cuf")
    return "-ffixed-form" not in job.command and (is_by_suffix or "-ffree-form" in job.command)
