"""Runs `fir-opt-py` in a fork, so that a build loads the bindings only once.

Each run still has a process of its own, which a plugin may change or crash as it likes.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import NoReturn

from flang_passes.tools.flang.jobs import check_status


def load() -> None:
    gc.disable()
    sys.setdlopenflags(os.RTLD_LAZY)
    import flang_passes.tools.opt.command  # noqa: F401


def run(arguments: list[str]) -> None:
    load()
    child = os.fork()
    if not child:
        _become_command(arguments)
    try:
        _, status = os.waitpid(child, 0)
    except BaseException:
        os.kill(child, signal.SIGTERM)
        os.waitpid(child, 0)
        raise
    check_status("fir-opt-py", os.waitstatus_to_exitcode(status))


def _become_command(arguments: list[str]) -> NoReturn:
    """Never returns into the build, whose files belong to the parent."""
    status = 1
    try:
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, signal.SIG_DFL)
        from flang_passes.tools.opt import command

        status = command.run(arguments)
        sys.stdout.flush()
    finally:
        os._exit(status)
