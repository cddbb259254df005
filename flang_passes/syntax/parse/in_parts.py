"""Translates a large file on several cores. Each fork takes a run of the ops in the module."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.type_parser import TypeParser
from flang_passes.processes import Fork
from flang_passes.syntax.parse.translation import Translation
from flang_passes.syntax.region_parser import RegionParser

_SAMPLES = 1000


class _Part(NamedTuple):
    """What a fork has added to the parser's state."""

    pieces: list[str]
    anchors: list[tuple[int, int, int]]
    first_line: int
    last_line: int
    end: int
    user_aliases: int
    made_up: dict[str, tuple[str, int]]
    records: dict[str, str]
    """The text of each record that it met first; empty for one that it knows by name alone."""
    fresh: bytes
    changes: set[str]
    possible_changes: set[str]
    warnings: dict[str, int]
    forward_references: bool


class ParallelParser(RegionParser):
    _forks: dict[int, Fork] | None = None
    """By the offset of the op at which each starts."""

    def file_contents(self) -> None:
        try:
            super().file_contents()
        finally:
            for fork in (self._forks or {}).values():
                fork.close()

    def _next_ops(self) -> None:
        if self._is_in_module():
            if self._forks is None:
                self._start_forks()
            elif (fork := self._forks.get(self.pos)) and self._adopt(fork):
                return
        if self._forks and self.pos >= self.pause:
            self.pause = next((start for start in self._forks if start > self.pos), len(self.text))
        super()._next_ops()

    def _is_in_module(self) -> bool:
        at_line_start = self.text.find("\n", self.end, self.pos) >= 0
        return self._scope.depth == 1 and not self._scope.flang and at_line_start

    def _start_forks(self) -> None:
        guesses = _even_shares(self.text, self.pos, self.shortcuts.parts)
        # A line that is indented like this one is only a guess at an op of the same region.
        indent = self.text[self.text.rfind("\n", 0, self.pos) : self.pos]
        sibling = re.compile(rf'{re.escape(indent)}(?=[a-z"%])')
        found = filter(None, (sibling.search(self.text, guess) for guess in guesses))
        breaks = {match.start(): match.end() for match in found}
        self._forks, self.pause = {}, min(breaks.values(), default=len(self.text))
        for number, (start, stop) in enumerate(pairwise([*breaks, len(self.text)])):
            self._forks[breaks[start]] = Fork(partial(self._translate_part, number, start, stop))

    def _translate_part(self, number: int, start: int, stop: int) -> tuple[object, ...]:
        """This runs in the fork, on its own copy of the parser."""
        self._forks, self.progress, self.pause = {}, None, stop + 1
        self.alias_prefix = f"p{number}$"
        self.fresh, self.out = bytearray(), Translation(self.text)
        self.out.line = first_line = self.out.position(start)[0]
        known_aliases = len(self.made_up)
        defined = {name for name, record in self.table.records.items() if record.is_defined}
        self.advance(start)
        while self.pos < stop and not self.at("}"):
            self._next_ops()
        made_up = islice(self.made_up.items(), known_aliases, None)
        records = (record for name, record in self.table.records.items() if name not in defined)
        part = _Part(
            self.out.pieces,
            self.out.anchors,
            first_line,
            self.out.line,
            self.end,
            len(self.aliases),
            {alias: (str(thing), offset) for alias, (thing, offset) in made_up},
            {record.symbol: str(record) if record.is_defined else "" for record in records},
            bytes(self.fresh),
            self.changes,
            self.possible_changes,
            self.warnings,
            self.forward_references,
        )
        return tuple(part)

    def _adopt(self, fork: Fork) -> bool:
        """Go on from where a fork has ended, unless its work could differ from ours."""
        if (result := fork.result()) is None:
            return False
        part, out, table = _Part(*result), self.out, self.table
        if (part.first_line, part.user_aliases) != (out.line, len(self.aliases)):
            return False
        by_name = (table.records.get(name) for name, text in part.records.items() if not text)
        if any(record and record.is_defined for record in by_name):
            return False
        try:
            for text in filter(None, part.records.values()):
                TypeParser(text, table).whole_type()
            self.made_up |= {
                alias: (text if alias[0] == "#" else TypeParser(text, table).whole_type(), offset)
                for alias, (text, offset) in part.made_up.items()
            }
        except ParseError:  # Two parts give one record different fields.
            return False
        out.anchors += [(len(out.pieces) + at, line, column) for at, line, column in part.anchors]
        out.pieces += part.pieces
        out.line = part.last_line
        self.fresh += part.fresh
        self.changes |= part.changes
        self.possible_changes |= part.possible_changes
        self.warnings = self.warnings | part.warnings | self.warnings
        self.forward_references |= part.forward_references
        self.advance(part.end)
        return True


def _even_shares(text: str, start: int, count: int) -> list[int]:
    """Offsets that divide the work, by a sample of the lines' lengths."""
    offsets = range(start, len(text), len(text) // _SAMPLES + 1)
    # A line takes about as long as 2,000 more characters do.
    costs = list(accumulate(text.count("\n", at, at + 2000) + 1 for at in offsets))
    return [offsets[bisect_left(costs, costs[-1] * part / count)] for part in range(1, count)]
