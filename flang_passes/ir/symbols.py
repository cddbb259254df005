"""From a reference to the op that it names."""

from __future__ import annotations

import re

from mlir import ir

from flang_passes.ir.editing import is_erased
from flang_passes.ir.lexer import STRING, unquote
from flang_passes.ir.traversal import enclosing, ops_in

SYMBOL_TABLES = ("builtin.module", "gpu.module")
_NAME = re.compile(rf"@({STRING.pattern}|[^:]+)")


def string_value(attribute: ir.Attribute | None) -> str | None:
    """The text of a string attribute, whatever its bytes. None for anything else."""
    if not isinstance(attribute, ir.StringAttr):
        return None
    return attribute.value_bytes.decode(errors="surrogateescape")


def string_attribute(op: ir.Operation, name: str) -> str | None:
    return string_value(op.attributes.get(name))


def symbol_name(op: ir.Operation) -> str | None:
    return string_attribute(op, "sym_name")


def symbol_path(reference: ir.Attribute) -> list[str]:
    """The names in `@outer::@inner`."""
    # From the text, because the bindings cannot give a name that is not UTF-8.
    names = _NAME.findall(str(ir.SymbolRefAttr(reference)))
    return [unquote(name) if name[0] == '"' else name for name in names]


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

    def lookup(
        self, user: ir.Operation, reference: ir.Attribute | str | tuple[str, ...]
    ) -> ir.Operation | None:
        """What a reference, a name or a path of names means in the table nearest to an op."""
        found = nearest_table(user)
        path = symbol_path(reference) if isinstance(reference, ir.Attribute) else reference
        for name in [path] if isinstance(path, str) else path:
            if found is None or found.name not in SYMBOL_TABLES:
                return None
            found = self.defined_in(found).get(name)
        return None if found is None or is_erased(found) else found
