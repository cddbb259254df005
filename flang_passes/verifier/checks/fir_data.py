"""FIR's ops on memory and values."""

from __future__ import annotations

import re
from dataclasses import replace

from mlir import ir

from flang_passes.dialects.ods.constraints import (
    element_of,
    is_assumed_rank_box,
    is_complex,
    is_polymorphic,
    is_ranked_memref,
    rank_of,
)
from flang_passes.dialects.types import (
    NONE,
    Array,
    Box,
    Character,
    Plain,
    Pointer,
    Record,
    Tuple,
    Type,
    Vector,
    Wrapper,
    element_type,
    pointee,
    unwrap_ref,
)
from flang_passes.ir.traversal import defining_op
from flang_passes.verifier.checks import context, signature
from flang_passes.verifier.checks.subject import Subject, items_of, shown


def _is_allocatable(type: Type, extents: int) -> bool:
    """Whether so many extents are enough to give a type its size."""
    pending, seen = [(type, extents)], set()
    while pending:
        type, extents = pending.pop()
        if isinstance(type, Array) and (type.shape is None or type.shape.count(None) > extents):
            return False
        if isinstance(type, Record) and type not in seen:
            seen.add(type)
            pending += [(field, 0) for _, field in type.fields]
    return True


@signature("fir.alloca", "fir.allocmem")
def allocation(op: Subject) -> None:
    allocated, lengths = op.get("in_type"), op.count("typeparams")
    op.require(_is_allocatable(allocated, op.count("shape")), "invalid type for allocation")
    element = element_type(allocated)
    if isinstance(element, Record):
        fits = lengths in (0, len(element.parameters))
    else:
        fits = lengths == (isinstance(element, Character) and element.length is None)
    op.require(fits, "LEN params do not correspond to type")
    op.refuse(
        op.name == "fir.allocmem" and is_assumed_rank_box(pointee(op.result)),
        "cannot allocate !fir.box of unknown rank or type",
    )


@signature("fir.store")
def store(op: Subject) -> None:
    fits = op.type("value") == pointee(op.type("memref"))
    op.require(fits, "store value type must match memory reference type")


@signature("fir.copy")
def copy(op: Subject) -> None:
    same = pointee(op.type("source")) == pointee(op.type("destination"))
    op.require(same, "source and destination must have the same value type")


@signature("fir.save_result")
def save_result(op: Subject) -> None:
    value = op.type("value")
    op.require(value == pointee(op.type("memref")), "value type must match memory reference type")
    op.refuse(is_assumed_rank_box(value), "cannot save !fir.box of unknown rank or type")
    op.refuse(
        value.name == "!fir.box" and (op.count("shape") or op.count("typeparams")),
        "must not have shape or length operands if the value is a fir.box",
    )
    shape, element, lengths = op.optional_type("shape"), element_type(value), op.count("typeparams")
    rank = 0 if shape is None else rank_of(shape)
    if isinstance(value, Array):
        op.require(
            rank == rank_of(value),
            "shape operand must be provided and have the value rank when the value is a fir.array",
        )
    else:
        op.refuse(rank, "shape operand should only be provided if the value is a fir.array")
    if isinstance(element, Record):
        op.require(
            lengths == len(element.parameters),
            "length parameters number must match with the value type length parameters",
        )
    elif isinstance(element, Character):
        op.refuse(
            lengths > 1, "no more than one length parameter must be provided for character value"
        )
    else:
        op.refuse(lengths, "length parameters must not be provided for this value type")


@signature("fir.prefetch")
def prefetch(op: Subject) -> None:
    op.require(
        0 <= op.get("localityHint") <= 3,
        "attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer "
        "attribute whose minimum value is 0 whose maximum value is 3",
    )


_FAMILIES = {
    **dict.fromkeys(("integer", "index", "!fir.int"), "integer"),
    **dict.fromkeys(("function", "!fir.tdesc", "!llvm.ptr"), "address"),
    **{name: name for name in ("float", "!fir.logical", "!fir.box", "!fir.boxproc")},
}
_CROSSINGS = (
    {"integer", "!fir.logical"},
    {"integer", "float"},
    {"integer", "address"},
    {"!fir.logical", "address"},
)


def _family(type: Type) -> str | None:
    if isinstance(type, Pointer) or is_ranked_memref(type):
        return "address"
    return "complex" if is_complex(type) else _FAMILIES.get(type.name)


def _vector_layout(type: Type) -> tuple[int, str] | None:
    """The length and the element of either kind of vector. Unsigned counts as signless."""
    if isinstance(type, Vector):
        return type.length, str(type.element).removeprefix("u")
    if isinstance(type, Plain) and (found := re.fullmatch(r"<(\d+)x(?:\d+x)*u?(\w+)>", type.body)):
        return int(found[1]), found[2]
    return None


def _converts(source: Type, target: Type) -> bool:
    families = {_family(source), _family(target)}
    if source == target or (len(families) == 1 and None not in families) or families in _CROSSINGS:
        return True
    if isinstance(source, Record) and isinstance(target, Record):
        return source.fields == target.fields
    if {source.name, target.name} == {"vector", "!fir.vector"}:
        return _vector_layout(source) == _vector_layout(target)
    if isinstance(source, Box | Pointer) and isinstance(target, Box | Pointer):
        derived = pointee(source).name == "!fir.box" and isinstance(element_of(source), Record)
        if is_polymorphic(source):
            return is_polymorphic(target) or target.name == "!fir.box"
        return derived and is_polymorphic(target)
    return False


