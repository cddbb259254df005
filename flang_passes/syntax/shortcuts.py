"""What the command lends to the reader and the printer. The text is the same without it."""

from __future__ import annotations

from collections.abc import Hashable

from flang_passes.dialects.types import Type
from flang_passes.syntax.line_cache.shapes import RecentLines, Shapes

MIN_PART = 4000
"""The lines of text below which a fork costs more than it saves."""
_WINDOW = 1 << 18
_MAX_SHAPES = 20_000

Translated = tuple[str, dict[str, Type | str]]
"""The translation of a shape, and what is behind each alias in it."""


class Shortcuts:
    def __init__(self, cores: int = 1, *, has_more_files: bool = False) -> None:
        self.cores = cores
        """More than one only where the process may fork."""
        self.parts = 1
        """`parts_for` the text that was read last, and so for its print."""
        self.has_more_files = has_more_files
        """Whether it pays to keep what one file teaches."""
        self.read: RecentLines[Translated] = RecentLines()
        """The shapes of earlier files, whose signatures have been verified."""
        self._printed: dict[Hashable, Shapes] = {}
        """The shapes of earlier files, for each way of printing."""

    def shapes_for(self, way_of_printing: Hashable) -> Shapes:
        """A printed line has all its types written out, so its template suits any file."""
        if not self.has_more_files:
            return Shapes()
        if (shapes := self._printed.get(way_of_printing)) is None or shapes.count > _MAX_SHAPES:
            shapes = self._printed[way_of_printing] = Shapes()
        return shapes

    def parts_for(self, text: str) -> int:
        """How many processes should share a text."""
        if self.cores == 1:
            return 1
        return max(count_lines(text, self.cores * MIN_PART) // MIN_PART, 1)


def count_lines(text: str, at_most: int) -> int:
    count = 0
    for start in range(0, len(text), _WINDOW):
        count += text.count("\n", start, start + _WINDOW)
        if count >= at_most:
            return at_most
    return count
