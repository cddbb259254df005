"""The `omp.map.bounds` of a whole variable.

Flang reads all that a descriptor says, whether it is needed or not. The same ops are made here,
in the same order, so that the IR can be compared with Flang's. Canonicalization drops the unused.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flang_passes import arith, fir, fortran, hlfir, omp, types
from flang_passes import Builder, Value
from flang_passes import defining_op, type_of

Variable = fir.AnyDeclare | hlfir.Designate


class Layout(NamedTuple):
    """Where a variable's indices start, and how many there are. Either may be left empty."""

    lower_bounds: Sequence[Value] = ()
    extents: Sequence[Value] = ()
    reallocatable: Value | None = None
    """For a pointer or an allocatable, the address of the descriptor that has both."""


def variable_op(value: Value) -> Variable | None:
    """The op that gives a value its shape and its length."""
    return defining_op(value, fir.AnyDeclare) or defining_op(value, hlfir.Designate)


def storage_form(value: Value) -> Value:
    """The form in which a variable was given to its declaration."""
    declare = defining_op(value, hlfir.Declare)
    return declare.results[1] if declare else value


def is_assumed_size(extent: Value) -> bool:
    return bool(defining_op(extent, fir.AssumedSizeExtent)) or arith.constant_value(extent) == -1


def stated_layout(variable: Value) -> Layout:
    """What the shape of a variable's declaration says."""
    declaration = variable_op(variable)
    return Layout(*fortran.read_shape(declaration.shape)) if declaration else Layout()


def read_layout(builder: Builder, variable: Value) -> Layout:
    """The layout of a contiguous variable, from its declaration, its type or its descriptor."""
    type, stated = type_of(variable), stated_layout(variable)
    if types.is_box_address(type):
        return Layout(reallocatable=variable)
    storage = storage_form(variable)
    is_boxed, shape = isinstance(type_of(storage), types.Box), _shape(variable)
    is_polymorphic = types.is_class(type)
    if is_boxed and not is_polymorphic:
        fortran.address_in(builder, storage)
    if is_boxed and variable_op(variable) is None:
        dimensions = fortran.dimensions_of(builder, variable)
        stated = Layout([d.lower for d in dimensions], [d.extent for d in dimensions])
    elif not stated.extents and not is_polymorphic:
        extents = [_extent(builder, variable, index, known) for index, known in enumerate(shape)]
        stated = Layout(stated.lower_bounds, extents)
    element = types.element_type(types.unwrap_ref(type))
    if is_boxed and isinstance(element, types.Character) and not _states_length(variable):
        if element.length is None:
            _length(builder, storage, element)
        else:
            arith.constant(builder, element.length)
    return stated


def bounds_of_storage(builder: Builder, address: Value) -> list[Value]:
    """The bounds of the data behind an address, unless its type gives its size."""
    builder, held = builder.at(address.location), types.pointee(type_of(address))
    if types.is_boxchar(held):
        text = fir.load(builder, address)
        fir.Unboxchar.create(builder, text)
        zero, one = arith.constant(builder, 0), arith.constant(builder, 1)
        _, length = fir.Unboxchar.create(builder, text).results
        return [_bounds(builder, zero, length, one, one, zero, True)]
    if not types.has_dynamic_size(types.unwrap_ref(held)):
        return []
    if not isinstance(held, types.Box):
        return array_bounds(builder, stated_layout(address))
    box = fir.load(builder, address)
    return descriptor_bounds(builder, box, read_layout(builder, box))


def array_bounds(builder: Builder, layout: Layout) -> list[Value]:
    """The bounds of an array that has no descriptor."""
    if not layout.extents:
        return []
    one, bounds = arith.constant(builder, 1), []
    for index, extent in enumerate(layout.extents):
        start = layout.lower_bounds[index] if layout.lower_bounds else one
        bounds.append(_bounds(builder, arith.constant(builder, 0), extent, one, one, start, False))
    return bounds


def descriptor_bounds(builder: Builder, box: Value, layout: Layout) -> list[Value]:
    """The bounds of what a descriptor describes, with strides in bytes."""
    one, bounds, stride = arith.constant(builder, 1), [], None
    for index in range(len(_shape(box))):
        number = arith.constant(builder, index)
        if layout.reallocatable is not None:
            start = _current_lower_bounds(builder, layout.reallocatable)[index]
        else:
            start = layout.lower_bounds[index] if layout.lower_bounds else one
        _, extent, step = fir.BoxDims.create(builder, box, number).results
        stride = step if stride is None else stride
        zero = arith.constant(builder, 0)
        bounds.append(_bounds(builder, zero, extent, one, stride, start, True))
        stride = arith.Muli.create(builder, stride, extent).result
    return bounds


def _bounds(
    builder: Builder,
    zero: Value,
    extent: Value,
    one: Value,
    stride: Value,
    start: Value,
    in_bytes: bool,
) -> Value:
    last = arith.Subi.create(builder, fir.convert(builder, extent, types.INDEX), one).result
    return omp.MapBounds.create(
        builder, zero, last, extent, stride, start, stride_in_bytes=in_bytes
    ).result


def _current_lower_bounds(builder: Builder, address: Value) -> list[Value]:
    box = fir.load(builder, address)
    lower_bounds = [dimension.lower for dimension in fortran.dimensions_of(builder, box)]
    type = type_of(box)
    element = types.element_type(types.unwrap_ref(type))
    has_dynamic_type = isinstance(element, types.Record) or element == types.NONE
    if types.is_allocatable(type) and not has_dynamic_type:
        if isinstance(element, types.Character) and not _states_length(address):
            _length(builder, box, element)
        fortran.address_in(builder, box)
    return lower_bounds


def _shape(variable: Value) -> types.Shape:
    data = types.unwrap_ref(type_of(variable))
    return (data.shape or ()) if isinstance(data, types.Array) else ()


def _extent(builder: Builder, variable: Value, index: int, known: int | None) -> Value:
    if known is not None:
        return arith.constant(builder, known)
    return fortran.dimension_of(builder, variable, index).extent


def _states_length(variable: Value) -> bool:
    if load := defining_op(variable, fir.Load):
        variable = load.memref
    declaration = variable_op(variable)
    return declaration is not None and bool(declaration.typeparams)


def _length(builder: Builder, box: Value, character: types.Character) -> Value:
    size = fir.BoxElesize.create(builder, box).result
    if character.kind == 1:
        return size
    return arith.Divsi.create(builder, size, arith.constant(builder, character.kind)).result


def character_of(boxchar: types.Type) -> types.Character:
    """The text that a `!fir.boxchar` points to."""
    assert isinstance(boxchar, types.Numbered)
    return types.Character(boxchar.number, None)
