"""Standard error: diagnostics over the user's own lines, reports, and a progress line."""

from __future__ import annotations

import ctypes
import os
import re
import signal
import sys
import threading
import time
from contextlib import suppress
from mmap import mmap

from flang_passes.ir.errors import CURRENT_OP, Crash, Diagnostic, Error
from flang_passes.tools import streams

PROGRAM = "fir-opt-py"
QUIET_SECONDS = 2.0

_EXCERPT_WIDTH = 120
_MESSAGE_WIDTH = 600
_STAGE_SIZE = 400
_COLOURS = {"error": "1;31", "warning": "1;35", "remark": "1;34", "note": "1;36"}
_UNPRINTABLE = "[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"


def wants_colour(descriptor: int) -> bool:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return os.isatty(descriptor) and not plain


def coloured(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m"


class _Stage(ctypes.Structure):
    """What the progress line says. A fraction below zero is not shown."""

    _fields_ = (("name", ctypes.c_char * _STAGE_SIZE), ("fraction", ctypes.c_double))


class Console:
    def __init__(self) -> None:
        self._colour = wants_colour(2)
        self._sources: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}
        self._lock = threading.Lock()
        self._stage = _Stage(b"", -1)
        self._progress_shown = False
        self._is_closed = False

    def add_source(self, name: str, text: str) -> None:
        """Give the text of the input, which may not be there to read a second time."""
        self._sources[name] = text

    def write(self, text: str) -> None:
        with self._lock:
            self._show(text)

    def emit(self, diagnostic: Diagnostic) -> None:
        self.write("".join(map(self._render, (diagnostic, *diagnostic.notes))))

    def show_error(self, error: Error) -> None:
        if isinstance(error, Crash):
            self.write(error.traceback())
        self.emit(error.diagnostic)

    def forget_sources(self) -> None:
        self._sources.clear()
        self._lines.clear()

    def watch(self, quiet_seconds: float = QUIET_SECONDS) -> None:
        """From now on show the stage, if the run turns out long and somebody is looking."""
        if os.isatty(2) and os.environ.get("TERM") != "dumb":
            os.register_at_fork(after_in_child=self._after_fork)
            threading.Thread(target=self._tick, args=(quiet_seconds,), daemon=True).start()

    def close(self) -> None:
        """End the thread of `watch`, for a process that goes on after the run."""
        self._is_closed = True

    def stage(self, name: str) -> None:
        """Name what the run does now. No name takes the progress line away."""
        with self._lock:
            self._stage.name, self._stage.fraction = name.encode(errors="replace")[:_STAGE_SIZE], -1
            if not name:
                self._show("")

    def progress(self, fraction: float) -> None:
        self._stage.fraction = fraction

    def share_stage(self) -> None:
        """From now on, a fork's stage and progress are this process's too."""
        memory = mmap(-1, ctypes.sizeof(_Stage))
        memory.write(bytes(self._stage))
        self._stage = _Stage.from_buffer(memory)

    def _after_fork(self) -> None:
        """The thread that shows progress is not in a child, and may have held the lock."""
        self._lock, self._progress_shown = threading.Lock(), False

    def _tick(self, quiet_seconds: float) -> None:
        start = time.monotonic()
        # Signals are for the main thread, which knows when to hold them back.
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        time.sleep(quiet_seconds)
        # A plugin's breakpoint needs the terminal.
        while not self._is_closed and "pdb" not in sys.modules:
            with self._lock:
                if stage := self._stage.name.decode(errors="replace"):
                    done = f" {self._stage.fraction:.0%}" if self._stage.fraction >= 0 else ""
                    line = f"{PROGRAM}: {stage}{done} ({time.monotonic() - start:.0f} s)"
                    self._show(line[: (os.get_terminal_size(2).columns or 80) - 1])
                    self._progress_shown = True
            time.sleep(0.2)
        self.write("")

    def _show(self, text: str) -> None:
        if self._progress_shown:
            text, self._progress_shown = "\r\x1b[K" + text, False
        if text:
            # With standard error gone there is nobody to tell; the exit status remains.
            with suppress(OSError):
                streams.write_all(2, text.encode(errors="surrogateescape"))

    def _render(self, diagnostic: Diagnostic) -> str:
        position, message = diagnostic.position, diagnostic.message
        shows_op = message.startswith(CURRENT_OP)
        if len(message) > _MESSAGE_WIDTH and not shows_op:
            message = f"{message[: _MESSAGE_WIDTH * 2 // 3]} ... {message[-_MESSAGE_WIDTH // 3 :]}"
        severity = f"{diagnostic.severity}:"
        if self._colour:
            severity = coloured(severity, _COLOURS[diagnostic.severity])
        head = f"{position or PROGRAM}: {severity} {re.sub(_UNPRINTABLE, '?', message)}\n"
        if shows_op:
            return head
        if position and 0 < position.line <= len(lines := self._lines_of(position.file)):
            return head + _excerpt(lines[position.line - 1], position.column)
        return head

    def _lines_of(self, name: str) -> list[str]:
        if name not in self._lines:
            text = self._sources.get(name)
            path = name.encode(errors="surrogateescape")
            if text is None and os.path.isfile(path):  # A location may name the Fortran file.
                with suppress(OSError), open(path, "rb") as file:
                    text = file.read().decode(errors="surrogateescape")
            self._lines[name] = text.split("\n") if text else []
        return self._lines[name]


def _excerpt(line: str, column: int) -> str:
    """The part of a line around a column, and a caret under that."""
    at = max(column - 1, 0)
    before, after = line[:at], line[at:]
    keep = max(_EXCERPT_WIDTH // 2, _EXCERPT_WIDTH - len(after))
    if len(before) > keep:
        before = "..." + before[3 - keep :]
    if len(before) + len(after) > _EXCERPT_WIDTH:
        after = after[: _EXCERPT_WIDTH - len(before) - 3] + "..."
    indent = re.sub(r"[^\t]", " ", before)
    return f"{re.sub(_UNPRINTABLE, '?', before + after)}\n{indent}^\n"
