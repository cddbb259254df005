"""Which ops are known neither to be dead nor to fold, so that each pass need not ask again."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mlir import ir

from flang_passes.dialects.folds import is_seen_through
from flang_passes.ir import Value
from flang_passes.ir.bindings import address
from flang_passes.ir.context import Context
from flang_passes.ir.listeners import Listener, listening


class Settled(Listener):
    """The driver adds ops. An edit takes out those whose answer it may change."""

    def __init__(self) -> None:
        self.ops: set[int] = set()
        """By address, for a listener that outlasts a pass must hold no handle."""
        self._functions: dict[int, list[int]] = {}
        """Those that the driver left at its fixed point, each with the ops that it had then."""

    def note_fixed_point(self, root: ir.Operation, ops: Iterable[int]) -> None:
        if root.name == "func.func":
            self.ops.add(address(root))
            self._functions[address(root)] = [address(root), *ops]

    def is_at_fixed_point(self, root: ir.Operation) -> bool:
        ops = self._functions.get(address(root))
        return ops is not None and self.ops.issuperset(ops)

    def reopen(self, root: ir.Operation) -> None:
        """The driver is about to add ops again, after which they no longer show past edits."""
        if root.name == "func.func":
            self._functions.pop(address(root), None)
        else:
            self._functions.clear()

    def on_insert(self, op: ir.Operation) -> None:
        if (parent := op.parent) is not None:
            self.ops.discard(address(parent))

    on_move = on_insert

    def on_modify(self, op: ir.Operation) -> None:
        self.ops.discard(address(op))
        if is_seen_through(op.name):
            for result in op.results:
                self.ops.difference_update(address(use.owner.operation) for use in result.uses)

    def on_use_dropped(self, value: Value) -> None:
        if not isinstance(owner := value.owner, ir.Block):
            self.ops.discard(address(owner.operation))

    def before_leave(self, op: ir.Operation, parent: ir.Operation) -> None:
        """The ops around it may be left without an effect."""
        outer: ir.Operation | None = parent
        while outer is not None:
            self.ops.discard(address(outer))
            outer = outer.parent

    def before_erase(self, ops: list[ir.Operation]) -> None:
        for op in ops:
            for value in op.operands:
                self.on_use_dropped(value)


@contextmanager
def settled_ops(context: Context) -> Iterator[Settled]:
    """What is known lasts as long as the index does: while all edits go through the helpers."""
    if context.index is None:
        with listening(context, Settled()) as settled:
            yield settled
        return
    index, settled = context.plain_data.get("settled", (lambda: None, None))
    if index() is not context.index:
        others = [listener for listener in context.listeners if listener is not settled]
        context.listeners = [*others, settled := Settled()]
        context.plain_data["settled"] = weakref.ref(context.index), settled
    yield settled
