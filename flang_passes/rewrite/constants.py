"""MLIR's `OperationFolder`: one of each constant, at the start of the region that may share it."""

from __future__ import annotations

from collections.abc import Hashable

from mlir import ir

from flang_passes.dialects.ods.spec import any_op_spec
from flang_passes.dialects.ods.traits import is_isolated
from flang_passes.ir import editing
from flang_passes.ir.traversal import first_op, next_op, parent_of


class _Scope:
    """The entry block of a region that is isolated from above, and the constants that it has."""

    def __init__(self, entry: ir.Block) -> None:
        self.entry = entry
        self.kept: dict[Hashable, ir.Operation] = {}
        self.after_constants = first_op(entry)


class ConstantPool:
    """Keeps one of each constant. `add` must be given them in the order of the text."""

    def __init__(self, context: ir.Context, *, keep_locations: bool = False) -> None:
        self._keeps_locations = keep_locations
        self._scopes: dict[ir.Block, _Scope] = {}
        self._duplicates: list[ir.Operation] = []
        self._nowhere = ir.Location.unknown(context)

    def add(self, op: ir.Operation) -> bool:
        """False if an equal constant took over its uses.

        Those at the start of the scope stay there, and each other one goes in front of them all.
        A constant that is shared, or leaves its block, no longer has one place in the source.
        """
        scope = self._scopes.get(block := op.block) or self._scope_of(op)
        in_place = op == scope.after_constants
        if in_place:
            scope.after_constants = next_op(op)
        kept = scope.kept.setdefault(_identity(op), op)
        if kept is not op:
            editing.replace_uses(op.result, kept.result)
            self._forget_location(kept)
            self._duplicates.append(op)
            return False
        if not in_place:
            if block != scope.entry:
                self._forget_location(op)
            editing.move_to(op, ir.InsertionPoint.at_block_begin(scope.entry))
        return True

    def erase_duplicates(self) -> None:
        editing.erase(*self._duplicates)

    def _forget_location(self, op: ir.Operation) -> None:
        if not self._keeps_locations:
            op.location = self._nowhere

    def _scope_of(self, op: ir.Operation) -> _Scope:
        block, parent = op.block, op.parent
        assert parent is not None
        if (scope := self._scopes.get(block)) is None:
            is_unknown = any_op_spec(parent.name) is None
            if is_isolated(parent) or is_unknown or parent_of(parent) is None:
                entry = block.region.blocks[0]
                scope = self._scopes.setdefault(entry, _Scope(entry))
            else:
                scope = self._scope_of(parent)
            self._scopes[block] = scope
        return scope


def _identity(op: ir.Operation) -> Hashable:
    name = op.name
    try:
        if name == "arith.constant":
            return op.attributes["value"]
        return name, op.result.type, *op.attributes.items()
    except TypeError:  # The bindings cannot hand over dense complex numbers.
        return op
