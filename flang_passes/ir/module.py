"""A module, with what was learnt from its text."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mlir import ir

from flang_passes.ir import bindings
from flang_passes.ir.bindings import NativeError
from flang_passes.ir.context import Context, caches, context_of
from flang_passes.ir.errors import from_native


class Module:
    """A `builtin.module` in a context of its own. Any handle into it keeps all of it alive."""

    def __init__(
        self,
        operation: ir.Operation,
        main_spelling: bool = False,
        allow_unregistered_dialect: bool = False,
        *,
        changes: frozenset[str] = frozenset(),
    ) -> None:
        self.changes = changes
        """The names of the changes to LLVM 22's syntax that the text used."""
        self.resources: tuple[Any, ...] = ()
        """The external resources of the text."""
        if main_spelling:
            self.main_spelling = True
        self.allow_unregistered_dialect = allow_unregistered_dialect
        self.operation = operation

    @property
    def main_spelling(self) -> bool:
        """Whether the text used a spelling that LLVM 22 does not read."""
        return bool(self.changes)

    @main_spelling.setter
    def main_spelling(self, is_used: bool) -> None:
        self.changes = self.changes | {"main"} if is_used else frozenset()

    @property
    def operation(self) -> ir.Operation:
        """The `builtin.module`."""
        return self._operation

    @operation.setter
    def operation(self, root: ir.Operation) -> None:
        context = context_of(root)
        context.adopt(root)
        context.allows_unknown_dialects = self.allow_unregistered_dialect
        self._operation, self._caches = root, caches(context)

    def copy(self) -> Module:
        """The same IR in a new context, with its locations. The module must be valid."""
        # Bytecode keeps every bit of a constant, and the order of each value's uses.
        data = io.BytesIO()
        with in_allocation_scope(self.operation) as scope:
            scope.write_bytecode(data)
        try:
            read = ir.Module.parse(data.getvalue(), Context())
        except NativeError as error:
            raise from_native(error) from None
        root = read.operation
        for _ in "the function", "the table", "the module":
            root = root.regions[0].blocks[0].operations[0].operation
        twin = object.__new__(Module)
        vars(twin).update(vars(self))
        twin.operation = root.detach_from_parent().operation
        return twin

    def __copy__(self) -> Module:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Module:
        return self.copy()

    def __str__(self) -> str:
        from flang_passes.pass_manager.api import to_text

        return to_text(self)


@contextmanager
def in_allocation_scope(root: ir.Operation) -> Iterator[ir.Operation]:
    """Put a module into a function for a while, so that MLIR's verifier accepts it.

    `memref.alloca` wants an allocation scope around it, and MLIR cannot see that a recipe is one.
    """
    context, location = context_of(root), root.location
    context.adopt(root)
    attributes: dict[str, ir.Attribute] = {
        "sym_name": ir.StringAttr.get("scope", context),
        "function_type": ir.TypeAttr.get(ir.FunctionType.get([], [], context), context),
    }
    scope = ir.Operation.create(
        "func.func", attributes=attributes, regions=1, loc=location, ip=False
    ).operation
    body = scope.regions[0].blocks.append()
    # A module with a name is a symbol, and so needs a table around it.
    table = ir.Operation.create("builtin.module", regions=1, loc=location, ip=False).operation
    body.append(table)
    body.append(ir.Operation.create("func.return", loc=location, ip=False))
    place = bindings.block_address(table.regions[0].blocks.append())
    try:
        bindings.append_root(place, bindings.address(root))
        yield scope
    finally:
        if root.parent is not None:
            bindings.remove_from_block(root)
