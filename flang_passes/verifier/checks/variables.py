"""Declarations of variables, in FIR and in HLFIR."""

from __future__ import annotations

from flang_passes.dialects.ods.constraints import entity_of, rank_of
from flang_passes.dialects.types import (
    Array,
    Box,
    Character,
    Integer,
    Numbered,
    Pointer,
    Record,
    Type,
    element_type,
    has_dynamic_extent_or_length,
    is_box_address,
    pointee,
)
from flang_passes.verifier.checks import signature
from flang_passes.verifier.checks.subject import Subject, shown


@signature("fir.declare", "hlfir.declare")
def storage(op: Subject) -> None:
    offset = op.get("storage_offset")
    if not op.count("storage"):
        op.refuse(offset, "storage offset specified without the storage reference")
        return
    whole = pointee(op.type("storage"))
    if not isinstance(whole, Array) or whole.shape is None or len(whole.shape) != 1:
        op.fail("storage must be a vector")
    if (size := whole.shape[0]) is None:
        op.fail("storage must have known extent")
    op.require(whole.element == Integer(8), "storage must be an array of i8 elements")
    op.require(0 <= offset <= size, "storage offset exceeds the storage size")


@signature("hlfir.declare")
def declared_types(op: Subject) -> None:
    memref, shape = op.type("memref"), op.optional_type("shape")
    variable, base = op.results
    if isinstance(memref, Box) and isinstance(memref.element, Pointer):
        memref = type(memref)(memref.name, memref.element.element, memref.volatile)
    op.require(
        base == memref,
        "second result type must match input memref type, "
        "unless it is a box with heap or pointer attribute",
    )
    expected = _variable_type(memref, shape is not None and shape.name != "!fir.shape")
    if variable != expected:
        problem = "first result type is inconsistent with variable properties"
        op.fail(f"{problem}: expected {shown(expected)}")
    op.refuse(
        op.has("skip_rebox") and not isinstance(memref, Box),
        "skip_rebox attribute must only be set when the input is a box",
    )


def _variable_type(memref: Type, has_lower_bounds: bool) -> Type:
    """The simplest type that tells the bounds and the lengths of what is at an address."""
    if not isinstance(memref, Pointer) or isinstance(inner := memref.element, Box):
        return memref
    if isinstance(inner, Character) and inner.length is None:
        return Numbered("!fir.boxchar", inner.kind)
    dynamic = has_dynamic_extent_or_length(inner)
    return Box("!fir.box", inner, memref.volatile) if dynamic or has_lower_bounds else memref


@signature("fir.declare", "hlfir.declare")
def lengths_and_shape(op: Subject) -> None:
    memref, entity = op.type("memref"), entity_of(op.result)
    element, lengths = element_type(entity), op.count("typeparams")
    boxed = isinstance(pointee(memref), Box)
    if isinstance(element, Character):
        op.refuse(lengths > 1, "of character entity must have at most one length parameter")
        op.require(
            lengths or boxed,
            "must be provided exactly one type parameter "
            "when its base is a character that is not a box",
        )
    elif isinstance(element, Record):
        op.refuse(
            lengths < len(element.parameters) and not boxed,
            "must be provided all the derived type length parameters when the base is not a box",
        )
        op.refuse(lengths > len(element.parameters), "has too many length parameters")
    elif lengths:
        op.fail("of numeric, logical, or assumed type entity must not have length parameters")
    if not isinstance(entity, Array):
        return
    shape = op.optional_type("shape")
    op.refuse(
        not boxed and (shape is None or shape.name == "!fir.shift"),
        "of array entity with a raw address base must have a shape operand "
        "that is a shape or shapeshift",
    )
    if shape is not None:
        op.refuse(is_box_address(memref), "for box address must not have a shape operand")
        op.require(
            entity.shape is not None and rank_of(entity) == rank_of(shape),
            "has conflicting shape and base operand ranks",
        )
