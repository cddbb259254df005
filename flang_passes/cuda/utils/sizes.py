"""How many bytes a variable takes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from flang_passes import arith, fir, fortran, types
from flang_passes import AnyOp, Builder, Error, InvalidOperation, Value
from flang_passes import position_of


def size_of(op: AnyOp, type: types.Type) -> fortran.Size:
    """The size of a type in the module around an op; an error at that op if it has none."""
    # Only the padding of these depends on the target.
    is_composite = isinstance(types.element_type(type), types.Record | types.Box)
    if (layout := fortran.data_layout(op.operation, allow_default=not is_composite)) is None:
        message = f"the module needs a 'dlti.dl_spec' to give the size of '{type}'"
        raise Error(message, position_of(op.operation.location))
    if (size := layout.size_of(type)) is None:
        raise Error(f"cannot tell the size of '{type}'", position_of(op.operation.location))
    return size


def fixed_part(type: types.Type) -> tuple[types.Type, int]:
    """A type's element, and how many of those its constant extents make.

    The element of a string whose length is only known at run time is one character.
    """
    element = types.element_type(type)
    if isinstance(element, types.Character) and element.length is None:
        element = types.Character(element.kind)
    shape = type.shape if isinstance(type, types.Array) else None
    return element, prod(extent for extent in shape or () if extent is not None)


def run_time_factors(
    op: AnyOp, type: types.Type, extents: Sequence[Value], lengths: Sequence[Value]
) -> list[Value]:
    """Those of an allocation's operands by which the size of its `fixed_part` is multiplied."""
    shape = type.shape if isinstance(type, types.Array) else ()
    if shape is None or len(extents) not in (shape.count(None), len(shape)):
        raise InvalidOperation(op.operation, f"needs an operand for each '?' of '{type}'")
    if len(extents) == len(shape):
        extents = [value for value, fixed in zip(extents, shape, strict=True) if fixed is None]
    element = types.element_type(type)
    if not isinstance(element, types.Character) or element.length is not None:
        return list(extents)
    if len(lengths) != 1:
        raise InvalidOperation(op.operation, f"needs the length of '{element}'")
    return [*extents, *lengths]


def product(builder: Builder, factors: Iterable[Value], type: types.Type = types.INDEX) -> Value:
    """One or more integers, converted to a type and multiplied from the left."""
    first, *others = factors
    result = fir.convert(builder, first, type)
    for factor in others:
        result = arith.Muli.create(builder, result, fir.convert(builder, factor, type)).result
    return result
