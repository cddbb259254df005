"""From a reference to the op that it names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple, overload

from mlir import ir

from flang_passes.ir.context import Caches, caches
from flang_passes.ir.handles import AnyOp, AnyView, View, is_erased, live
from flang_passes.ir.listeners import new_symbols
from flang_passes.ir.strings import STRING, bare_or_quoted, unquote
from flang_passes.ir.traversal import enclosing, ops_in

SYMBOL_TABLES = ("builtin.module", "gpu.module")
_NAME = re.compile(rf"@({STRING.pattern}|[^:]+)")


def string_value(attribute: ir.Attribute | None) -> str | None:
    """The text of a string attribute, whatever its bytes. None for anything else."""
    if not isinstance(attribute, ir.StringAttr):
        return None
    return attribute.value_bytes.decode(errors="surrogateescape")


def string_attribute(op: AnyOp, name: str) -> str | None:
    return string_value(live(op).attributes.get(name))


def symbol_name(op: AnyOp) -> str | None:
    return string_attribute(op, "sym_name")


def symbol_path(reference: ir.Attribute) -> list[str]:
    """The names in `@outer::@inner`."""
    # From the text, because the bindings cannot give a name that is not UTF-8.
    names = _NAME.findall(str(ir.SymbolRefAttr(reference)))
    return [unquote(name) if name[0] == '"' else name for name in names]


def nearest_table(op: AnyOp) -> ir.Operation | None:
    """The op itself if it is a symbol table, or else the nearest one around it."""
    op = live(op)
    return op if op.name in SYMBOL_TABLES else enclosing(op, *SYMBOL_TABLES)


class Symbol(NamedTuple):
    """A reference such as `@outer::@inner`."""

    path: tuple[str, ...]

    @property
    def name(self) -> str:
        """The last name of the path."""
        return self.path[-1]

    def __eq__(self, other: object) -> bool:
        """A flat reference is equal to its name too."""
        if isinstance(other, Symbol):
            return self.path == other.path
        return self.path == (other,)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.path[-1])

    def __str__(self) -> str:
        return "::".join(f"@{bare_or_quoted(name)}" for name in self.path)


Reference = ir.Attribute | Symbol | str | tuple[str, ...]


class Symbols:
    """Reads each symbol table once, and then follows what the editing helpers do to it."""

    def __init__(self) -> None:
        self._tables: dict[ir.Operation, dict[str, ir.Operation]] = {}
        self._caches: dict[ir.Context, Caches] = {}
        self._news_read: dict[ir.Operation, int] = {}

    def _names(self, table: ir.Operation) -> dict[str, ir.Operation]:
        """An entry may be of an op that has since been erased, moved or renamed."""
        context = table.context
        if (symbols := self._tables.get(table)) is None:
            self._caches[context] = caches(context)  # The news are in there.
            symbols = self._tables[table] = {}
            candidates = [op for block in table.regions[0] for op in ops_in(block)]
            self._news_read[table] = len(new_symbols(context))
        else:
            news = new_symbols(context)
            if (read := self._news_read[table]) == len(news):
                return symbols
            candidates = [op for op in news[read:] if not is_erased(op) and op.parent == table]
            self._news_read[table] = len(news)
        for op in candidates:
            name = string_value(op.attributes.get("sym_name"))
            if name is not None and not _is_named(symbols.get(name), name, table):
                symbols[name] = op
        return symbols

    @overload
    def lookup(self, user: AnyOp, reference: Reference) -> ir.Operation | None: ...
    @overload
    def lookup(self, user: AnyOp, reference: Reference, kind: type[AnyView]) -> AnyView | None: ...
    def lookup(self, user: AnyOp, reference: Reference, kind: type[View] | None = None) -> Any:
        """What a reference, a name or a path of names means in the table nearest to an op."""
        found = nearest_table(user)
        for name in _path(reference):
            if (table := found) is None or table.name not in SYMBOL_TABLES:
                return None
            if not _is_named(found := self._names(table).get(name), name, table):
                return None
        return found if kind is None else kind.of(found)

    def unique_name(self, user: AnyOp, name: str) -> str:
        """The name, or if it is taken the first of `name_0`, `name_1`, ... that is not."""
        candidates = chain([name], (f"{name}_{number}" for number in count()))
        return next(free for free in candidates if self.lookup(user, free) is None)


def _path(reference: Reference) -> Sequence[str]:
    if isinstance(reference, ir.Attribute):
        return symbol_path(reference)
    if isinstance(reference, Symbol):
        return reference.path
    return [reference] if isinstance(reference, str) else reference


def _is_named(op: ir.Operation | None, name: str, table: ir.Operation) -> bool:
    """Whether a table still has this op under this name. An erased op has another parent."""
    if op is None or op.parent != table:
        return False
    return string_value(op.attributes.get("sym_name")) == name
