"""`flang-py`, from its arguments to its exit status."""

from __future__ import annotations

import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from flang_passes.tools.flang import interrupts, options
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.flang import Flang


def main() -> NoReturn:
    interrupts.handle_signals()
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
    except Failure as failure:
        failure.show()
        status = failure.status
    except BrokenPipeError:
        status = 128 + signal.SIGPIPE
    except OSError as error:
        Failure(f"{error.filename}: {error.strerror}" if error.filename else str(error)).show()
        status = 1
    os._exit(status)


def _run(arguments: list[str]) -> int:
    given = options.parse(arguments)
    if "--help" in given.flang_arguments:
        print(options.help_text(), flush=True)
    flang = Flang.find(given.flang)
    may_need_passes = given.may_need_passes or flang.has_default_configuration
    if not may_need_passes or "-###" in given.flang_arguments:
        flang.take_over(given.flang_arguments)

    from flang_passes.tools.flang import optimizer

    if given.has_passes or any(map(_shows_directives, given.flang_arguments)):
        optimizer.load()
    from flang_passes.tools.flang.planning import plan_and_build

    try:
        return plan_and_build(flang, given)
    finally:
        optimizer.stop()


def _shows_directives(argument: str) -> bool:
    """A guess, which only decides how early the bindings are loaded."""
    if os.path.splitext(argument)[1].lower().startswith(".f") and os.path.isfile(argument):
        with suppress(OSError), open(argument, "rb") as source:
            return b"$acc" in source.read().lower()
    return options.is_cuda_source(argument)
