"""Runs the passes and prints in a fork, while other processes verify.

The command verifies the input meanwhile, and a further fork verifies what each pass leaves. So the
fork may be at work on invalid IR, and fail in any way. Its result is taken only if all was valid.
Otherwise the command, whose module is untouched, goes through the stages one after another.
"""

from __future__ import annotations

import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from flang_passes.ir.errors import Diagnostic
from flang_passes.pass_manager.manager import Instrumentation
from flang_passes.processes import Fork
from flang_passes.syntax.module import Module
from flang_passes.tools.opt.job import Emit, Job, Progress

_MAX_CHECKS = 4
"""At once. Each holds on to the pages that later passes change."""


class RunAhead(ExitStack):
    """Ends its fork on exit."""

    def __init__(
        self, job: Job, instrumentations: Sequence[Instrumentation], on_print: Progress
    ) -> None:
        super().__init__()
        self._job, self._observers, self._on_print = job, instrumentations, on_print

    def start(self, unverified: Module) -> None:
        self._fork = self.enter_context(Fork(partial(self._work, unverified)))

    def lines(self, emit: Emit) -> list[str] | None:
        """The output, once the passes' diagnostics are emitted. None if the fork has failed."""
        if (result := self._fork.result()) is None:
            return None
        for diagnostic in pickle.loads(result[0]):
            emit(diagnostic)
        lines: list[str] = result[1]
        return lines

    def _work(self, module: Module) -> tuple[bytes, list[str]]:
        job = self._job
        diagnostics: list[Diagnostic] = []
        checks = _Checks()
        job.run(module, diagnostics.append, self._observers, checks.start)
        self._on_print(0)
        lines = job.print(module, self._on_print)
        checks.wait()
        return pickle.dumps(diagnostics), lines


class _Checks:
    """Each runs in a fork of its own, which sees the module as it was at the start."""

    def __init__(self) -> None:
        self._running: deque[Fork] = deque()

    def start(self, check: Callable[[], None]) -> None:
        self.wait(until_left=_MAX_CHECKS - 1)
        self._running.append(Fork(partial(_passes, check, os.getpid())))

    def wait(self, until_left: int = 0) -> None:
        while len(self._running) > until_left:
            with self._running.popleft() as fork:
                if not fork.result():
                    raise ChildProcessError("a check has not passed")


def _passes(check: Callable[[], None], runner: int) -> bool:
    try:
        check()
    except Exception:
        os.kill(runner, signal.SIGKILL)  # On invalid IR, the next pass might never end.
        raise
    return True
