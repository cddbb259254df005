"""Finds the few lines that `wide_reals` has to look at. Most files have none, and never load it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache

from flang_passes.syntax.parse.translation import Edit, edited

# Each module's data layout has these types as keys and in a string, which make no constant wide.
_WIDE_TYPE = re.compile(r"f(?<!-f)(?:80|128)\b(?! = )")
# No constant goes on into a line that starts with a value or with a string.
_BOUNDARY = re.compile(r'\n[ \t]*[%"]')
_MAX_SEARCHES = 16


def mentions_wide_type(text: str) -> bool:
    return ("f80" in text or "f128" in text) and _WIDE_TYPE.search(text) is not None


def in_printed_line(line: str) -> str:
    """A line that MLIR printed, with its wide constants exact."""
    if not mentions_wide_type(line):
        return line
    from flang_passes.syntax import wide_reals

    return edited(line, wide_reals.edits(line, 0, len(line), str))


def in_file(
    text: str, start: int, aliases: Collection[str], expand: Callable[[str], str]
) -> list[Edit]:
    """The edits from `start` on. `aliases` may stand for wide types, which `expand` tells."""
    if len(aliases) > _MAX_SEARCHES:
        spans = [(start, len(text))]
    elif not (spans := list(_spans_around(text, start, _mentions(text, start, aliases)))):
        return []
    from flang_passes.syntax import wide_reals

    expand = cache(expand)
    return [edit for span in spans for edit in wide_reals.edits(text, *span, expand)]


def _mentions(text: str, start: int, aliases: Collection[str]) -> list[int]:
    offsets = []
    # Finding a plain string is several times as quick as finding a pattern.
    for name in "f80", "f128", *aliases:
        at = text.find(name, start)
        while at >= 0:
            if name in aliases or _WIDE_TYPE.match(text, at):
                offsets.append(at)
            at = text.find(name, at + 1)
    return sorted(offsets)


def _spans_around(text: str, done: int, offsets: list[int]) -> Iterator[tuple[int, int]]:
    for offset in offsets:
        if offset < done:
            continue
        start = text.rfind("\n", done, offset)
        while start > done and not _BOUNDARY.match(text, start):
            start = text.rfind("\n", done, start)
        start = max(start, done)
        done = end.start() if (end := _BOUNDARY.search(text, offset)) else len(text)
        yield start, done
