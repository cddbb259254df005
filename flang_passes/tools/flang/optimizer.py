"""Runs `fir-opt-py` in a process of its own, which does all such runs of a build.

That process loads the bindings and the passes on another core, while this one attends to Flang.
"""

from __future__ import annotations

import marshal
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module

from flang_passes import processes
from flang_passes.tools.flang import interrupts
from flang_passes.tools.flang.failure import check_status


class _Worker:
    """It reads requests from one pipe, and writes the exit status of each run to another."""

    def __init__(self) -> None:
        requests, self._requests = os.pipe()
        self._statuses, statuses = os.pipe()
        self.pid = _fork(partial(self._serve, requests, statuses))
        os.close(requests)
        os.close(statuses)

    def ask(self, action: str, arguments: Sequence[str]) -> None:
        # If the process has ended, `status` tells.
        with suppress(BrokenPipeError), open(self._requests, "wb", closefd=False) as pipe:
            marshal.dump((action, list(arguments)), pipe)

    def status(self) -> int | None:
        """That of the run which was asked for. None if the process has ended instead."""
        reply = os.read(self._statuses, 64)
        return int(marshal.loads(reply)) if reply else None

    def _serve(self, requests: int, statuses: int) -> int:
        from flang_passes.tools.opt import startup

        os.close(self._requests)
        startup.prepare()
        from flang_passes.pass_manager.registry import built_in_modules
        from flang_passes.tools.opt import command, session

        with open(requests, "rb") as pipe:
            while pipe.peek(1):
                action, arguments = marshal.load(pipe)
                if action == "load":
                    for flag in arguments:
                        import_module(built_in_modules()[flag.removeprefix("--").partition("=")[0]])
                    continue
                run = partial(command.run, arguments)
                status = _wait_for(_fork(run)) if action == "run apart" else run()
                os.write(statuses, marshal.dumps(status))
                session.free_last_module()
        return 0


_worker: _Worker | None = None


def load(pass_flags: Sequence[str] = ()) -> None:
    """Have the command and these built-in passes imported, without waiting for that."""
    _started().ask("load", pass_flags)


def run(arguments: Sequence[str], *, apart: bool) -> None:
    """`apart` gives the run a further process, which a plugin may change or crash as it likes."""
    global _worker
    worker = _started()
    with interrupts.on_signal(stop):
        worker.ask("run apart" if apart else "run", arguments)
        if (status := worker.status()) is None:
            _worker, status = None, _wait_for(worker.pid) or 1
    check_status("fir-opt-py", status)


def stop() -> None:
    global _worker
    if _worker:
        processes.stop(_worker.pid)
    _worker = None


def _started() -> _Worker:
    global _worker
    _worker = _worker or _Worker()
    return _worker


def _fork(function: Callable[[], int]) -> int:
    """The child exits with what the function gives. It never returns into the build."""
    with interrupts.held_back():  # Until its handler is reset, the child would clean up too.
        if child := processes.fork(on_parent_death=signal.SIGTERM):
            return child
        interrupts.restore_defaults()
    status = 1
    try:
        status = function()
        sys.stdout.flush()
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        os._exit(status)


def _wait_for(child: int) -> int:
    """Its exit status, or its signal negated."""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
