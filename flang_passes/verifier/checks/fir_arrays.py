"""FIR's ops on shapes and arrays."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects.ods.constraints import element_of, is_complex, is_integer, rank_of
from flang_passes.dialects.types import (
    Array,
    Box,
    Character,
    Record,
    Tuple,
    Type,
    element_type,
    pointee,
    unwrap_ref,
)
from flang_passes.ir.traversal import defining_op
from flang_passes.verifier.checks import context, signature
from flang_passes.verifier.checks.subject import Subject


@signature("fir.shape", "fir.shift")
def shape(op: Subject) -> None:
    fits = len(op.operands) == rank_of(op.result)
    op.require(fits, f"{op.name.removeprefix('fir.')} type rank mismatch")


@signature("fir.shape_shift")
def shape_shift(op: Subject) -> None:
    count = op.count("pairs")
    op.require(2 <= count <= 32, "incorrect number of args")
    op.refuse(count % 2, "requires a multiple of 2 args")
    op.require(count == 2 * rank_of(op.result), "shape type rank mismatch")


@signature("fir.slice")
def slice(op: Subject) -> None:
    count = op.count("triples")
    op.require(3 <= count <= 48, "incorrect number of args for triple")
    op.refuse(count % 3, "requires a multiple of 3 args")
    op.require(count == 3 * rank_of(op.result), "slice type rank mismatch")


def _check_lengths(op: Subject, type: Type, *, box_takes_lengths: bool = False) -> None:
    lengths = op.count("typeparams")
    while (inner := element_type(pointee(type))) is not type:
        type = inner
    if isinstance(type, Box) and box_takes_lengths and lengths:
        type = element_of(type)
    if isinstance(type, Record):
        wanted = len(type.parameters)
    else:
        wanted = int(isinstance(type, Character) and type.length is None)
    op.require(lengths == wanted, "invalid type parameters")


@signature("fir.array_coor", "fir.array_load")
def array_in_memory(op: Subject) -> None:
    memref = op.type("memref")
    op.require(isinstance(unwrap_ref(memref), Array), "must be a reference to an array")
    rank = rank_of(memref)
    if (shape := op.optional_type("shape")) is not None:
        op.refuse(
            shape.name == "!fir.shift" and not isinstance(memref, Box),
            "shift can only be provided with fir.box memref",
        )
        op.require(rank in (0, rank_of(shape)), "rank of dimension mismatched")
        op.refuse(
            op.name == "fir.array_coor" and op.count("indices") != rank_of(shape),
            "number of indices do not match dim rank",
        )
    if (slice := op.optional_type("slice")) is not None:
        op.require(rank_of(slice) == rank, "rank of dimension in slice mismatched")
    _check_lengths(op, memref)


@context("fir.array_coor", "fir.array_load", "fir.array_merge_store")
def no_substring(op: Subject) -> None:
    if (slice := op.producer("slice", "fir.slice")) is not None and slice.count("substr"):
        op.fail(f"{op.name.removeprefix('fir.')} cannot take a slice with substring")


@context("fir.array_merge_store")
def merge_store(op: Subject) -> None:
    op.require(
        defining_op(op.value("original"), "fir.array_load"),
        "operand #0 must be result of a fir.array_load op",
    )
    memref = op.type("memref")
    if op.count("slice"):
        slice = op.producer("slice", "fir.slice")
        op.refuse(
            slice and slice.count("fields") and not isinstance(unwrap_ref(memref), Array),
            "referenced type is not an array",
        )
        return
    for group, what in ("original", "origin"), ("sequence", "sequence"):
        fits = op.type(group) == unwrap_ref(memref)
        op.require(fits, f"type of {what} does not match memref element type")
    _check_lengths(op, memref)


def _check_path(op: Subject, problem: str) -> None:
    """The indices beyond the rank select a part of an element, so it must have parts."""
    sequence, indices = op.type("sequence"), op.types("indices")
    rank, element = rank_of(sequence), element_type(sequence)
    op.require(all(map(is_integer, indices[:rank])), problem)
    if len(indices) > rank and not isinstance(element, Record | Tuple):
        op.require(is_complex(element) and len(indices) == rank + 1, problem)


def _as_value(type: Type) -> Type:
    """Large elements are passed by reference."""
    by_reference = type.name == "!fir.ref" and isinstance(pointee(type), Character | Record | Array)
    return pointee(type) if by_reference else type


@signature("fir.array_fetch", "fir.array_access")
def array_element(op: Subject) -> None:
    sequence = op.type("sequence")
    spare = op.count("indices") - rank_of(sequence)
    op.refuse(spare < 0, "number of indices != dimension of array")
    selected = (_as_value if op.name == "fir.array_fetch" else pointee)(op.result)
    op.require(spare or selected == element_type(sequence), "return type does not match array")
    _check_path(op, "return type and/or indices do not type check")
    _check_lengths(op, sequence)


@context("fir.array_fetch")
def fetched_from_load(op: Subject) -> None:
    op.require(
        defining_op(op.value("sequence"), "fir.array_load"),
        "argument #0 must be result of fir.array_load",
    )


@signature("fir.array_update")
def array_update(op: Subject) -> None:
    merged, sequence = op.type("merge"), op.type("sequence")
    op.refuse(pointee(merged) is not merged, "does not support reference type for merge")
    spare = op.count("indices") - rank_of(sequence)
    op.refuse(spare < 0, "number of indices != dimension of array")
    op.require(spare or merged == element_type(sequence), "merged value does not have element type")
    _check_path(op, "merged value and/or indices do not type check")
    _check_lengths(op, sequence)


@signature("fir.array_modify")
def array_modify(op: Subject) -> None:
    enough = op.count("indices") >= rank_of(op.type("sequence"))
    op.require(enough, "number of indices must match array dimension")


@signature("fir.insert_on_range")
def insert_on_range(op: Subject) -> None:
    sequence = op.type("seq")
    assert isinstance(sequence, Array)
    has_length = not isinstance(sequence.element, Character) or sequence.element.length is not None
    has_shape = sequence.shape is not None and None not in sequence.shape
    op.require(has_shape and has_length, "must have constant shape and size")
    ranges = ir.DenseIntElementsAttr(op.get("coor"))
    count = len(ranges)
    op.refuse(count < 2 or count % 2, "has uneven number of values in ranges")
    bounds = [ranges[index] for index in range(min(count, 2) if ranges.is_splat else count)]
    op.refuse(any(not 0 <= bound < 1 << 63 for bound in bounds), "negative range bound")
    # The last dimension changes slowest.
    op.refuse(bounds[-2::-2] > bounds[-1::-2], "empty range")


@signature("fir.pack_array")
def pack_array(op: Subject) -> None:
    array = op.type("array")
    _check_lengths(op, array, box_takes_lengths=True)
    op.refuse(
        op.has("innermost") and rank_of(array) == 1,
        "'innermost' is invalid for 1D arrays, use 'whole' instead",
    )


@signature("fir.pack_array", "fir.unpack_array")
def safe_copies(op: Subject) -> None:
    if op.has("is_safe"):
        op.require(
            op.get("is_safe")
            and all(str(each).endswith("_safe_temp_array_copy") for each in op.get("is_safe")),
            "attribute 'is_safe' failed to satisfy constraint: "
            "array of SafeTempArrayCopyAttr attributes with at least 1 elements",
        )


@context("fir.unpack_array")
def unpack_array(op: Subject) -> None:
    pack = op.producer("temp", "fir.pack_array")
    op.refuse(
        pack and pack.has("stack") != op.has("stack"),
        "the pack operation uses different memory for the temporary (stack vs heap)",
    )
