"""Runs `fir-opt-py` in a fork, so that a build loads the bindings only once.

Each run still has a process of its own, which a plugin may change or crash as it likes.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import NoReturn

from flang_passes import processes
from flang_passes.tools.flang import children, interrupts


def load_bindings() -> None:
    gc.disable()
    sys.setdlopenflags(os.RTLD_LAZY)
    import mlir.ir  # noqa: F401


def load(pass_flags: Iterable[str] = ()) -> None:
    """Import the command and these built-in passes. It is worth calling while Flang runs."""
    load_bindings()
    import flang_passes.tools.opt.command  # noqa: F401
    from flang_passes.pass_manager.registry import built_in_modules

    for flag in pass_flags:
        import_module(built_in_modules()[flag.removeprefix("--").partition("=")[0]])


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
