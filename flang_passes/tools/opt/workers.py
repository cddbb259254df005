"""Child processes, for work that may abort, hang or print."""

from __future__ import annotations

import os
import select
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, NamedTuple, NoReturn

from flang_passes.processes import describe_death, fork
from flang_passes.tools import streams


class Outcome(NamedTuple):
    value: Any
    """What the function returned; None if the process died."""
    death: str
    """How the process died, such as `SIGABRT`; empty if it lives."""
    stdout: bytes
    stderr: bytes


class Worker:
    """A fork of this process that calls a function on each argument that it is sent.

    It has a process group of its own, so that what it starts ends with it.
    """

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._channel, channel = Pipe()
        (out, child_out), (err, child_err) = os.pipe(), os.pipe()
        streams.flush_prints()  # Or both processes would print it.
        self._pid = fork(on_parent_death=signal.SIGTERM)
        if not self._pid:
            try:
                self._channel.close()
                _serve(function, channel, [child_out, child_err])
            finally:
                os._exit(1)
        with suppress(OSError):  # Both set it, since either may run first.
            os.setpgid(self._pid, self._pid)
        channel.close()
        for descriptor in child_out, child_err:
            os.close(descriptor)
        self._printed = {out: bytearray(), err: bytearray()}
        self._open = {out, err}
        self._status: int | None = None

    def send(self, argument: Any) -> None:
        with suppress(OSError):  # `outcome` tells of its death.
            self._channel.send(argument)

    def descriptors(self) -> list[int]:
        return [self._channel.fileno(), *self._open]

    def outcome(self) -> Outcome | None:
        """That of the call under way, or None if it is not over."""
        is_over = _ready([self._channel.fileno()], 0)
        self._collect_prints()
        if not is_over:
            return None
        try:
            value, death = self._channel.recv(), ""
        except (EOFError, OSError):
            value, death = None, describe_death(self._end())
        stdout, stderr = map(bytes, self._printed.values())
        for buffer in self._printed.values():
            buffer.clear()
        return Outcome(value, death, stdout, stderr)

    def close(self) -> None:
        self._end()
        self._channel.close()
        for descriptor in self._printed:
            os.close(descriptor)

    def _collect_prints(self) -> None:
        # One read empties a pipe. More would never end if the child prints without end.
        for descriptor in _ready(self._open, 0):
            if data := os.read(descriptor, 1 << 20):
                self._printed[descriptor] += data
            else:
                self._open.remove(descriptor)

    def _end(self) -> int:
        if self._status is None:
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
            self._status = os.waitpid(self._pid, 0)[1]
        return self._status


def wait(workers: Iterable[Worker], seconds: float | None = None) -> None:
    """Until one of them has something to tell."""
    _ready([descriptor for worker in workers for descriptor in worker.descriptors()], seconds)


def _ready(descriptors: Iterable[int], seconds: float | None) -> list[int]:
    poll = select.poll()
    for descriptor in descriptors:
        poll.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poll.poll(None if seconds is None else seconds * 1000)]


def _end_group(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.killpg(0, signal.SIGTERM)


def _serve(
    function: Callable[[Any], Any], channel: Connection[Any, Any], outputs: list[int]
) -> NoReturn:
    os.setpgid(0, 0)
    for number, descriptor in enumerate([os.open(os.devnull, os.O_RDONLY), *outputs]):
        os.dup2(descriptor, number)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, _end_group)  # It waits while an output file is being written.
    while True:
        value = function(channel.recv())
        streams.flush_prints()
        sys.stderr.flush()
        channel.send(value)
