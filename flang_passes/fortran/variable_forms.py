"""Reading a Fortran variable's address and bounds, whether it comes with a descriptor or not."""

from __future__ import annotations

from typing import NamedTuple

from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value


class Dimension(NamedTuple):
    lower: Value
    extent: Value
    stride: Value
    """In bytes."""


def address_in(builder: Builder, variable: Value) -> Value:
    """The address in a descriptor; any other value itself."""
    if not isinstance(box := type_of(variable), types.Box):
        return variable
    return fir.BoxAddr.create(builder, variable, result_type=types.address_type(box)).result


def descriptor_in(builder: Builder, variable: Value) -> Value:
    """The descriptor at an address; any other value itself."""
    return fir.load(builder, variable) if types.is_box_address(type_of(variable)) else variable


def dimension_of(builder: Builder, box: Value, number: int) -> Dimension:
    position = arith.constant(builder, number)
    return Dimension(*fir.BoxDims.create(builder, box, position).results)


def dimensions_of(builder: Builder, box: Value) -> list[Dimension]:
    """Read each dimension of a descriptor. A scalar or an array of unknown rank has none."""
    return [dimension_of(builder, box, number) for number in range(types.rank(type_of(box)))]
