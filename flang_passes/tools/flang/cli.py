"""`flang-py`, from its arguments to its exit status."""

from __future__ import annotations

import os
import signal
import sys
from types import FrameType
from typing import NoReturn

from flang_passes.tools.flang import options
from flang_passes.tools.flang.flang import Failure, Flang

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Stopped(BaseException):
    """Unwinds the build on a signal, so that its temporary files are removed."""


def main() -> NoReturn:
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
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
    except _Stopped as stopped:
        (number,) = stopped.args
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)  # Make and shells tell a signal from an exit status.
        status = 128 + number
    os._exit(status)


def _stop(number: int, frame: FrameType | None) -> NoReturn:
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)  # A second signal must not cut the clean-up short.
    raise _Stopped(number)


def _run(arguments: list[str]) -> int:
    given = options.parse(arguments)
    if "--help" in given.flang_arguments:
        print(options.HELP, flush=True)
    flang = Flang.find(given.flang)
    if not given.may_need_passes or "-###" in given.flang_arguments:
        flang.take_over(given.flang_arguments)

    from flang_passes.tools.flang.build import build

    return build(flang, given)
