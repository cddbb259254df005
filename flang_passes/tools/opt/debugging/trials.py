"""Runs each try of the reducer in a process of its own, within a time limit."""

from __future__ import annotations

import resource
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from flang_passes.ir.errors import Diagnostic, Error, summary
from flang_passes.tools.opt import workers
from flang_passes.tools.opt.workers import Outcome, Worker

_POLL_SECONDS = 0.1


class Interrupted(Exception):
    """The user wants the best result so far."""


class Trials:
    def __init__(self) -> None:
        self.signal = 0
        """The signal that asked for the end, if one did."""
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._note_signal)

    def _note_signal(self, number: int, frame: FrameType | None) -> None:
        # An exception from here could surface anywhere, also in a callback of native code.
        self.signal = number
        signal.signal(number, signal.SIG_DFL)

    @contextmanager
    def child(self, stages: Iterator[Any]) -> Iterator[Callable[[float], Outcome | None]]:
        """A process that runs a generator, and a function that awaits its next value.

        That takes a time limit, and gives None if it is passed. The value of an exception is a
        `Diagnostic`.
        """

        def next_stage(_: None) -> Any:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            try:
                return next(stages)
            except Error as error:
                return error.diagnostic
            except Exception as error:
                return Diagnostic("error", f"internal error: {summary(error)}")

        worker = Worker(next_stage)
        try:
            yield lambda seconds: self._await(worker, seconds)
        finally:
            worker.close()

    def _await(self, worker: Worker, seconds: float) -> Outcome | None:
        deadline = time.monotonic() + seconds
        worker.send(None)
        while not self.signal:
            workers.wait([worker], _POLL_SECONDS)
            if (outcome := worker.outcome()) or time.monotonic() > deadline:
                return outcome
        raise Interrupted
