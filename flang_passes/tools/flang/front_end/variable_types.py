"""A variable's type in the IR, in Fortran's words. Importing this loads the bindings."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from flang_passes import (
    Value,
    defining_op,
    find,
    hlfir,
    parse_file,
    position,
    sources,
    type_of,
    types,
)


class Variable(NamedTuple):
    element: types.Type
    shape: tuple[int | None, ...] | None
    """Empty for a scalar, and None for an assumed rank."""
    has_descriptor: bool
    is_allocatable: bool
    is_pointer: bool
    is_polymorphic: bool
    is_optional: bool

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    @property
    def is_character(self) -> bool:
        return isinstance(self.element, types.Character)

    @property
    def has_fixed_length(self) -> bool:
        return not isinstance(self.element, types.Character) or self.element.length is not None

    @property
    def is_string_of_variable_length(self) -> bool:
        return self.rank == 0 and not self.has_fixed_length and not self.has_descriptor

    @property
    def is_intrinsic_scalar(self) -> bool:
        return self.rank == 0 and not self.is_polymorphic and not self.components

    @property
    def is_optional_of_explicit_shape(self) -> bool:
        return self.is_optional and not self.has_descriptor and None in (self.shape or ())

    @property
    def is_logical_array_of_fixed_size(self) -> bool:
        is_fixed = self.shape and None not in self.shape and not self.has_descriptor
        return bool(is_fixed) and self.element.name == "!fir.logical"

    @property
    def components(self) -> list[str]:
        fields = self.element.fields if isinstance(self.element, types.Record) else []
        return [name for name, _ in fields if not name.startswith("__padding")]

    @property
    def has_allocatable_components(self) -> bool:
        return _has_allocatable_components(self.element)

    @property
    def deferred_shape(self) -> str:
        return f"({','.join(':' * len(self.shape))})" if self.shape else ""

    @property
    def module_and_type(self) -> tuple[str, str] | None:
        """The names of both, if a module defines its derived type."""
        symbol = self.element.symbol if isinstance(self.element, types.Record) else ""
        module, _, name = symbol.removeprefix("_QM").partition("T")
        return (module, name) if module.islower() and name.islower() else None

    def type_spec(self, name: str) -> str:
        """Declares another variable of the type of this one, which has this name."""
        element = self.element
        if isinstance(element, types.Record):
            type_name = element.symbol.rpartition("T")[2]
            return f"{'class' if self.is_polymorphic else 'type'}({type_name})"
        if self.is_polymorphic:
            return "class(*)"
        if isinstance(element, types.Character):
            unknown = ":" if self.is_allocatable or self.is_pointer else f"{name}%len"
            length = unknown if element.length is None else element.length
            return f"character(len={length}, kind={element.kind})"
        keywords = {"!fir.logical": "logical", "complex": "complex"}
        keyword = "integer" if isinstance(element, types.Integer) else "real"
        return f"{keywords.get(element.name, keyword)}({name}%kind)"


def selectors(ir: Path, name: str) -> dict[int, Variable]:
    """The variable of each `associate (name => variable)`, by its line."""
    module = parse_file(str(ir))
    return {
        place.line: _describe(declare.memref)
        for declare in find(module, hlfir.Declare)
        if declare.uniq_name.endswith(f"E{name}") and (place := position(declare))
    }


def _describe(selector: Value) -> Variable:
    value = sources.trace(selector, sources.Via.CAST | sources.Via.DESCRIPTOR | sources.Via.LOAD)[
        -1
    ]
    declare = defining_op(value, hlfir.Declare)
    stored = types.pointee(type_of(declare.memref if declare else value))
    box = stored if isinstance(stored, types.Box) else None
    held = types.unwrap_ref(stored)
    # The name of a SELECT TYPE has the descriptor of its selector, and is no allocatable.
    is_holder = types.is_box_address(type_of(declare.memref if declare else value))
    if held.name == "!fir.boxchar" and isinstance(held, types.Numbered):
        held = types.Character(held.number, None)
    return Variable(
        element=held.element if isinstance(held, types.Array) else held,
        shape=held.shape if isinstance(held, types.Array) else (),
        has_descriptor=box is not None,
        is_allocatable=is_holder and box is not None and box.element.name == "!fir.heap",
        is_pointer=is_holder and box is not None and box.element.name == "!fir.ptr",
        is_polymorphic=box is not None and box.name == "!fir.class",
        is_optional=declare is not None and "optional" in (declare.fortran_attrs or ()),
    )


def _has_allocatable_components(type: types.Type) -> bool:
    if isinstance(type, types.Array):
        return _has_allocatable_components(type.element)
    if isinstance(type, types.Box):
        return type.element.name == "!fir.heap"
    fields = type.fields if isinstance(type, types.Record) else []
    return any(_has_allocatable_components(field) for _, field in fields)
