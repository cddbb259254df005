"""An op as a hand-written check sees it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NoReturn

from mlir import ir

from flang_passes.dialects.ods.attribute_values import attribute_at as attribute_at
from flang_passes.dialects.ods.attribute_values import own_attribute
from flang_passes.dialects.ods.ops import operand_ranges, spec_of
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.types import Type, Wrapper
from flang_passes.ir import Value
from flang_passes.ir.errors import Diagnostic, Error, InvalidOperation, position_of
from flang_passes.ir.symbols import Reference, Symbols
from flang_passes.ir.traversal import defining_op, last_op, parent_of

_LONGEST_SHOWN = 120


def shown(thing: Type | ir.Type | ir.Attribute) -> str:
    """A type or an attribute for a message. A derived type can fill pages."""
    text = str(thing)
    return f"'{text}'" if len(text) <= _LONGEST_SHOWN else f"'{text[:_LONGEST_SHOWN]}...'"


def blocks_of(region: ir.Region) -> list[ir.Block]:
    # Ending an iteration costs the bindings more than all else that a small region needs.
    blocks = region.blocks
    count = len(blocks)
    return [] if count == 0 else [blocks[0]] if count == 1 else list(blocks)


def refusal(
    op: ir.Operation, message: str, *notes: tuple[str, ir.Operation], prefix: bool = True
) -> Error:
    """An `InvalidOperation` with notes, each at an op."""
    error = InvalidOperation(op, message, prefix=prefix)
    remarks = tuple(Diagnostic("note", text, position_of(at.location)) for text, at in notes)
    error.diagnostic = replace(error.diagnostic, notes=(*error.diagnostic.notes, *remarks))
    return error


def items_of(array: ir.ArrayAttr) -> list[ir.Attribute | None]:
    return [attribute_at(array, index) for index in range(len(array))]


def types_of(values: Any) -> list[Type]:
    """The types of a list of operands, results or block arguments."""
    return [type_of(value) for value in values]


def element_behind(address: Value) -> Type | None:
    """What a pointer-like value points to, if its type says."""
    if isinstance(native := address.type, ir.MemRefType | ir.UnrankedMemRefType):
        return type_of(native.element_type)
    return found.element if isinstance(found := type_of(native), Wrapper) else None


class Subject:
    """An op of Flang's that obeys the rules of its table."""

    __slots__ = ("attributes", "name", "operands", "operation", "ranges", "spec", "symbols")

    def __init__(self, operation: ir.Operation, symbols: Symbols) -> None:
        self.operation = operation
        self.symbols = symbols
        self.spec = spec_of(operation)
        self.name = self.spec.name
        self.operands = operation.operands
        self.attributes = operation.attributes
        self.ranges = operand_ranges(operation)

    def other(self, operation: ir.Operation) -> Subject:
        return Subject(operation, self.symbols)

    def fail(self, message: str, *, prefix: bool = True) -> NoReturn:
        raise InvalidOperation(self.operation, message, prefix=prefix)

    def require(self, condition: object, message: str, *, prefix: bool = True) -> None:
        if not condition:
            self.fail(message, prefix=prefix)

    def refuse(self, condition: object, message: str, *, prefix: bool = True) -> None:
        if condition:
            self.fail(message, prefix=prefix)

    def count(self, group: str) -> int:
        return len(self.ranges[group])

    def values(self, group: str) -> list[Value]:
        return [self.operands[index] for index in self.ranges[group]]

    def value(self, group: str) -> Value:
        return self.operands[self.ranges[group][0]]

    def types(self, group: str) -> list[Type]:
        return types_of(self.values(group))

    def type(self, group: str) -> Type:
        return type_of(self.value(group))

    def optional_type(self, group: str) -> Type | None:
        return self.type(group) if self.ranges[group] else None

    def producer(self, group: str, *names: str) -> Subject | None:
        """The op that gives a group's operand, if there is one and it has one of these names."""
        found = defining_op(self.value(group), *names) if self.ranges[group] else None
        return None if found is None else self.other(found)

    @property
    def results(self) -> list[Type]:
        return [type_of(native) for native in self.operation.results.types]

    @property
    def result(self) -> Type:
        return self.results[0]

    @property
    def parent_name(self) -> str | None:
        return None if (parent := parent_of(self.operation)) is None else parent.name

    def has(self, name: str) -> bool:
        return name in self.attributes

    def native(self, name: str) -> ir.Attribute | None:
        """An attribute that the table does not list, and so may be of any kind."""
        return attribute_at(self.attributes, name)

    def get(self, name: str) -> Any:
        """An attribute of the table's as a Python value; its default or None if it is absent."""
        return own_attribute(self.operation, self.spec, name)

    def listed(self, name: str) -> list[Any]:
        """An array attribute, empty if it is absent."""
        return self.get(name) or []

    def flags(self, name: str) -> set[str]:
        """The words of a set of bits."""
        words = self.get(name)
        return set(words if isinstance(words, tuple) else ()) - {"none"}

    def symbol(self, reference: Reference, *names: str) -> ir.Operation | None:
        """The op that a reference leads to, if it has one of these names."""
        found = self.symbols.lookup(self.operation, reference)
        return found if found is not None and found.name in names else None

    def blocks(self, region: str | int = 0) -> list[ir.Block]:
        index = region if isinstance(region, int) else list(self.spec.regions).index(region)
        return blocks_of(self.operation.regions[index])

    def arguments(self, region: str | int = 0) -> list[Type]:
        """The types of a region's arguments. An empty region has none."""
        blocks = self.blocks(region)
        return [type_of(native) for native in blocks[0].arguments.types] if blocks else []

    def ends(self, region: str | int = 0) -> list[ir.Operation]:
        """The last op of each block of a region."""
        return [op for block in self.blocks(region) if (op := last_op(block)) is not None]