@signature("fir.convert")
def convert(op: Subject) -> None:
    source, target = op.type("value"), op.result
    if not _converts(source, target):
        op.fail(f"invalid type conversion{shown(source)} / {shown(target)}")


def _without_volatility(type: Type) -> Type:
    if isinstance(type, Wrapper):
        return replace(type, element=_without_volatility(type.element), volatile=False)
    return type


@signature("fir.volatile_cast")
def volatile_cast(op: Subject) -> None:
    source, target = op.type("value"), op.result
    if _without_volatility(source) != _without_volatility(target):
        op.fail(f"types must be identical except for volatility {shown(source)} / {shown(target)}")


@signature("fir.char_convert")
def char_convert(op: Subject) -> None:
    source, target = (element_type(pointee(op.type(name))) for name in ("from", "to"))
    if not isinstance(source, Character) or not isinstance(target, Character):
        op.fail("not a reference to a character")
    op.refuse(source.kind == target.kind, "buffers must have different KIND values")


@signature("fir.coordinate_of")
def coordinate_base(op: Subject) -> None:
    if isinstance(base := op.type("ref"), Pointer):
        inner = base.element
        if isinstance(inner, Array):
            if inner.shape is None:
                op.fail("cannot find coordinate in unknown shape")
            op.refuse(None in inner.shape[:-1], "cannot find coordinate with unknown extents")
        string = isinstance(inner, Character) and inner.length != 1
        op.require(
            string or is_complex(inner) or isinstance(inner, Array | Tuple | Record),
            "cannot apply to this element type",
        )
    if op.has("field_indices"):  # Upstream does not check this, and crashes in printing.
        dynamic = op.get("field_indices").count(-(1 << 31))
        op.require(dynamic == op.count("coor"), "'field_indices' does not fit the operands")


@context("fir.coordinate_of")
def coordinates(op: Subject) -> None:
    if not op.count("coor"):
        return
    base = op.type("ref")
    part, dimensions = unwrap_ref(base), 0
    for value in op.values("coor"):
        if not dimensions and isinstance(part, Array):
            dimensions = rank_of(part)
            op.require(dimensions, "cannot apply to array of unknown rank")
        index = defining_op(value, "fir.len_param_index", "fir.field_index")
        if index is not None:
            name = index.name.removeprefix("fir.")
            op.refuse(
                name == "len_param_index" and base.name == "!fir.box" and op.count("coor") > 1,
                "too many operands for len_param_index case",
            )
            fits = op.other(index).get("on_type") == part
            op.require(fits, f"{name} type not compatible with reference type")
            if name == "len_param_index":
                return
            if not isinstance(part, Record):
                op.fail("field_index not applied to !fir.type")
            part = dict(part.fields).get(op.other(index).get("field_id"), NONE)
        elif dimensions:
            dimensions -= 1
            part = part if dimensions else element_type(part)
        elif isinstance(part, Tuple | Record):
            return
        elif isinstance(part, Wrapper) and part.name == "complex":
            part = part.element
        elif isinstance(part, Character):
            op.refuse(part.length == 1, "cannot apply to character singleton")
            part = Character(part.kind)
            op.require(pointee(op.result) == part, "character type mismatch")
        else:
            op.fail("invalid parameters (too many)")


@signature("fir.type_desc")
def type_desc(op: Subject) -> None:
    op.require(op.result.name == "!fir.tdesc", "must be !fir.tdesc type")
    op.require(op.result == Wrapper("!fir.tdesc", op.get("in_type")), "wrapped type mismatched")


@signature("fir.dispatch")
def dispatch(op: Subject) -> None:
    if (position := op.get("pass_arg_pos")) is not None:
        arguments = op.types("args")
        op.require(
            0 <= position < len(arguments),
            "pass_arg_pos must be smaller than the number of operands",
        )
        op.require(
            is_polymorphic(arguments[position]), "pass_arg_pos must be a polymorphic operand"
        )


@signature("fir.call")
def call(op: Subject) -> None:
    # Upstream does not check this, and crashes in printing.
    op.require(op.has("callee") or op.count("args"), "requires a callee")


def _integer(op: Subject, name: str) -> int | None:
    # Asking the bindings for the value of a very wide integer aborts.
    native = op.native(name)
    return int(str(native).partition(" ")[0]) if isinstance(native, ir.IntegerAttr) else None


@signature("fir.cmpc")
def compare(op: Subject) -> None:
    predicate = _integer(op, "predicate")
    op.require(
        predicate is not None and 0 <= predicate < 16,
        "requires a comparison's number as attribute 'predicate'",
    )


@signature("fir.string_lit")
def string_lit(op: Subject) -> None:
    if (size := _integer(op, "size")) is None:
        op.fail("requires integer attribute 'size'")
    op.require(size >= 0, "size must be non-negative")
    op.require(op.has("value") or op.has("xlist"), "requires attribute 'value' or 'xlist'")
    if (codes := op.native("xlist")) is not None:
        op.require(
            isinstance(codes, ir.ArrayAttr | ir.DenseElementsAttr), "has unexpected attribute"
        )
        op.refuse(
            isinstance(codes, ir.ArrayAttr)
            and not all(isinstance(c, ir.IntegerAttr) for c in items_of(codes)),
            "values in initializer must be integers",
        )
