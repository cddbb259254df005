"""`--against`: the same passes in another `fir-opt`, and where its result first differs."""

from __future__ import annotations

import re
import shutil
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flang_passes.ir.errors import Crash, Diagnostic, Error
from flang_passes.pass_manager import fir_opt, pipeline
from flang_passes.pass_manager.pipeline import Step
from flang_passes.syntax.module import Module
from flang_passes.tools import files
from flang_passes.tools.opt.chunks import Chunk
from flang_passes.tools.opt.console import PROGRAM, Console, wants_colour
from flang_passes.tools.opt.debugging import diff
from flang_passes.tools.opt.job import Job

_PASSED_ON = (
    "allow-unregistered-dialect verify-each mlir-print-op-generic mlir-print-debuginfo"
    " mlir-pretty-debuginfo mlir-print-local-scope"
)
_REFUSED_FLAG = re.compile(
    r"Unknown command line argument '.*?'|'.*' does not refer to a registered pass"
    r"|no such option .*"
)
_HANDED_OVER = re.compile(r" \[[^]]*, run by fir-opt\]$")


class Result(NamedTuple):
    text: str = ""
    error: Diagnostic | None = None
    """The first one."""
    crashed: bool = False


class Difference(NamedTuple):
    steps: list[Step]
    """Up to the first pass after which the results differ; none if they do without any."""
    ours: Result
    theirs: Result

    @property
    def when(self) -> str:
        return f"after pass '{self.steps[-1].action.name}'" if self.steps else "before any pass"


class Comparison:
    """Both programs read the text as standard input, so that their locations agree."""

    def __init__(self, job: Job) -> None:
        assert job.settings.against
        self.job = job.changed(input=files.STANDARD_STREAM)
        self.steps = list(pipeline.steps(job.passes))
        self.program = fir_opt.FirOpt(job.settings.against)
        if not shutil.which(self.program.path):
            raise Error(f"cannot run '{self.program.path}': there is no such program")

    def first_difference(self, text: str) -> Difference | None:
        if not (last := self.difference(text, self.steps)):
            return None
        # Not by bisection: a later pass may hide what an earlier one did differently.
        earlier = (self.difference(text, self.steps[:count]) for count in range(len(self.steps)))
        return next(filter(None, earlier), last)

    def difference(self, text: str, steps: list[Step]) -> Difference | None:
        ours, theirs = self.ours(text, steps), self.theirs(text, steps)
        return None if ours == theirs else Difference(steps, ours, theirs)

    def ours(self, text: str, steps: list[Step]) -> Result:
        try:
            return Result("".join(self.job.print(self._transformed(text, steps))))
        except Error as error:
            message = _HANDED_OVER.sub("", error.diagnostic.message)
            first = Diagnostic("error", message, error.diagnostic.position)
            return Result(error=first, crashed=isinstance(error, Crash))

    def theirs(self, text: str, steps: list[Step], *more_flags: str) -> Result:
        settings = self.job.settings
        flags = ["--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false", *more_flags]
        flags += [word for word in settings.words(_PASSED_ON) if word not in more_flags]
        if steps:
            flags += fir_opt.pass_flags(steps, finds_anchor=settings.pass_pipeline is None)
        status, output, log = self.program.call(flags, text)
        if status and (refusal := _REFUSED_FLAG.search(log)):
            raise Error(f"'{self.program.path}' cannot run these passes: {refusal[0]}")
        if status not in (0, 1):
            message = f"it crashed{fir_opt.crash_cause(log)}"
            return Result(error=Diagnostic("error", message), crashed=True)
        for found in fir_opt.diagnostics_in(log):
            if found.severity == "error":
                return Result(error=replace(found, notes=()))
        if status:
            return Result(error=Diagnostic("error", f"it failed{fir_opt.crash_cause(log)}"))
        return Result(output)

    def unified(self, text: str, difference: Difference, *, colour: bool) -> list[str]:
        """From their result to ours. One op more must not show as every value renumbered."""
        names, options = (
            (self.program.path, PROGRAM),
            self.job.options._replace(pretty_locations=False),
        )
        flags = "--mlir-print-op-generic", "--mlir-print-debuginfo"
        with suppress(Error):
            if located := self.theirs(text, difference.steps, *flags).text:
                theirs = diff.snapshot(self.job.read(Chunk(located)), options)
                ours = diff.snapshot(self._transformed(text, difference.steps), options)
                # This hides what is only printed differently.
                if "".join(theirs.text).rstrip() == difference.theirs.text.rstrip():
                    renamed = ours.renamed_after(theirs)
                    if lines := diff.of_lines(theirs.text, renamed, names, colour=colour):
                        return lines
        old, new = (_lines(result.text) for result in (difference.theirs, difference.ours))
        return diff.of_lines(old, new, names, colour=colour)

    def _transformed(self, text: str, steps: list[Step]) -> Module:
        module = self.job.read(Chunk(text))
        self.job._replace(passes=pipeline.nested(steps)).run(module)
        return module


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def run(job: Job, text: str, console: Console) -> int:
    """The exit status. The diffs are the output."""
    output, status = list[str](), 0
    colour = job.settings.output == files.STANDARD_STREAM and wants_colour(1)
    console.watch()
    for chunk in job.chunks(text, console.emit):
        console.stage(f"comparing with {job.settings.against}")
        try:
            job.read(chunk, console.emit)
        except Error as error:
            console.show_error(error)
            status = 1
            continue
        comparison = Comparison(job.for_chunk(chunk))
        placed = "\n" * (chunk.first_line - 1) + chunk.text
        if not (difference := comparison.first_difference(placed)):
            continue
        status = 1
        console.emit(_verdict(difference, job, chunk))
        if not difference.ours.error and not difference.theirs.error:
            output += comparison.unified(placed, difference, colour=colour)
    console.stage("")
    if output or not status:
        files.write_output(job.settings.output, output)
    return status


def _verdict(difference: Difference, job: Job, chunk: Chunk) -> Diagnostic:
    notes, peer = [], f"'{job.settings.against}'"
    for program, result in (PROGRAM, difference.ours), (peer, difference.theirs):
        if result.error:
            at = result.error.position
            at = at._replace(file=job.name) if at and at.file == "<stdin>" else at
            notes.append(Diagnostic("note", f"in {program}: {result.error.message}", at))
    part = f"the chunk at line {chunk.first_line} of " if job.settings.split_input_file else ""
    message = f"{peer} first differs {difference.when}, on {part}{job.name}"
    return Diagnostic("error", message, None, tuple(notes))
