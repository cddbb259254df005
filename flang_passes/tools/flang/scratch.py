"""Temporary folders, which a signal does not leave behind."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from flang_passes.tools.flang import interrupts


@contextmanager
def temporary_folder(inside: os.PathLike[str] | str | None = None) -> Iterator[str]:
    with ExitStack() as stack:
        with interrupts.held_back():
            folder = tempfile.TemporaryDirectory(prefix="flang-py-", dir=inside)
            stack.enter_context(interrupts.on_signal(folder.cleanup))
        yield stack.enter_context(folder)
