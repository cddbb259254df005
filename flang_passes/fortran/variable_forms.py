"""Reading a Fortran variable's address and bounds, whether it comes with a descriptor or not."""

from __future__ import annotations

from typing import NamedTuple

from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value

_TRIVIAL = (
    "integer",
    "index",
    "float",
    "complex",
    "!fir.logical",
    "!fir.int",
    "!fir.vector",
    "vector",
)


class Dimension(NamedTuple):
    lower: Value
    extent: Value
    stride: Value
    """In bytes."""


def is_trivial(type: types.Type) -> bool:
    """Whether a type is a number, a logical or a vector, which fit in registers."""
    return type.name in _TRIVIAL


def address_type(box: types.Box) -> types.Type:
    """The type of the address in a descriptor."""
    element = box.element
    return element if isinstance(element, types.Pointer) else types.reference_to(element)


def address_in(builder: Builder, variable: Value) -> Value:
    """The address in a descriptor; any other value itself."""
    if not isinstance(box := type_of(variable), types.Box):
        return variable
    return fir.BoxAddr.create(builder, variable, result_type=address_type(box)).result


def dimension_of(builder: Builder, box: Value, number: int) -> Dimension:
    position = arith.constant(builder, number)
    read = fir.BoxDims.create(builder, box, position, result_types=[types.INDEX] * 3)
    return Dimension(*read.results)


def dimensions_of(builder: Builder, box: Value) -> list[Dimension]:
    """None for a scalar, or for an array of unknown rank."""
    data = types.contents(type_of(box))
    rank = len(data.shape or ()) if isinstance(data, types.Array) else 0
    return [dimension_of(builder, box, number) for number in range(rank)]
