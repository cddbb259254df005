"""The ops that the greedy driver has yet to look at, in MLIR's order."""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from flang_passes.ir.bindings import address
from flang_passes.ir.listeners import Listener


class Worklist(Listener):
    """A stack that has no op twice. An edit adds the ops that it concerns."""

    def __init__(self, scope: ir.Operation | None) -> None:
        self.ops: dict[int, ir.Operation] = {}
        """By address. The last one is next."""
        self.allowed: set[int] | None = None
        """Under a strict configuration, the only ops that may be added."""
        self.allows_new_ops = True
        self.inserted: list[ir.Operation] = []
        self._scope = 0 if scope is None else address(scope)

    def add(self, op: ir.Operation) -> None:
        """Add an op and then those around it, if they are inside the scope."""
        chain: dict[int, ir.Operation] = {}
        outer: ir.Operation | None = op
        while outer is not None and (key := address(outer)) != self._scope:
            if self.allowed is None or key in self.allowed:
                chain[key] = outer
            outer = outer.parent
        if outer is not None or not self._scope:
            self.ops.update(chain)

    def remove(self, ops: Iterable[ir.Operation]) -> None:
        for op in ops:
            self.ops.pop(address(op), None)

    on_modify = add

    def on_insert(self, op: ir.Operation) -> None:
        self.inserted.append(op)
        self.on_move(op)

    def on_move(self, op: ir.Operation) -> None:
        if self.allowed is not None and self.allows_new_ops:
            self.allowed.add(address(op))
        self.add(op)

    def before_erase(self, ops: list[ir.Operation]) -> None:
        """Add each op that is left with at most one user: it may be dead, or simpler to rewrite."""
        gone: set[int] = set()
        for op in reversed(ops):
            gone.add(address(op))
            for value in op.operands:
                if isinstance(owner := value.owner, ir.Block):
                    continue
                others = set()
                for use in value.uses:
                    if (user := address(use.owner.operation)) not in gone:
                        others.add(user)
                        if len(others) > 1:
                            break
                else:
                    self.add(owner.operation)
        self.remove(ops)
