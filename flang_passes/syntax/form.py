"""One op taken apart: what the custom form is read into and printed from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from flang_passes.dialects.ods.attributes import enum_attribute
from flang_passes.dialects.ods.spec import Field, OpSpec, attribute_spec
from flang_passes.dialects.types import Type

T = TypeVar("T")

UNIT = "unit"


class Argument(NamedTuple):
    """A block argument."""

    name: str
    type: Type
    location: str = ""
    """Its ` loc(...)`, if it has one."""


class Body(NamedTuple):
    """A region that is being printed."""

    position: int
    has_block: bool = False
    arguments: Sequence[Argument] = ()
    last: str = ""
    """The name of the last op, if that is one of Flang's and has no regions."""
    last_is_bare: bool = False

    def __bool__(self) -> bool:
        return self.has_block

    def ends_with(self, name: str, *, bare: bool = False) -> bool:
        """Whether the last op has this name and, if `bare`, no operands or attributes."""
        return self.last == name and (self.last_is_bare or not bare)


class Form:
    """Values are their names, and attributes their text in the generic form."""

    def __init__(self, spec: OpSpec) -> None:
        self.spec = spec
        self.operands: defaultdict[str, list[str]] = defaultdict(list)
        self.types: defaultdict[str, list[Type]] = defaultdict(list)
        """Of each operand group and each result group."""
        self.attributes: dict[str, str] = {}
        self.successors: list[str] = []
        self.regions: dict[str, Body] = {}
        """Only when printing."""

    def add(self, group: str, value: str, type: Type) -> None:
        self.operands[group].append(value)
        self.types[group].append(type)

    def set_operands(
        self, sizes: Mapping[str, int], values: Sequence[str], types: Sequence[Type]
    ) -> None:
        """Fill operand groups of these sizes from the list of all operands."""
        _share_out(values, sizes, self.operands)
        _share_out(types, sizes, self.types)

    def set_types(self, sizes: Mapping[str, int], types: Sequence[Type]) -> None:
        """Give operand or result groups of these sizes their types, from one list."""
        _share_out(types, sizes, self.types)

    def typed(self, group: str) -> list[tuple[str, Type]]:
        return list(zip(self.operands[group], self.types[group], strict=True))

    def typed_text(self, group: str) -> str:
        """`%a, %b : A, B`"""
        return f"{', '.join(self.operands[group])} : {', '.join(map(str, self.types[group]))}"

    def all_operands(self) -> list[str]:
        return [value for group in self.spec.operands for value in self.operands[group]]

    def operand_types(self) -> list[Type]:
        return [type for group in self.spec.operands for type in self.types[group]]

    def result_types(self) -> list[Type]:
        return [type for group in self.spec.results for type in self.types[group]]

    def has(self, name: str) -> bool:
        """Whether a group or a region is not empty, or an attribute is there and not default."""
        if field := self.spec.attributes.get(name):
            return self.attributes.get(name) not in (None, default_text(field))
        return bool(self.operands.get(name) or self.types.get(name) or self.regions.get(name))


def _share_out(items: Sequence[T], sizes: Mapping[str, int], groups: dict[str, list[T]]) -> None:
    start, items = 0, list(items)
    for group, size in sizes.items():
        groups[group] = items[start : start + size]
        start += size


@cache
def default_text(field: Field) -> str | None:
    """The default of an op's attribute, as MLIR prints it."""
    if field.default is None or field.kind == "bool":
        return field.default
    if field.kind[0] != "#":
        return f"{field.default} : {field.kind}"
    if attribute_spec(field.kind[1:]):
        return str(enum_attribute(field.kind[1:], field.default))
    return f"{field.kind}<{field.default}>"


def dense_array(element: str, items: list[int] | list[bool]) -> str:
    texts = ", ".join([str(item).lower() for item in items])
    return f"array<{element}: {texts}>" if items else f"array<{element}>"


def dense_items(text: str | None) -> list[int]:
    """The numbers of an `array<i32: ...>`, or the truth values of an `array<i1: ...>`."""
    items = (text or "")[:-1].partition(":")[2].replace("true", "1").replace("false", "0")
    return [int(item, 0) for item in items.split(",")] if items else []


def array(items: list[str]) -> str:
    return f"[{', '.join(items)}]"


def dictionary_text(entries: dict[str, str]) -> str:
    items = [key if value == UNIT else f"{key} = {value}" for key, value in entries.items()]
    return "{" + ", ".join(items) + "}"
