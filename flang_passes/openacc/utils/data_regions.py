"""The data constructs and `declare` directives that are in force at an op."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from flang_passes import acc, func
from flang_passes import AnyOp, Dominance, PostDominance, Value
from flang_passes import ancestors, enclosing, find, users


class DataRegions:
    """One serves a whole pass, provided that no block is added to a function's body."""

    def __init__(self) -> None:
        self._dominance, self._post_dominance = Dominance(), PostDominance()
        self._entries = cache(lambda function: find(function, acc.DeclareEnter))

    def operands_around(self, op: AnyOp) -> list[Value]:
        """The clauses of the data constructs from the inside out, and then those of `declare`."""
        regions: list[acc.Data | acc.DeclareEnter] = [
            *filter(None, map(acc.Data.of, ancestors(op))),
            *self._declares_around(op),
        ]
        return [value for region in regions for value in region.data_clause_operands]

    def _declares_around(self, op: AnyOp) -> Iterator[acc.DeclareEnter]:
        function = enclosing(op, func.AnyFunction)
        for entry in () if function is None else self._entries(function):
            exits = users(entry.token, acc.DeclareExit)
            is_entered = self._dominance.op_dominates(entry.operation, op.operation)
            is_left_later = all(self._post_dominance.post_dominates(end, op) for end in exits)
            if exits and is_entered and is_left_later:
                yield entry
