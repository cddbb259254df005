"""What an op calls or refers to, and the call graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from mlir import ir

from flang_passes.analysis.cache import cached_analysis, symbols
from flang_passes.dialects.ods.attribute_values import attribute_at, get_attribute, to_value
from flang_passes.dialects.ods.attributes import Attribute
from flang_passes.dialects.ods.interfaces import INTERFACES
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.symbols import Symbol
from flang_passes.ir.traversal import enclosing, find

# The attribute that names the callee. A call without it is indirect.
_CALLEES = {
    "fir.call": "callee",
    "func.call": "callee",
    "llvm.call": "callee",
    "llvm.invoke": "callee",
    "cuf.kernel_launch": "callee",
    "gpu.launch_func": "kernel",
}


def callee(op: AnyOp) -> Symbol | None:
    """The function that an op calls or launches. None if it is indirect, or no call."""
    name = _CALLEES.get(live(op).name)
    found: Symbol | None = None if name is None else get_attribute(op, name)
    return found


def symbol_references(op: AnyOp) -> list[Symbol]:
    """The symbols that an op's own attributes refer to, at any depth, in their order."""
    holders = (ir.SymbolRefAttr, ir.FlatSymbolRefAttr, ir.ArrayAttr, ir.DictAttr, ir.OpaqueAttr)
    attributes = live(op).attributes
    every = (attribute_at(attributes, name) for name in attributes)
    natives = (native for native in every if isinstance(native, holders))
    return list(_symbols_in(map(to_value, natives)))


def _symbols_in(values: Iterable[Any]) -> Iterator[Symbol]:
    for value in values:
        if isinstance(value, Symbol):
            yield value
        elif isinstance(value, Attribute):
            yield from _symbols_in(value.parameters.values())
        elif isinstance(value, list | dict):
            yield from _symbols_in(value.values() if isinstance(value, dict) else value)


class CallGraph:
    """The direct calls and launches inside an op."""

    def __init__(self, root: ir.Operation) -> None:
        self._callees: dict[ir.Operation, dict[ir.Operation, None]] = {}
        self._calls: dict[ir.Operation, list[ir.Operation]] = {}
        tables = symbols(root)
        for call in find(root, *_CALLEES):
            if (name := callee(call)) is None or (target := tables.lookup(call, name)) is None:
                continue
            self._calls.setdefault(target, []).append(call)
            if (caller := enclosing(call, *INTERFACES["func.AnyFunction"])) is not None:
                self._callees.setdefault(caller, {})[target] = None

    def callees(self, function: AnyOp) -> list[ir.Operation]:
        """The functions that it calls, each once, in the order of the text."""
        return list(self._callees.get(live(function), ()))

    def calls_of(self, function: AnyOp) -> list[ir.Operation]:
        """The ops that call it."""
        return list(self._calls.get(live(function), ()))

    def reachable(self, *functions: AnyOp) -> list[ir.Operation]:
        """These functions and all that they lead to, breadth first."""
        found = list(dict.fromkeys(map(live, functions)))
        seen = set(found)
        for function in found:
            new = [other for other in self._callees.get(function, ()) if other not in seen]
            seen.update(new)
            found += new
        return found


call_graph = cached_analysis(CallGraph)
