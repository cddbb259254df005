"""The text that MLIR is given, and the way back from a place in it to the user's text.

MLIR gives each op the line and column where it found it. So the translation keeps every op on
its line, and in its column unless something longer stands before it on that line. Then an anchor
records the shift.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

# Only an error needs these, so they are compiled where they are used.
_TOKEN = r'(?a)[%@^#!]?[\w$.-]+|"[^"]*"|.'
_HEAD = r"[ \t]*(?:%[\w$.:, %-]*=[ \t]*(?=[a-z\"]))?"


class Edit(NamedTuple):
    """New text for a span, neither of which has a line break in it."""

    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The text with the edits made. They must be in order."""
    pieces: list[str] = []
    done = 0
    for edit in edits:
        pieces += text[done : edit.start], edit.text
        done = edit.end
    return "".join([*pieces, text[done:]])


class Translation:
    def __init__(self, source: str) -> None:
        self.source = source
        self.pieces: list[str] = []
        self.line = 1
        """The line that the pieces have reached."""
        self.anchors: list[tuple[int, int, int]] = []
        """A piece's index, and the line and column at which the user has it."""
        self._columns: list[tuple[int, int, int]] = []
        self._edits: list[Edit] = []
        self._counted = (0, 1, 0)
        self._in_step = (-1, 0)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset into the source; quick if asked in order."""
        known, line, start = self._counted if offset >= self._counted[0] else (0, 1, 0)
        if breaks := self.source.count("\n", known, offset):
            line += breaks
            start = self.source.rfind("\n", known, offset) + 1
        self._counted = offset, line, start
        return line, offset - start + 1

    def place(self, offset: int, *, exactly: bool = True) -> None:
        """Make the next piece stand for the source at `offset`."""
        line, column = self.position(offset)
        if line > self.line:
            self.pieces.append("\n" * (line - self.line) + " " * (column - 1))
            self.line = line
        elif self._in_step[0] == len(self.pieces):
            self.pieces.append(" " * (offset - self._in_step[1]))
        else:
            self.pieces.append(" ")
            if exactly:
                self.anchors.append((len(self.pieces), line, column))

    def copy(self, start: int, end: int) -> None:
        text = self.source[start:end]
        self.pieces.append(text)
        self.line += text.count("\n")
        self.continues_at(end)

    def replace(self, start: int, end: int, text: str) -> None:
        """Put `text` for a span of the source, so that what follows keeps its place."""
        if len(text) <= end - start and self.source.find("\n", start, end) < 0:
            self.pieces.append(text.ljust(end - start))
        else:
            self.pieces.append(text)
            self.place(end)

    def add_lines(self, start: int, lines: list[str], end: int) -> None:
        """Put `lines` for those from the one that holds `start` to the break at `end`."""
        line, _ = self.position(start)
        self.pieces.append("\n" * (line - self.line) + "\n".join(lines))
        self.line = line + len(lines) - 1
        self._counted = end, self.line, self.source.rfind("\n", 0, end) + 1

    def continues_at(self, offset: int) -> None:
        """Note that the pieces so far end in the very column of `offset`."""
        self._in_step = len(self.pieces), offset

    def finish(self, prologue: str, epilogue: str) -> str:
        """The whole text. The prologue shares the first line."""
        self.pieces[0] = prologue
        done, column = 0, 1
        for index, line, original in self.anchors:
            text = "".join(self.pieces[done:index])
            column = len(text) - text.rfind("\n") + (column - 1 if "\n" not in text else 0)
            self._columns.append((line, column, original))
            done = index
        pieces, self.pieces = self.pieces, []
        return "".join([*pieces, epilogue])

    def amend(self, text: str, edits: list[Edit]) -> str:
        """Edit the finished text, and record how that shifts what follows on each line."""
        places = Translation(text)
        marks = [(line, column, original, 0) for line, column, original in self._columns]
        for start, end, new in edits:
            line, column = places.position(end)
            marks.append((line, column, self.original_column(line, column), len(new) - end + start))
        self._columns, self._edits = [], edits
        for line, on_line in groupby(sorted(marks), key=itemgetter(0)):
            shift = 0
            for _, column, original, growth in on_line:
                shift += growth
                self._columns.append((line, column + shift, original))
        return edited(text, edits)

    def before_amending(self, offset: int) -> int:
        """Where an offset into the amended text was before."""
        for start, end, new in self._edits:
            if start + len(new) > offset:
                break
            offset -= len(new) - (end - start)
        return offset

    @property
    def is_shifted(self) -> bool:
        """Whether the finished text has more than the prologue's shift of the first line."""
        return len(self._columns) > 1 or any(line > 1 for line, _, _ in self._columns)

    def _anchor_before(self, line: int, column: int) -> tuple[int, int]:
        """The translated and the original column of the last anchor, or of the line's start."""
        index = bisect_right(self._columns, (line, column, 1 << 62)) - 1
        return (
            self._columns[index][1:] if index >= 0 and self._columns[index][0] == line else (1, 1)
        )

    def original_column(self, line: int, column: int) -> int:
        translated, original = self._anchor_before(line, column)
        return column + original - translated

    def original_position(self, translated: str, line: int, column: int) -> tuple[int, int]:
        """Where the user wrote the token that MLIR complains of."""
        start = _line_start(self.source, line)
        if start is None:
            return self.position(len(self.source.rstrip()))
        end = (self.source.find("\n", start) + 1 or len(self.source) + 1) - 1
        guess = start + self.original_column(line, column) - 1
        found = re.compile(_TOKEN).match(
            translated, (_line_start(translated, line) or 0) + column - 1
        )
        token = found[0].strip('"') if found else ""
        if guess <= end and self.source[guess : guess + len(token) + 2].lstrip('"').startswith(
            token
        ):
            return self.position(guess)
        # The token is inside an op that was turned into generic form, which moved it.
        start += self._anchor_before(line, column)[1] - 1
        start = re.compile(_HEAD).match(self.source, start).end()  # type: ignore[union-attr]
        same = re.compile(rf"(?<![\w%]){re.escape(token)}(?![\w$.-])")
        limit = len(self.source) if token[:1] in tuple("%^#") else end
        again = same.search(self.source, start, limit) if len(token) > 1 else None
        return self.position(again.start() if again else start)


def _line_start(text: str, line: int) -> int | None:
    offset = 0
    for _ in range(line - 1):
        offset = text.find("\n", offset) + 1
        if not offset:
            return None
    return offset
