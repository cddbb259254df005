"""Translates a large file on several cores. Each fork takes a run of the ops in the module."""

from __future__ import annotations

import re
from bisect import bisect_left
from contextlib import ExitStack
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.type_parser import TypeParser
from flang_passes.processes import Fork
from flang_passes.syntax.parse.ops import NextOps, OpParser
from flang_passes.syntax.parse.translation import Translation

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
    is_new_signature: bytes
    changes: set[str]
    possible_changes: set[str]
    warnings: dict[str, int]
    forward_references: bool


def translate_in_parts(p: OpParser, next_ops: NextOps, count: int) -> None:
    """`p.translate_file(next_ops)`, shared among `count` processes."""
    with ExitStack() as stack:
        p.translate_file(_Parts(next_ops, count, stack).next_ops)


class _Parts:
    def __init__(self, next_ops: NextOps, count: int, stack: ExitStack) -> None:
        self._next_ops, self._count, self._stack = next_ops, count, stack
        self._forks: dict[int, Fork] | None = None
        """By the offset of the op at which each starts."""

    def next_ops(self, p: OpParser) -> None:
        if self._is_in_module(p):
            if self._forks is None:
                self._start_forks(p)
            elif (fork := self._forks.get(p.pos)) and self._adopt(p, fork):
                return
        if self._forks and p.pos >= p.pause:
            p.pause = next((start for start in self._forks if start > p.pos), len(p.text))
        self._next_ops(p)

    def _is_in_module(self, p: OpParser) -> bool:
        at_line_start = p.text.find("\n", p.end, p.pos) >= 0
        return p.scope.depth == 1 and not p.scope.flang and at_line_start

    def _start_forks(self, p: OpParser) -> None:
        guesses = _even_shares(p.text, p.pos, self._count)
        # A line that is indented like this one is only a guess at an op of the same region.
        indent = p.text[p.text.rfind("\n", 0, p.pos) : p.pos]
        sibling = re.compile(rf'{re.escape(indent)}(?=[a-z"%])')
        found = filter(None, (sibling.search(p.text, guess) for guess in guesses))
        breaks = {match.start(): match.end() for match in found}
        self._forks, p.pause = {}, min(breaks.values(), default=len(p.text))
        for number, (start, stop) in enumerate(pairwise([*breaks, len(p.text)])):
            fork = Fork(partial(self._translate_part, p, number, start, stop))
            self._forks[breaks[start]] = self._stack.enter_context(fork)

    def _translate_part(
        self, p: OpParser, number: int, start: int, stop: int
    ) -> tuple[object, ...]:
        """This runs in the fork, on its own copy of the parser."""
        self._forks = {}
        p.progress, p.pause = None, stop + 1
        p.alias_prefix = f"p{number}$"
        p.is_new_signature, p.out = bytearray(), Translation(p.text)
        p.out.line = first_line = p.out.position(start)[0]
        known_aliases = len(p.made_up)
        defined = {name for name, record in p.table.records.items() if record.is_defined}
        p.advance(start)
        while p.pos < stop and not p.at("}"):
            self._next_ops(p)
        made_up = islice(p.made_up.items(), known_aliases, None)
        records = (record for name, record in p.table.records.items() if name not in defined)
        part = _Part(
            p.out.pieces,
            p.out.anchors,
            first_line,
            p.out.line,
            p.end,
            len(p.aliases),
            {alias: (str(thing), offset) for alias, (thing, offset) in made_up},
            {record.symbol: str(record) if record.is_defined else "" for record in records},
            bytes(p.is_new_signature),
            p.changes,
            p.possible_changes,
            p.warnings,
            p.forward_references,
        )
        return tuple(part)

    def _adopt(self, p: OpParser, fork: Fork) -> bool:
        """Go on from where a fork has ended, unless its work could differ from ours."""
        if (result := fork.result()) is None:
            return False
        part, out, table = _Part(*result), p.out, p.table
        if (part.first_line, part.user_aliases) != (out.line, len(p.aliases)):
            return False
        by_name = (table.records.get(name) for name, text in part.records.items() if not text)
        if any(record and record.is_defined for record in by_name):
            return False
        try:
            for text in filter(None, part.records.values()):
                TypeParser(text, table).whole_type()
            p.made_up |= {
                alias: (text if alias[0] == "#" else TypeParser(text, table).whole_type(), offset)
                for alias, (text, offset) in part.made_up.items()
            }
        except ParseError:  # Two parts give one record different fields.
            return False
        out.anchors += [(len(out.pieces) + at, line, column) for at, line, column in part.anchors]
        out.pieces += part.pieces
        out.line = part.last_line
        p.is_new_signature += part.is_new_signature
        p.changes |= part.changes
        p.possible_changes |= part.possible_changes
        p.warnings = p.warnings | part.warnings | p.warnings
        p.forward_references |= part.forward_references
        p.advance(part.end)
        return True


def _even_shares(text: str, start: int, count: int) -> list[int]:
    """Offsets that divide the work, by a sample of the lines' lengths."""
    offsets = range(start, len(text), len(text) // _SAMPLES + 1)
    # A line takes about as long as 2,000 more characters do.
    costs = list(accumulate(text.count("\n", at, at + 2000) + 1 for at in offsets))
    return [offsets[bisect_left(costs, costs[-1] * part / count)] for part in range(1, count)]
