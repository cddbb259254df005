"""From a reference to the op that it names."""

from __future__ import annotations

from mlir import ir

from flang_passes.ir.editing import is_erased
from flang_passes.ir.traversal import enclosing, ops_in

SYMBOL_TABLES = ("builtin.module", "gpu.module")


def symbol_name(op: ir.Operation) -> str | None:
    name = op.attributes.get("sym_name")
    return _text(name) if isinstance(name, ir.StringAttr) else None


def _text(string: ir.StringAttr) -> str:
    return string.value_bytes.decode(errors="surrogateescape")


def symbol_path(reference: ir.Attribute) -> list[str]:
    """The names in `@outer::@inner`."""
    return ir.SymbolRefAttr(reference).value


def nearest_table(op: ir.Operation) -> ir.Operation | None:
    """The op itself if it is a symbol table, or else the nearest one around it."""
    return op if op.name in SYMBOL_TABLES else enclosing(op, *SYMBOL_TABLES)


class Symbols:
    """Reads each table once, so it does not see symbols that are added or renamed later."""

    def __init__(self) -> None:
        self._tables: dict[ir.Operation, dict[str, ir.Operation]] = {}

    def defined_in(self, table: ir.Operation) -> dict[str, ir.Operation]:
        """The symbols of a table. Of two with one name, the first counts."""
        if (symbols := self._tables.get(table)) is None:
            symbols = self._tables[table] = {}
            for block in table.regions[0]:
                for op in ops_in(block):
                    if (name := symbol_name(op)) is not None:
                        symbols.setdefault(name, op)
        return symbols

    def lookup(self, user: ir.Operation, reference: ir.Attribute | str) -> ir.Operation | None:
        """What a name or a reference means in the table nearest to an op. None if nothing."""
        found = nearest_table(user)
        for name in [reference] if isinstance(reference, str) else symbol_path(reference):
            if found is None or found.name not in SYMBOL_TABLES:
                return None
            found = self.defined_in(found).get(name)
        return None if found is None or is_erased(found) else found
