"""What the reducer must keep: how the passes fail, or what another program says of a module."""

from __future__ import annotations

import faulthandler
import os
import re
import shlex
import subprocess
import traceback
from collections.abc import Callable

from flang_passes.ir.errors import Crash, Error
from flang_passes.syntax.module import Module
from flang_passes.tools import files
from flang_passes.tools.opt.debugging.against import Comparison
from flang_passes.tools.opt.job import Job
from flang_passes.tools.opt.workers import Outcome

Test = Callable[[str, Module], str]
"""From a text and its module, which it may change, to the symptom in words; empty for none."""

_INCIDENTAL = re.compile(r"(?<=[%^])[\w$.-]+|(?<=0x)[0-9a-fA-F]+|(?<=:)\d+:\d+|(?<=line )\d+")
_LAST_WORDS = re.compile(r"^.*(?:Assertion|LLVM ERROR|UNREACHABLE).*", re.MULTILINE)
_INNERMOST_FRAME = re.compile(r'\(most recent call first\):\n *File "(.*)", line (\d+)')


def _lasting(message: str) -> str:
    """A message without the names of values, addresses and places, which change as IR shrinks."""
    return _INCIDENTAL.sub("N", message)


def of_death(outcome: Outcome) -> str:
    log = outcome.stderr.decode(errors="replace")
    frame, words = _INNERMOST_FRAME.search(log), _LAST_WORDS.search(log)
    place = f" at {frame[1]}:{frame[2]}" if frame else ""
    return f"the process ends with {outcome.death}{place}" + (f": {words[0]}" if words else "")


def of_passes(job: Job) -> Test:
    def test(text: str, module: Module) -> str:
        faulthandler.enable(2, all_threads=False)
        try:
            job.run(module)
            job.print(module)
        except Crash as crash:
            frame = traceback.extract_tb((crash.__cause__ or crash).__traceback__)[-1]
            return f"{_lasting(crash.diagnostic.message)} at {frame.filename}:{frame.lineno}"
        except Error as error:
            return _lasting(error.diagnostic.message)
        return ""

    return test


def of_difference(job: Job, count: int) -> Test:
    """The results must differ after that many passes, and not one earlier."""
    comparison = Comparison(job)
    steps = comparison.steps[:count]

    def test(text: str, module: Module) -> str:
        difference = comparison.difference(text, steps)
        if not difference or (steps and comparison.difference(text, steps[:-1])):
            return ""
        sides = ("here", difference.ours.error), ("there", difference.theirs.error)
        errors = "".join(f"; {side}: {_lasting(error.message)}" for side, error in sides if error)
        return f"the results differ {difference.when}{errors}"

    return test


def of_command(job: Job, folder: str) -> Test:
    try:
        words = shlex.split(job.settings.reduce_test or "")
    except ValueError as error:
        raise Error(f"cannot split '--reduce-test' into words: {str(error).lower()}") from None
    # Flang tells the language of a file from its suffix.
    suffix = os.path.splitext(job.settings.input)[1] or ".mlir"
    path = os.path.join(folder, f"candidate{suffix}")

    def test(text: str, module: Module) -> str:
        files.write_output(path, [text])
        nowhere = subprocess.DEVNULL
        try:
            status = subprocess.call([*words, path], stdout=nowhere, stderr=nowhere)
        except OSError as error:
            raise Error(f"cannot run '{words[0]}': {error.strerror}") from None
        return "" if status else "the command exits with 0"

    return test
