"""Translates a large file on several cores. Each fork takes a run of the module's functions."""

from __future__ import annotations

import re
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

from flang_passes.dialects.type_parser import TypeParser
from flang_passes.ir.lexer import ParseError
from flang_passes.syntax.forks import Fork
from flang_passes.syntax.parser import Parser
from flang_passes.syntax.translation import Translation

# Only a guess at the end of a function. A part is used if the parser does come to its start.
_BETWEEN_OPS = re.compile(r'\n  \}(?:.*[^{\n])?(\n)  (?=[a-z"])')


class _Part(NamedTuple):
    """What a fork has added to the parser's state."""

    pieces: list[str]
    anchors: list[tuple[int, int, int]]
    first_line: int
    last_line: int
    end: int
    user_aliases: int
    types: dict[str, tuple[str, int]]
    records: dict[str, str]
    """The text of each record that it met first; empty for one that it knows by name alone."""
    fresh: bytes
    changes: set[str]
    possible_changes: set[str]
    warnings: dict[str, int]
    forward_references: bool


class ParallelParser(Parser):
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
        super()._next_ops()

    def _is_in_module(self) -> bool:
        at_line_start = self.text.find("\n", self.end, self.pos) >= 0
        return self._scope.depth == 1 and not self._scope.flang and at_line_start

    def _start_forks(self) -> None:
        size = len(self.text) - self.pos
        count = self.shortcuts.parts_for(size)
        guesses = (self.pos + size * number // count for number in range(1, count))
        found = filter(None, (_BETWEEN_OPS.search(self.text, guess) for guess in guesses))
        breaks = {match.start(1): match.end() for match in found}
        self._forks = {}
        for number, (start, stop) in enumerate(pairwise([*breaks, len(self.text)])):
            self._forks[breaks[start]] = Fork(partial(self._translate_part, number, start, stop))

    def _translate_part(self, number: int, start: int, stop: int) -> tuple[object, ...]:
        """This runs in the fork, on its own copy of the parser."""
        self._forks, self.progress = {}, None
        self.alias_prefix = f"!p{number}$"
        self.fresh, self.out = bytearray(), Translation(self.text)
        self.out.line = first_line = self.out.position(start)[0]
        known_types = len(self.type_offsets)
        defined = {name for name, record in self.table.records.items() if record.is_defined}
        self.advance(start)
        while self.pos < stop and not self.at("}"):
            self._next_ops()
        types = islice(self.type_offsets.items(), known_types, None)
        records = (record for name, record in self.table.records.items() if name not in defined)
        part = _Part(
            self.out.pieces,
            self.out.anchors,
            first_line,
            self.out.line,
            self.end,
            len(self.aliases),
            {alias: (str(type), offset) for alias, (type, offset) in types},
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
            self.type_offsets |= {
                alias: (TypeParser(text, table).whole_type(), offset)
                for alias, (text, offset) in part.types.items()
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
