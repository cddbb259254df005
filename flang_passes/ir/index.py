"""The ops of a module by name, so that a pass with nothing to do costs nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from mlir import ir

from flang_passes.ir import bindings
from flang_passes.ir.changes import Listener, listening
from flang_passes.ir.context import context_of


class NameIndex(Listener):
    """Built by one walk, when first asked. Edits only mark the names whose order they upset."""

    def __init__(self, root: ir.Operation) -> None:
        self.root = root
        self._ops: list[ir.Operation] = []
        self._positions: dict[str, list[int]] = {}
        self._new_names: set[str] = set()
        """The names of the ops that were inserted or moved since the walk."""
        self._in_order = False

    def may_have(self, names: Collection[str]) -> bool:
        """False if no op of the module has one of these names."""
        if not self._ops:
            self._build()
        return any(name in self._positions or name in self._new_names for name in names)

    def ops_named(self, names: Collection[str]) -> list[ir.Operation]:
        """In the order of the text."""
        if not self._in_order or not self._new_names.isdisjoint(names):
            self._build()
        positions = sorted(at for name in names for at in self._positions.get(name, ()))
        erased, address = context_of(self.root).erased, bindings.address
        return [op for at in positions if address(op := self._ops[at]) not in erased]

    def _build(self) -> None:
        ops: list[ir.Operation] = []
        positions: defaultdict[str, list[int]] = defaultdict(list)

        def visitor() -> bindings.Visitor:
            advance = bindings.ADVANCE
            while True:
                op = yield advance
                positions[op.name].append(len(ops))
                ops.append(op)

        bindings.run_visitor(self.root, visitor())
        self._ops, self._positions, self._new_names, self._in_order = ops, positions, set(), True

    def on_insert(self, op: ir.Operation) -> None:
        self._new_names.add(op.name)

    def on_move(self, op: ir.Operation) -> None:
        self._new_names.add(op.name)
        if len(op.regions):
            self._in_order = False


@contextmanager
def indexed(root: ir.Operation) -> Iterator[None]:
    """Let `find` use an index. Meanwhile every edit must go through the editing helpers."""
    context = context_of(root)
    outer = context.index
    try:
        with listening(context, NameIndex(root)) as context.index:
            yield
    finally:
        context.index = outer
