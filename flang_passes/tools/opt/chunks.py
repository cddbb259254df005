"""Cuts a file at its split markers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from flang_passes.ir.errors import Diagnostic, Position

DEFAULT_MARKER = "// -----"


class Chunk(NamedTuple):
    text: str
    """Padded, so that the columns of its first line are those of the file."""
    first_line: int = 1
    first_column: int = 0
    """0 for the chunk that starts the file."""


def split(text: str, name: str, marker: str, warn: Callable[[Diagnostic], None]) -> Iterator[Chunk]:
    """Like MLIR, cut wherever the marker stands, and warn of what is nearly one."""
    stem = marker[:-2] if marker.endswith("---") else marker
    start, first_line, column = 0, 1, 0
    seen, line = 0, 1
    for found in re.finditer(re.escape(stem) + ("" if stem == marker else "-*"), text):
        line += text.count("\n", seen, found.start())
        seen = found.start()
        line_start = text.rfind("\n", 0, seen) + 1
        if found[0] != marker:
            position = Position(name, line, seen - line_start + 1)
            warn(Diagnostic("warning", "near miss with file split marker", position))
            continue
        yield Chunk(" " * (column - 1) + text[start:seen], first_line, column)
        start, first_line, column = found.end(), line, found.end() - line_start + 1
    yield Chunk(" " * (column - 1) + text[start:], first_line, column)
