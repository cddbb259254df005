"""HLFIR's intrinsic procedures, without what upstream only checks in its strict mode."""

from __future__ import annotations

from flang_passes.dialects.ods.constraints import (
    element_of,
    entity_of,
    extents_agree,
    is_integer,
    is_logical,
    is_numerical,
    is_polymorphic,
    rank_of,
)
from flang_passes.dialects.types import Array, Character, Expr, Type
from flang_passes.verifier.checks import signature
from flang_passes.verifier.checks.subject import Subject


def _check_reduced_rank(op: Subject, group: str, otherwise: str) -> None:
    """Only a reduction along one of several dimensions gives an expression."""
    rank = rank_of(op.type(group))
    op.require(isinstance(op.result, Expr) and rank > 1 and op.count("dim"), otherwise)
    op.require(rank_of(op.result), "result must be an array")
    op.require(rank_of(op.result) == rank - 1, f"result rank must be one less than {group.upper()}")


@signature("hlfir.all", "hlfir.any")
def logical_reduction(op: Subject) -> None:
    if not is_logical(op.result):
        _check_reduced_rank(op, "mask", "result must be of logical type")


@signature("hlfir.count")
def count(op: Subject) -> None:
    if not is_numerical(op.result):
        form = "array" if isinstance(op.result, Expr) else "scalar"
        _check_reduced_rank(op, "mask", f"result must be of numerical {form} type")


_VALUE_REDUCTIONS = ("hlfir.sum", "hlfir.product", "hlfir.maxval", "hlfir.minval")
_LOCATIONS = ("hlfir.maxloc", "hlfir.minloc")


@signature(*_VALUE_REDUCTIONS, *_LOCATIONS)
def mask(op: Subject) -> None:
    ranks = (0, rank_of(op.type("array")))
    op.require(
        all(rank_of(mask) in ranks for mask in op.types("mask")),
        "MASK must be conformable to ARRAY",
    )


@signature(*_VALUE_REDUCTIONS)
def value_reduction(op: Subject) -> None:
    result = op.result
    if op.name.endswith("val") and isinstance(element_of(result), Character):
        if rank_of(result) or (op.count("dim") and rank_of(op.type("array")) > 1):
            _check_reduced_rank(op, "array", "result must be scalar character")
    elif not is_numerical(result):
        _check_reduced_rank(op, "array", "result must be of numerical scalar type")


@signature(*_LOCATIONS)
def location(op: Subject) -> None:
    result, rank = op.result, rank_of(op.type("array"))
    if op.count("dim") and rank == 1:
        op.require(is_integer(result), "result must be scalar integer")
        return
    op.require(isinstance(result, Expr), "result must be of numerical expr type")
    op.require(rank_of(result), "result must be an array")
    op.require(is_integer(element_of(result)), "result must have integer elements")
    if op.count("dim"):
        op.require(rank_of(result) == rank - 1, "result rank must be one less than ARRAY")
    else:
        op.require(rank_of(result) == 1, "result rank must be 1")


def _kinds(types: list[Type]) -> set[int]:
    return {each.kind for each in map(element_of, types) if isinstance(each, Character)}


@signature("hlfir.concat", "hlfir.char_extremum")
def strings(op: Subject) -> None:
    op.require(op.count("strings") >= 2, "must be provided at least two string operands")
    kinds = _kinds([op.result, *op.types("strings")])
    op.require(len(kinds) == 1, "strings must have the same KIND as the result type")


@signature("hlfir.cmpchar", "hlfir.index")
def two_strings(op: Subject) -> None:
    kinds = _kinds([op.type(group) for group in list(op.spec.operands)[:2]])
    op.require(len(kinds) == 1, "character arguments must have the same KIND")


@signature("hlfir.cmpchar")
def comparison(op: Subject) -> None:
    op.refuse(op.get("predicate").startswith("u"), "expected signed predicate")


@signature("hlfir.dot_product")
def dot_product(op: Subject) -> None:
    ranks = rank_of(op.type("lhs")), rank_of(op.type("rhs"))
    op.require(ranks == (1, 1), "both arrays must have rank 1")
    op.require(
        is_numerical(op.result) or is_logical(op.result),
        "the result must be of scalar numerical or logical type",
    )


@signature("hlfir.matmul", "hlfir.matmul_transpose")
def matmul(op: Subject) -> None:
    lhs, rhs = op.type("lhs"), op.type("rhs")
    left = (1, 2) if op.name == "hlfir.matmul" else (2,)
    fits = rank_of(lhs) in left and rank_of(rhs) in (1, 2)
    op.require(fits, "array must have either rank 1 or rank 2")
    if op.name == "hlfir.matmul":
        op.require(2 in (rank_of(lhs), rank_of(rhs)), "at least one array must have rank 2")
        op.require(
            is_logical(element_of(lhs)) == is_logical(element_of(rhs)),
            "if one array is logical, so should the other be",
        )


@signature("hlfir.transpose")
def transpose(op: Subject) -> None:
    ranks = rank_of(op.type("array")), rank_of(op.result)
    op.require(ranks == (2, 2), "input and output arrays should have rank 2")


def _same_elements(first: Type, second: Type) -> bool:
    """Lengths of strings may differ."""
    first, second = element_of(first), element_of(second)
    if isinstance(first, Character) and isinstance(second, Character):
        return first.kind == second.kind
    return first == second


@signature("hlfir.cshift", "hlfir.eoshift")
def shift(op: Subject) -> None:
    array = op.type("array")
    rank = rank_of(array)
    op.require(
        _same_elements(array, op.result),
        "input and output arrays should have the same element type",
    )
    op.require(rank == rank_of(op.result), "input and output arrays should have the same rank")
    op.require(
        extents_agree(array, op.result),
        "output array's shape conflicts with the input array's shape",
    )
    for group in "shift", "boundary":
        for type in op.types(group) if group in op.ranges else ():
            if isinstance(entity_of(type), Array) and rank_of(type) != rank - 1:
                op.fail(f"{group.upper()}'s rank must be 1 less than the input array's rank")


@signature("hlfir.eoshift")
def boundary(op: Subject) -> None:
    array = op.type("array")
    op.require(
        is_polymorphic(array) or all(_same_elements(array, type) for type in op.types("boundary")),
        "ARRAY and BOUNDARY operands must have the same element type",
    )


@signature("hlfir.reshape")
def reshape(op: Subject) -> None:
    array, result = op.type("array"), op.result
    op.require(
        _same_elements(array, result), "ARRAY and the result must have the same element type"
    )
    op.require(
        is_polymorphic(array) == is_polymorphic(result),
        "ARRAY must be polymorphic iff result is polymorphic",
    )
    for group in "shape", "order":
        for type in op.types(group):
            op.require(rank_of(type) == 1, f"{group.upper()} must be an array of rank 1")
            integers = element_of(type).name == "integer"
            op.require(integers, f"{group.upper()} must be an integer array")
    shape = entity_of(op.type("shape"))
    assert isinstance(shape, Array)
    op.refuse(shape.shape == (None,), "SHAPE must have known size")
    op.require(shape.shape == (rank_of(result),), "SHAPE's extent must match the result rank")
    op.require(
        all(_same_elements(array, pad) for pad in op.types("pad")),
        "ARRAY and PAD must be of the same type",
    )
