"""A variable by address, by descriptor, or by the address of a descriptor."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.ods.build import Builder, to_type
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.fortran.shapes import make_shape
from flang_passes.ir import Value


def can_adapt(source: types.Type, target: types.Type) -> bool:
    if isinstance(source, types.Box) or types.is_box_address(source):
        return isinstance(target, types.Box | types.Pointer)
    if not isinstance(source, types.Pointer):
        return False
    if isinstance(target, types.Box) or types.is_box_address(target):
        return not types.has_dynamic_size(source.element)
    return isinstance(target, types.Pointer)


def adapt(builder: Builder, variable: Value, type: ir.Type) -> Value:
    """A variable in the form that a type asks for. If there is no such form, it stays as it is.

    Flang 22 needs this. It types the recipe of a section after the section, and lets the recipe
    for a descriptor of fixed size yield a bare address.
    """
    source, target = type_of(variable), type_of(type)
    if variable.type == type or not can_adapt(source, target):
        return variable
    if types.is_box_address(target) and not types.is_box_address(source):
        box = adapt(builder, variable, to_type(types.pointee(target), builder.context))
        variable = spill(builder, box)
    elif types.is_box_address(source) and not types.is_box_address(target):
        return adapt(builder, fir.load(builder, variable), type)
    elif isinstance(target, types.Box) and isinstance(source, types.Pointer):
        box_type = types.box_of(source.element)
        # Without a shape, Flang folds the address of an element wrongly.
        shape = source.element.shape if isinstance(source.element, types.Array) else None
        extents = [arith.constant(builder, extent or 0) for extent in shape or ()]
        variable = fir.Embox.create(
            builder, variable, make_shape(builder, extents=extents), result_type=box_type
        ).result
    elif isinstance(source, types.Box) and isinstance(target, types.Pointer):
        address = types.reference_to(types.unwrap_ref(source))
        variable = fir.BoxAddr.create(builder, variable, result_type=address).result
    return fir.convert(builder, variable, type)


def spill(builder: Builder, value: Value) -> Value:
    """The address of a new stack slot that holds a value. Unlike a temporary, it is not hoisted."""
    slot = fir.alloca(builder, value.type)
    fir.store(builder, value, slot)
    return slot
