"""The one way in which we fork: the child does not outlive its parent."""

from __future__ import annotations

import ctypes
import marshal
import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_PR_SET_PDEATHSIG = 1


def die_with_parent(parent: int, signal_number: int = signal.SIGKILL) -> None:
    """In a new child, ask Linux for this signal when the process `parent` ends."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal_number))
    if os.getppid() != parent:
        os._exit(1)


def fork(on_parent_death: int = signal.SIGKILL) -> int:
    """The child's id in the parent, and 0 in the child."""
    try:
        return _fork(on_parent_death)
    except OSError as error:
        from flang_passes.ir.errors import Error  # Here, since it would slow `flang-py`'s start.

        raise Error(f"cannot start a process: {error.strerror}") from None


def _fork(on_parent_death: int) -> int:
    parent = os.getpid()
    if not (child := os.fork()):
        die_with_parent(parent, on_parent_death)
    return child


def stop(child: int) -> None:
    """End a child and wait for that, unless it is gone already."""
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(child, signal.SIGTERM)
        os.waitpid(child, 0)


def describe_death(wait_status: int) -> str:
    """`exit status 3`, or the name of a signal."""
    code = os.waitstatus_to_exitcode(wait_status)
    if code >= 0:
        return f"exit status {code}"
    return next((known.name for known in signal.Signals if known == -code), f"signal {-code}")


class Fork:
    """Calls a function on another core, while the caller goes on. Its result must be plain data.

    Whatever goes wrong, the child says nothing and the result is None. The caller then does that
    work itself, and so meets any error in the order of the text.
    """

    def __init__(self, function: Callable[[], Any]) -> None:
        self._pipe, child_end = os.pipe()
        self._pid: int | None = None
        with suppress(OSError):
            self._pid = _fork(signal.SIGKILL)
        if self._pid == 0:
            try:
                os.close(self._pipe)
                if sys.__stderr__:  # If it was closed, its number may be in other use.
                    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                with open(child_end, "wb") as pipe:
                    pipe.write(marshal.dumps(function()))
            finally:
                os._exit(0)
        os.close(child_end)

    def __enter__(self) -> Fork:
        return self

    def result(self) -> Any:
        with open(self._pipe, "rb", closefd=False) as pipe, suppress(EOFError):
            return marshal.loads(pipe.read())
        return None

    def __exit__(self, *exception: object) -> None:
        os.close(self._pipe)
        if self._pid:
            # If SIGCHLD is ignored, a child that has ended is gone already.
            with suppress(ChildProcessError):
                if os.waitpid(self._pid, os.WNOHANG)[0] == 0:
                    os.kill(self._pid, signal.SIGKILL)
                    os.waitpid(self._pid, 0)
