"""FIR's ops on descriptors."""

from __future__ import annotations

from flang_passes.dialects.ods.constraints import (
    element_of,
    is_assumed_rank_box,
    is_complex,
    is_integer,
    rank_of,
)
from flang_passes.dialects.types import (
    NONE,
    Array,
    Box,
    Character,
    Float,
    Record,
    Tuple,
    Type,
    element_type,
    is_box_address,
    pointee,
    unwrap_ref,
)
from flang_passes.ir.traversal import defining_op
from flang_passes.verifier.checks import context, signature
from flang_passes.verifier.checks.subject import Subject


@signature("fir.embox")
def embox(op: Subject) -> None:
    inner = pointee(op.type("memref"))
    element = element_type(inner)
    if lengths := op.types("typeparams"):
        if isinstance(element, Record):
            op.require(
                len(lengths) == len(element.parameters),
                "number of LEN params does not correspond to the !fir.type type",
            )
        elif isinstance(element, Character):
            op.require(element.length is None, "CHARACTER already has static LEN")
        else:
            op.fail("LEN parameters require CHARACTER or derived type")
        op.require(all(map(is_integer, lengths)), "LEN parameters must be integral type")
    for group in () if isinstance(inner, Array) else ("shape", "slice"):
        op.refuse(op.count(group), f"{group} must not be provided for a scalar")
    op.refuse(
        op.count("sourceBox") and op.result.name != "!fir.class",
        "source_box must be used with fir.class result type",
    )


@signature("fir.emboxchar")
def emboxchar(op: Subject) -> None:
    op.require(isinstance(pointee(op.type("memref")), Character), "not a reference to a character")


@signature("fir.emboxproc")
def emboxproc(op: Subject) -> None:
    host = op.optional_type("host")
    fits = host is None or isinstance(pointee(host), Tuple)
    op.require(fits, "host must be a reference to a tuple")


@signature("fir.unboxproc")
def unboxproc(op: Subject) -> None:
    op.require(isinstance(pointee(op.results[1]), Tuple), "second output argument has bad type")


def _same_characters(first: Type, second: Type) -> bool:
    if not isinstance(first, Character) or not isinstance(second, Character):
        return False
    return first.length == second.length or None in (first.length, second.length)


@signature("fir.rebox")
def rebox(op: Subject) -> None:
    box, result = op.type("box"), op.result
    op.refuse(is_assumed_rank_box(box), "box operand must not have unknown rank or type")
    op.refuse(is_assumed_rank_box(result), "result type must not have unknown rank or type")
    shape, slice = op.optional_type("shape"), op.optional_type("slice")
    shifts = shape is not None and shape.name == "!fir.shift"
    if slice is not None:
        op.require(rank_of(slice) == rank_of(box), "slice operand rank must match box operand rank")
        op.require(
            shape is None or shifts,
            "shape operand must absent or be a fir.shift when there is a slice",
        )
    if shifts and rank_of(shape or box) != rank_of(box):
        when = "the shape is a fir.shift" if slice is None else "there is a slice"
        op.fail(f"shape operand and input box ranks must match when {when}")
    op.refuse(
        slice is None and rank_of(shape or box) != rank_of(result),
        "result type and shape operand ranks must match",
    )
    source, target = element_type(unwrap_ref(box)), element_type(unwrap_ref(result))
    part = isinstance(source, Character) or (is_complex(source) and isinstance(target, Float))
    op.require(
        target in (source, NONE)
        or isinstance(source, Record)
        or (source == NONE and isinstance(target, Record))
        or (part and slice is not None)
        or _same_characters(source, target),
        "op input and output element types must match for intrinsic types",
    )


@context("fir.rebox")
def sliced_rank(op: Subject) -> None:
    if (slice := op.producer("slice", "fir.slice")) is not None:
        # A scalar subscript is a triple without an upper bound.
        uppers = slice.values("triples")[1::3]
        rank = sum(defining_op(upper, "fir.undefined") is None for upper in uppers)
        op.require(
            rank == rank_of(op.result),
            "result type rank and rank after applying slice operand must match",
        )


@signature("fir.rebox_assumed_rank")
def rebox_assumed_rank(op: Subject) -> None:
    box = op.type("box")
    op.require(isinstance(box, Box) or is_box_address(box), "input must be a box or box address")
    source, target = element_of(box), element_of(op.result)
    op.require(
        target in (source, NONE)
        or (isinstance(source, Record) and isinstance(target, Record))
        or _same_characters(source, target),
        "input and output element types are incompatible",
    )


@signature("fir.box_offset")
def box_offset(op: Subject) -> None:
    box = pointee(op.type("box_ref"))
    op.require(
        isinstance(box, Box) or box.name == "!fir.boxchar",
        "box_ref operand must have !fir.ref<!fir.box<T>> or !fir.ref<!fir.boxchar<k>> type",
    )
    if op.get("field") == "derived_type":
        op.require(isinstance(box, Box), "cannot address derived_type field of a fir.boxchar")
        op.require(
            isinstance(element := element_of(box), Record) or element == NONE,
            "can only address derived_type field of derived type or unlimited polymorphic fir.box",
        )
