"""Work on a part of a large module in a fork of this process, on another core."""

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


class Fork:
    """Calls a function, whose result must be plain data, while the caller goes on.

    Whatever goes wrong, the result is None. The caller then does that work itself, and so meets
    any error in the order of the text.
    """

    def __init__(self, function: Callable[[], Any]) -> None:
        self._pipe, child_end = os.pipe()
        self._pid: int | None = None
        parent = os.getpid()
        with suppress(OSError):
            self._pid = os.fork()
        if self._pid == 0:
            try:
                os.close(self._pipe)
                _leave_no_trace(parent)
                with open(child_end, "wb") as pipe:
                    pipe.write(marshal.dumps(function()))
            finally:
                os._exit(0)
        os.close(child_end)

    def __enter__(self) -> Fork:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def has_ended(self, within: float) -> bool:
        """Whether the function has, after waiting for at most these seconds."""
        import select

        poll = select.poll()
        poll.register(self._pipe, select.POLLIN)
        return bool(poll.poll(within * 1000))

    def result(self) -> Any:
        with open(self._pipe, "rb", closefd=False) as pipe, suppress(EOFError):
            return marshal.loads(pipe.read())
        return None

    def close(self) -> None:
        os.close(self._pipe)
        if self._pid:
            # If SIGCHLD is ignored, a child that has ended is gone already.
            with suppress(ChildProcessError):
                if os.waitpid(self._pid, os.WNOHANG)[0] == 0:
                    os.kill(self._pid, signal.SIGKILL)
                    os.waitpid(self._pid, 0)


def _leave_no_trace(parent: int) -> None:
    """A fork ends with its parent. If it aborts, it says nothing and dumps no core."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(0)
    if sys.__stderr__:  # If it was closed, its number may be in other use.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
