"""Cleaning up when a signal ends the build.

The handler does it all, and raises no exception: one that is raised while the bindings load, or
inside any other native code, can crash the process or get lost.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_clean_ups: list[Callable[[], object]] = []


def handle_signals() -> None:
    _set_handler(_stop)


def restore_defaults() -> None:
    """For a fork, whose parent cleans up."""
    _set_handler(signal.SIG_DFL)


@contextmanager
def on_signal(clean_up: Callable[[], object]) -> Iterator[None]:
    _clean_ups.append(clean_up)
    try:
        yield
    finally:
        _clean_ups.remove(clean_up)


@contextmanager
def held_back() -> Iterator[None]:
    """Signals wait until the block ends."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _set_handler(handler: Callable[[int, FrameType | None], None] | signal.Handlers) -> None:
    for number in _SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, handler)


def _stop(number: int, frame: FrameType | None) -> None:
    _set_handler(signal.SIG_IGN)  # A second signal must not cut the clean-up short.
    for clean_up in reversed(_clean_ups):
        with suppress(OSError):
            clean_up()
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)  # Make and shells tell a signal from an exit status.
    os._exit(128 + number)
