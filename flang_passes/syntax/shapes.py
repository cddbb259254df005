"""The cache that lets each shape of line be translated once.

Real IR has few distinct lines once the names of values, blocks and symbols and the contents of
strings are masked. Those are a line's holes. The first line of a shape goes through the general
translation with markers in its holes, and the result is a template for all the others.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import itemgetter

from flang_passes.dialects.spec import op_spec

_HOLE = re.compile(r'([%@^"])((?<=[%^])[\w$.-]+|(?<=")[^"]*|(?<=@)[A-Za-z_][\w$.]*)("?)', re.ASCII)
_LOCATION = re.compile(r' loc\((?:#\w+|"[^"]*":\d+:\d+|unknown)\)', re.ASCII)
_MARKER = "_hole9z_"
_MARKED = re.compile(rf"{_MARKER}(\d+)_")
_RECORD = "!fir.type<"
_RECORD_NAME = re.compile(r"[\w$.]*")
_ANGLES = re.compile(r'->|[<>"]')


class Template:
    __slots__ = ("flang", "literals", "pick", "used")

    def __init__(self, name: str, marked: str, holes: int) -> None:
        self.flang = op_spec(name.strip('"')) is not None
        pieces = _MARKED.split(marked)
        self.literals = pieces[::2]
        order = [holes + i // 2 if i % 2 == 0 else int(p) for i, p in enumerate(pieces)]
        self.literals.append("")
        self.pick = itemgetter(*order, -1)
        self.used = False


class Shapes:
    def __init__(self, translate: Callable[[str, str], str | None]) -> None:
        """`translate` gets an op's name and the rest of its line. None declines the shape."""
        self._translate = translate
        self._templates: dict[str, Template | None] = {}
        self._records: dict[str, list[tuple[str, str]]] = {}

    def lookup(self, name: str, rest: str) -> tuple[str, Template, list[str]] | None:
        """The translation of a line, its template and its holes; None if it has no template."""
        location = ""
        cut = rest.rfind(" loc(", -400) if rest[-1:] == ")" else -1
        if cut >= 0 and _LOCATION.fullmatch(rest, cut):
            rest, location = rest[:cut], rest[cut:]
        if "\\" in rest or not rest.isascii():
            return None
        parts = _HOLE.split(rest if len(rest) < 300 else self._shorten(rest))
        holes = parts[2::4]
        parts[2::4] = "\0" * len(holes)
        key = name + "".join(parts)
        try:
            template = self._templates[key]
        except KeyError:
            template = self._templates[key] = self._learn(name, rest, key, len(holes))
        if template is None:
            return None
        return "".join(template.pick(holes + template.literals)) + location, template, holes

    def _learn(self, name: str, rest: str, key: str, holes: int) -> Template | None:
        # A quoted symbol is unquoted if its name allows, so its contents are no mere hole.
        if '@"' in key or _MARKER in key:
            return None
        parts = _HOLE.split(rest)
        parts[2::4] = [f"{_MARKER}{index}_" for index in range(holes)]
        translated = self._translate(name, "".join(parts))
        # Nor are those of a string that becomes a symbol, which may then need quotes.
        strings = [
            marker for sigil, marker in zip(parts[1::4], parts[2::4], strict=True) if sigil == '"'
        ]
        if translated is None or any(f"@{marker}" in translated for marker in strings):
            return None
        return Template(name, translated, holes)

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
                text, short = _record_at(line, start), f"\1{name}\1{len(known)}\1"
                if not text:
                    break
                known.append((text, short))
            pieces += line[done:start], short
            done = start + len(text)
        return "".join(pieces) + line[done:]


def _record_at(line: str, start: int) -> str:
    """The record type at `start`; empty if it is not closed or has a hole in it."""
    depth = 0
    for found in _ANGLES.finditer(line, start):
        depth += {"<": 1, ">": -1}.get(found[0], 0)
        if not depth:
            text = line[start : found.end()]
            return "" if any(sigil in text for sigil in '%@^"') else text
    return ""
