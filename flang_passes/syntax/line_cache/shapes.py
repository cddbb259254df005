"""The cache that lets each shape of line be translated once.

Real IR has few distinct lines once the names of values, blocks and symbols and the contents of
strings are masked. Those are a line's holes. The first line of a shape goes through the general
translation with markers in its holes, and the result is a template for all the others.

A line has no template if the translation could depend on what is in a hole.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import itemgetter
from typing import TypeVar

from flang_passes.dialects.ods.spec import op_spec
from flang_passes.dialects.ods.type_parser import LATER_TYPES
from flang_passes.ir.strings import STRING, WORD

_HOLE = re.compile(r'([%@^"])((?<=[%^])[\w$.-]+|(?<=")[^"]*|(?<=@)[A-Za-z_][\w$.]*)("?)', re.ASCII)
_VALUE_HOLE = re.compile(r"%([\w$.-]+)", re.ASCII)
_LOCATION = re.compile(rf" loc\((?:#\w+|{STRING.pattern}:\d+:\d+|unknown)\)", re.ASCII)
_MARKER = "_hole9z_"
_MARKED_HOLE = re.compile(rf"{_MARKER}(\d+)_")
_SHORT = 300
_LONG = 1 << 16
"""A longer line is mostly one constant or comment, which a template would only copy again."""
_REMEMBERED = 1 << 24
"""How many bytes of lines `RecentLines` holds, roughly."""
_RECORD = "!fir.type<"
_NOT_PLAIN = (_MARKER, *LATER_TYPES)
_RECORD_NAME = re.compile(r"[\w$.]*")
_ANGLES = re.compile(r'->|[<>"]')
_TYPE_PARTS = re.compile(r"(![\w$.-]+|tensor|memref|vector)\s*<|->|>=|[<>\0]")


T = TypeVar("T")


class RecentLines(dict[str, T]):
    """Whole lines, with what was made of each.

    Values are numbered anew in each function, so a third or more of all lines recur exactly.
    """

    __slots__ = ("_size",)

    def __init__(self) -> None:
        self._size = 0

    def remember(self, line: str, result: T) -> None:
        if (length := len(line)) < _LONG:
            self[line] = result
            self._size += length + _SHORT  # An entry takes room too.
            if self._size > _REMEMBERED:
                self.clear()
                self._size = 0


class Template:
    __slots__ = ("flang", "literals", "pick", "symbols", "used")

    def __init__(self, name: str, marked: str, holes: int) -> None:
        self.flang = op_spec(name.strip('"')) is not None
        self.symbols: list[int] = []
        """The holes that become a symbol's name, which may need quotes if it was a string."""
        pieces = _MARKED_HOLE.split(marked)
        self.literals = pieces[::2]
        numbers = list(map(int, pieces[1::2]))
        if "@" in marked:
            self.symbols = [
                n for n, text in zip(numbers, self.literals, strict=False) if text[-1:] == "@"
            ]
        order = [0] * len(pieces)
        order[::2], order[1::2] = range(holes, holes + len(self.literals)), numbers
        self.pick = itemgetter(*order) if numbers else itemgetter(slice(holes, None))
        """From a line's holes and then the literals, the pieces of its translation."""
        self.used = False


Found = tuple[str, Template, list[str]]
"""The translation of a line, its template and its holes."""


Translate = Callable[[str, str], str | None]
"""Is given an op's name and the rest of its line. None declines the shape."""


class Shapes:
    def __init__(self) -> None:
        self._templates: dict[str, Template | None] = {}
        self._records: dict[str, list[tuple[str, str]]] = {}
        """For a record's name, each of its texts with its stand-in."""
        self._record_texts: list[str] = []

    def lookup(
        self, name: str, rest: str, translate: Translate, located: bool = True
    ) -> Found | None:
        """None if the line has no template. A location at its end is carried over as it is."""
        # Keys use \0 and \1 for what they leave out.
        if not rest.isascii() or "\0" in rest or "\1" in rest:
            return None
        if located and rest[-1:] == ")":
            cut = rest.rfind(" loc(", -400)
            if cut >= 0 and _LOCATION.fullmatch(rest, cut):
                found = self.lookup(name, rest[:cut], translate, located=False)
                return found and (found[0] + rest[cut:], found[1], found[2])
        if len(rest) > _SHORT and len(rest := self._shorten(rest)) >= _LONG:
            return None
        if "\\" in rest:
            return None
        if '"' in rest or "@" in rest or "^" in rest:
            parts = _HOLE.split(rest)
            holes = parts[2::4]
            if not "".join(holes).isprintable():
                return None  # A string with a tab in it is respelled with an escape.
            parts[2::4] = "\0" * len(holes)
            key = name + "".join(parts)
        else:  # The same, a third faster.
            parts = _VALUE_HOLE.split(rest)
            holes = parts[1::2]
            key = name + "%\0".join(parts[::2])
        try:
            template = self._templates[key]
        except KeyError:
            template = self._templates[key] = self._learn(name, key, translate)
        if template is None:
            return None
        for index in template.symbols:
            if not WORD.fullmatch(holes[index]):
                return None
        return "".join(template.pick(holes + template.literals)), template, holes

    def _learn(self, name: str, key: str, translate: Translate) -> Template | None:
        # A quoted symbol is unquoted if its name allows, so its contents matter.
        # What `lookup` took for the op's location may be the end of a comment.
        if '@"' in key or "//" in key or _MARKER in key or _has_hole_in_type(key):
            return None
        marked, *following = key[len(name) :].split("\0")
        marked += "".join([f"{_MARKER}{index}_{text}" for index, text in enumerate(following)])
        if "\1" in marked:
            pieces = marked.split("\1")
            pieces[1::2] = [self._record_texts[int(number)] for number in pieces[1::2]]
            marked = "".join(pieces)
        translated = translate(name, marked)
        return None if translated is None else Template(name, translated, len(following))

    def _shorten(self, line: str) -> str:
        """Put a short stand-in for each record type, whose text may run to many kilobytes."""
        pieces: list[str] = []
        done = 0
        while (start := line.find(_RECORD, done)) >= 0:
            if line.count('"', done, start) % 2:
                break
            name = _RECORD_NAME.match(line, start + len(_RECORD))[0]  # type: ignore[index]
            known = self._records.setdefault(name, [])
            for text, short in known:  # noqa: B007
                if line.startswith(text, start):
                    break
            else:
                text, short = _record_at(line, start), f"\1{len(self._record_texts)}\1"
                if not text:
                    break
                known.append((text, short))
                self._record_texts.append(text)
            pieces += line[done:start], short
            done = start + len(text)
        return "".join(pieces) + line[done:]


def _has_hole_in_type(key: str) -> bool:
    """Types are compared with each other and given aliases, so their whole text matters."""
    depth, end = 0, key.rfind("\0") + 1
    if key.find("<", 0, end) < 0:
        return False
    for found in _TYPE_PARTS.finditer(key, 0, end):
        if found[1] or (depth and found[0] == "<"):
            depth += 1
        elif depth and found[0] == ">":
            depth -= 1
        elif depth and found[0] == "\0":
            return True
    return False


def _record_at(line: str, start: int) -> str:
    """The record type at `start`; empty if it is not closed or has a hole in it."""
    depth = 0
    for found in _ANGLES.finditer(line, start):
        depth += {"<": 1, ">": -1}.get(found[0], 0)
        if not depth:
            text = line[start : found.end()]
            plain = text.isascii() and not any(part in text for part in (*'%@^"\\', *_NOT_PLAIN))
            return text if plain else ""
    return ""
