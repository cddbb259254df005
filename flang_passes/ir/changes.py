"""A record of what the editing helpers did, so that only that needs verifying."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mlir import ir

from flang_passes.ir.context import caches


class Changes:
    """True if anything changed at all."""

    def __init__(self) -> None:
        self.symbols_erased = False
        """Whether a symbol was erased, renamed or moved, so that a reference may dangle."""
        self._rewritten: dict[ir.Operation, None] = {}
        self._moved: dict[ir.Operation, None] = {}
        self._left: dict[ir.Operation, None] = {}
        self._erased = False

    @property
    def rewritten(self) -> list[ir.Operation]:
        """Live ops that were created, or whose operands, attributes, types or blocks changed."""
        return list(self._rewritten)

    @property
    def moved(self) -> list[ir.Operation]:
        """Live ops that were only moved. The ops inside them are not listed."""
        return [op for op in self._moved if op not in self._rewritten]

    @property
    def left(self) -> list[ir.Operation]:
        """Live ops that an op was erased from or moved out of."""
        return list(self._left)

    def __bool__(self) -> bool:
        return bool(self._rewritten or self._moved or self._erased)


@contextmanager
def recording(context: ir.Context) -> Iterator[Changes]:
    """Collect the edits made in a context. Recordings may nest."""
    active = caches(context).setdefault("recordings", [])
    active.append(changes := Changes())
    try:
        yield changes
    finally:
        active.remove(changes)


def _active(op: ir.Operation) -> Iterable[Changes]:
    active: Iterable[Changes] = caches(op.context).get("recordings", ())
    return active


def note_rewritten(op: ir.Operation) -> None:
    for changes in _active(op):
        changes._rewritten[op] = None


def note_moved(op: ir.Operation) -> None:
    for changes in _active(op):
        changes._moved[op] = None


def note_left(op: ir.Operation) -> None:
    for changes in _active(op):
        changes._left[op] = None


def note_symbol_lost(op: ir.Operation) -> None:
    for changes in _active(op):
        changes.symbols_erased = True


def note_erased(ops: list[ir.Operation]) -> None:
    for changes in _active(ops[0]) if ops else ():
        changes._erased = True
        for op in ops:
            changes._rewritten.pop(op, None)
            changes._moved.pop(op, None)
            changes._left.pop(op, None)
