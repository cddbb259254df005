"""The values of `fir.shape`, `fir.shape_shift` and `fir.shift`: an array's bounds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flang_passes.dialects import fir
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op


class Shape(NamedTuple):
    """Each list has a value for each dimension, or is empty if the shape does not give it."""

    lower_bounds: list[Value]
    extents: list[Value]


def read_shape(shape: Value | None) -> Shape:
    """What a `shape` operand says. It says nothing if it is absent, or a block argument."""
    if shape is not None:
        if both := defining_op(shape, fir.ShapeShift):
            return Shape(both.pairs[::2], both.pairs[1::2])
        if shift := defining_op(shape, fir.Shift):
            return Shape(shift.origins, [])
        if plain := defining_op(shape, fir.Shape):
            return Shape([], plain.extents)
    return Shape([], [])


def make_shape(
    builder: Builder, *, lower_bounds: Sequence[Value] = (), extents: Sequence[Value] = ()
) -> Value | None:
    """The op that `read_shape` reads these from. None, as for a scalar, if both are empty."""
    if lower_bounds and extents:
        pairs = [value for pair in zip(lower_bounds, extents, strict=True) for value in pair]
        return fir.ShapeShift.create(builder, pairs).result
    if lower_bounds:
        return fir.Shift.create(builder, lower_bounds).result
    return fir.Shape.create(builder, extents).result if extents else None
