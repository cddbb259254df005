"""The editing helpers tell listeners what they do: a worklist, an index, a record to verify."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from mlir import ir

from flang_passes.ir import Value
from flang_passes.ir.context import Context, caches, context_of


class Listener:
    """Is told of each edit while it is `listening`. It must not edit."""

    def on_insert(self, op: ir.Operation) -> None:
        """An op was created. A clone tells of each op in it, outer ones first."""

    def on_modify(self, op: ir.Operation) -> None:
        """An op's operands, attributes, result types, blocks or block arguments changed."""

    def before_leave(self, op: ir.Operation, parent: ir.Operation) -> None:
        """An op is about to be erased or moved."""

    def on_move(self, op: ir.Operation) -> None:
        """An op was moved, with all that is in it."""

    def before_replace(self, op: ir.Operation, values: Sequence[Value]) -> None:
        """`replace` is about to redirect the uses of an op."""

    def on_use_dropped(self, value: Value) -> None:
        """An op that stays no longer uses a value."""

    def before_erase(self, ops: list[ir.Operation]) -> None:
        """These are about to be erased; they include all ops inside them."""

    def on_symbol_lost(self) -> None:
        """A symbol is erased, renamed or moved."""


AnyListener = TypeVar("AnyListener", bound=Listener)


@contextmanager
def listening(context: ir.Context, listener: AnyListener) -> Iterator[AnyListener]:
    assert isinstance(context, Context)
    try:
        context.listeners.append(listener)
        yield listener
    finally:
        context.listeners = [other for other in context.listeners if other is not listener]


def to_tell(op: ir.Operation) -> list[Listener]:
    """Those to tell of an edit. It is counted, so that cached analyses are dropped."""
    context = context_of(op)
    context.edit_count += 1
    return context.listeners


def note_inserted(op: ir.Operation) -> None:
    for listener in to_tell(op):
        listener.on_insert(op)


def note_modified(op: ir.Operation) -> None:
    for listener in to_tell(op):
        listener.on_modify(op)


def note_use_dropped(user: ir.Operation, value: Value) -> None:
    for listener in to_tell(user):
        listener.on_use_dropped(value)


def note_moved(op: ir.Operation) -> None:
    for listener in to_tell(op):
        listener.on_move(op)
    if "sym_name" in op.attributes:
        note_new_symbol(op)


def note_new_symbol(op: ir.Operation) -> None:
    """An op with a name was inserted, moved or renamed."""
    new_symbols(op.context).append(op)


def new_symbols(context: ir.Context) -> list[ir.Operation]:
    """All that `note_new_symbol` was told. A symbol table catches up by reading on."""
    log: list[ir.Operation] = caches(context).setdefault("new symbols", [])
    return log


class Changes(Listener):
    """A record of edits, so that only they need verifying. True if anything changed at all."""

    def __init__(self) -> None:
        self.symbols_erased = False
        """Whether a symbol was erased, renamed or moved, so that a reference may dangle."""
        self._rewritten: dict[ir.Operation, bool] = {}
        """With whether each is new."""
        self._moved: dict[ir.Operation, None] = {}
        self._left: dict[ir.Operation, None] = {}
        self._last_left: ir.Operation | None = None
        self._erased = False

    @property
    def rewritten(self) -> list[ir.Operation]:
        """Live ops that were created or modified."""
        return list(self._rewritten)

    @property
    def modified(self) -> list[ir.Operation]:
        """Those of them that were there before."""
        return [op for op, is_new in self._rewritten.items() if not is_new]

    @property
    def moved(self) -> list[ir.Operation]:
        """Live ops that were only moved. The ops inside them are not listed."""
        if not self._rewritten:
            return list(self._moved)
        return [op for op in self._moved if op not in self._rewritten]

    @property
    def left(self) -> list[ir.Operation]:
        """Live ops that an op was erased from or moved out of."""
        return list(self._left)

    def __bool__(self) -> bool:
        return bool(self._rewritten or self._moved or self._erased)

    def on_modify(self, op: ir.Operation) -> None:
        self._rewritten.setdefault(op, False)

    def on_insert(self, op: ir.Operation) -> None:
        self._rewritten[op] = True

    def before_leave(self, op: ir.Operation, parent: ir.Operation) -> None:
        if self._last_left is None or parent != self._last_left:
            self._left[parent], self._last_left = None, parent
        if ir.InsertionPoint.after(op).ref_operation is None:
            self.on_modify(parent)  # Its block loses the terminator.

    def on_move(self, op: ir.Operation) -> None:
        self._moved[op] = None

    def before_erase(self, ops: list[ir.Operation]) -> None:
        self._erased = True
        for op in ops:
            self._rewritten.pop(op, None)
            self._moved.pop(op, None)
            self._left.pop(op, None)

    def on_symbol_lost(self) -> None:
        self.symbols_erased = True


@contextmanager
def recording(context: ir.Context) -> Iterator[Changes]:
    """Collect the edits made in a context. Recordings may nest."""
    with listening(context, Changes()) as changes:
        yield changes
