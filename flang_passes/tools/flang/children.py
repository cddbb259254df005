"""The one way in which `flang-py` starts a program. None outlives it."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from flang_passes.processes import die_with_parent, stop
from flang_passes.tools.flang import interrupts
from flang_passes.tools.flang.failure import check_status


class Child:
    """A program that has been started. It ends with the `with` block at the latest.

    `stdin` names a file. With `keep_output`, all that it prints is kept for `output()`.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        stdin: str | None = None,
        keep_output: bool = False,
        pipe_errors: bool = False,
        environment: dict[str, str] | None = None,
        folder: str | None = None,
    ) -> None:
        self._program = os.path.basename(command[0])
        self._resources = resources = ExitStack()
        self._kept = None
        environment = os.environ | (environment or {})
        if keep_output:
            self._kept = resources.enter_context(open(os.memfd_create("output"), "w+b"))  # noqa: SIM115
            environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"  # A stack dump would take seconds.
        self.process = subprocess.Popen(
            command,
            stdin=resources.enter_context(open(stdin, "rb")) if stdin else None,  # noqa: SIM115
            stdout=self._kept,
            stderr=subprocess.PIPE if pipe_errors else self._kept,
            env=environment,
            cwd=folder,
            close_fds=False,  # They may be make's job server, or an input such as /dev/fd/63.
            preexec_fn=partial(die_with_parent, os.getpid(), signal.SIGTERM),
        )
        resources.enter_context(interrupts.on_signal(self._stop_at_once))

    def __enter__(self) -> Child:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._resources.close()

    def wait(self) -> int:
        return self.process.wait()

    def finish(self) -> None:
        """Wait for it, and fail if it does."""
        check_status(self._program, self.wait())

    def output(self) -> str:
        assert self._kept is not None
        self._kept.seek(0)
        return os.fsdecode(self._kept.read())

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def _stop_at_once(self) -> None:
        """For a signal handler, which may have interrupted `wait` while that holds its lock."""
        if self.process.returncode is None:
            stop(self.process.pid)
