"""Runs `fir-opt-py` in a fork, so that a build loads the bindings only once.

Each run still has a process of its own, which a plugin may change or crash as it likes.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import NoReturn

from flang_passes import processes
from flang_passes.tools.flang import children, interrupts


def load() -> None:
    gc.disable()
    sys.setdlopenflags(os.RTLD_LAZY)
    import flang_passes.tools.opt.command  # noqa: F401


def run(arguments: list[str]) -> None:
    load()
    with interrupts.held_back():  # Until its handler is reset, the fork would clean up too.
        child = processes.fork(on_parent_death=signal.SIGTERM)
        if not child:
            interrupts.restore_defaults()
    if not child:
        _become_command(arguments)
    with interrupts.on_signal(lambda: children.stop(child)):
        _, status = os.waitpid(child, 0)
    children.check_status("fir-opt-py", os.waitstatus_to_exitcode(status))


def _become_command(arguments: list[str]) -> NoReturn:
    """Never returns into the build, whose files belong to the parent."""
    status = 1
    try:
        from flang_passes.tools.opt import command

        status = command.run(arguments)
        sys.stdout.flush()
    finally:
        os._exit(status)
