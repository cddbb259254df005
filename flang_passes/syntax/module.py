"""A module, with what its text said beyond the IR."""

from __future__ import annotations

import io
from collections.abc import Callable

from mlir import ir

from flang_passes.ir.bindings import NativeError
from flang_passes.ir.context import Context, caches, context_of
from flang_passes.ir.errors import Error, from_native
from flang_passes.syntax import resources
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.resources import Resource
from flang_passes.verifier.run import in_allocation_scope, verify


class Module:
    """A `builtin.module` in a context of its own. Any handle into it keeps all of it alive."""

    def __init__(self, operation: ir.Operation, *, allow_unregistered_dialect: bool = False):
        self.allow_unregistered_dialect = allow_unregistered_dialect
        self.operation = operation
        self.changes: frozenset[str] = frozenset()
        """The names of the changes to LLVM 22's syntax that the text used."""
        self.resources: tuple[Resource, ...] = ()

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

    def lines(
        self,
        options: PrintOptions = PrintOptions(),  # noqa: B008
        *,
        verified: bool = False,
        part: ir.Operation | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> list[str]:
        """The whole file, or only the op `part`. As in MLIR, invalid IR comes in generic form."""
        lines = print_lines(
            self.operation if part is None else part,
            options,
            changes_read=self.changes,
            verified=verified or options.generic or self._is_valid(),
            progress=progress,
        )
        if part is None and not options.local_scope:
            resources.append(lines, self.resources)
        return lines

    def _is_valid(self) -> bool:
        try:
            verify(self)
        except Error:
            return False
        return True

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
        return "".join(self.lines())
