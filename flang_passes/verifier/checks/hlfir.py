"""HLFIR's variables, expressions and ordered assignments."""

from __future__ import annotations

from flang_passes.dialects.ods.constraints import (
    element_of,
    entity_of,
    extents_agree,
    is_hlfir_variable,
    is_integer,
    is_polymorphic,
    is_value,
    passes_test,
    rank_of,
)
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.types import (
    I1,
    Array,
    Box,
    Character,
    Record,
    Type,
    Wrapper,
    element_type,
    has_allocatable_component,
    is_allocatable,
    is_box_address,
    pointee,
)
from flang_passes.ir.strings import quote
from flang_passes.ir.traversal import ops_in, parent_of
from flang_passes.verifier.checks import context, signature
from flang_passes.verifier.checks.subject import Subject, shown

_ORDERED = frozenset(
    f"hlfir.{name}" for name in "region_assign forall forall_mask where elsewhere".split()
)


@signature("hlfir.assign")
def assign(op: Subject) -> None:
    target = op.type("lhs")
    op.refuse(
        op.has("realloc") and not (is_box_address(target) and is_allocatable(pointee(target))),
        "lhs must be an allocatable when `realloc` is set",
    )
    op.refuse(
        op.has("keep_lhs_length_if_realloc")
        and not (op.has("realloc") and isinstance(element_of(target), Character)),
        "`realloc` must be set and lhs must be a character allocatable "
        "when `keep_lhs_length_if_realloc` is set",
    )


def _check_lengths(op: Subject, element: Type) -> None:
    count = op.count("typeparams")
    if isinstance(element, Character):
        op.require(
            count == 1, "must be provided one length parameter when the result is a character"
        )
    elif isinstance(element, Record) and element.parameters:
        op.require(
            count == len(element.parameters),
            "must be provided the same number of length parameters as in the result derived type",
        )
    else:
        op.refuse(
            count,
            "must not be provided length parameters "
            "if the result type does not have length parameters",
        )


def _gives_extents(shape: Type | None, rank: int) -> bool:
    return shape is not None and shape.name != "!fir.shift" and rank_of(shape) == rank


def _component(op: Subject, base: Type, triplets: list[bool]) -> Type:
    """The type of the component that a designator selects."""
    if not isinstance(record := element_type(base), Record):
        op.fail("component must be provided only when the memref is a derived type")
    name = op.get("component")
    if (field := dict(record.fields).get(name)) is None:
        op.fail(
            f"component {quote(name)} is not a component of memref element type {shown(record)}"
        )
    array = isinstance(entity_of(field), Array)
    op.refuse(
        array and isinstance(base, Array) and (not triplets or any(triplets)),
        "indices must be provided and must not contain triplets "
        "when both memref and component are arrays",
    )
    if triplets:
        op.require(
            array, "indices must not be provided if component appears and is not an array component"
        )
        shape = op.optional_type("component_shape")
        op.require(shape, "component_shape must be provided when indexing a component")
        op.require(
            _gives_extents(shape, rank_of(field)),
            "component_shape must be a fir.shape or fir.shapeshift with the rank of the component",
        )
        op.refuse(len(triplets) > rank_of(field), "indices number must match array component rank")
    return field


@signature("hlfir.designate", reads_strings=True)
def designate(op: Subject) -> None:
    part = base = entity_of(op.type("memref"))
    triplets = op.get("is_triplet")
    fits = op.count("indices") == len(triplets) + 2 * sum(triplets)
    op.require(fits, "'is_triplet' does not fit the indices")
    if op.has("component"):
        part = _component(op, base, triplets)
    else:
        op.require(len(triplets) in (0, rank_of(base)), "indices number must match memref rank")
    if op.has("component") and isinstance(base, Array):
        rank = rank_of(base)
    else:
        rank = sum(triplets) if triplets else rank_of(part)
    element = element_of(part)
    if substring := op.count("substring"):
        op.require(
            isinstance(element, Character),
            "memref or component must have character type if substring indices are provided",
        )
        op.require(substring == 2, "substring must contain 2 indices when provided")
    if op.has("complex_part"):
        if not isinstance(element, Wrapper) or element.name != "complex":
            op.fail("memref or component must have complex type if complex_part is provided")
        element = element.element
    _check_designated(op, element, rank)
    op.refuse(
        is_box_address(op.result)
        and (triplets or substring or op.has("complex_part") or not isinstance(part, Box)),
        "result type must only be a box address type if it designates a component that is a "
        "fir.box or fir.class and if there are no indices, substrings, and complex part",
    )


def _check_designated(op: Subject, element: Type, rank: int) -> None:
    result = op.result
    if rank_of(result) != rank:
        op.fail(f"result type rank is not consistent with operands, expected rank {rank}")
    found = element_of(result)
    if found != element and not (isinstance(found, Character) and isinstance(element, Character)):
        op.fail(f"result element type is not consistent with operands, expected {shown(element)}")
    if is_box_address(result):
        return
    shape = op.optional_type("shape")
    op.require(
        (shape is None) == (rank == 0),
        "shape must be provided if and only if the result is an array that is not a box address",
    )
    op.refuse(
        rank and not _gives_extents(shape, rank),
        "shape must be a fir.shape or fir.shapeshift with the rank of the result",
    )
    _check_lengths(op, element)


@signature("hlfir.parent_comp")
def parent_component(op: Subject) -> None:
    base, result, shape = entity_of(op.type("memref")), op.result, op.optional_type("shape")
    part, rank = entity_of(result), rank_of(base)
    op.require(
        rank == (rank_of(shape) if shape and shape.name == "!fir.shape" else 0),
        "must be provided a shape if and only if the base is an array",
    )
    op.require(rank == rank_of(part), "result type rank must match input type rank")
    op.require(extents_agree(base, part), "result type extents are inconsistent with memref type")
    if not isinstance(element_type(base), Record) or not isinstance(
        parent := element_type(part), Record
    ):
        op.fail("result type and input type must be derived types")
    op.refuse(result.name == "!fir.class", "result type must not be polymorphic")
    op.refuse(
        result.name != "!fir.box" and (rank or parent.parameters),
        "result type must be a fir.box if the result is an array or has length parameters",
    )


@signature("hlfir.end_associate")
def end_associate(op: Subject) -> None:
    var = op.type("var")
    op.refuse(
        not (is_hlfir_variable(var) or is_value(var))
        and (is_polymorphic(var) or has_allocatable_component(element_of(var))),
        "that requires components deallocation must have var operand that is a Fortran entity",
    )


@signature("hlfir.elemental")
def elemental(op: Subject) -> None:
    op.require(
        is_polymorphic(op.result) == bool(op.count("mold")),
        "result must be polymorphic when mold is present and vice versa",
    )


@signature("hlfir.destroy")
def destroy(op: Subject) -> None:
    op.refuse(
        op.has("finalize") and not isinstance(element_of(op.type("expr")), Record),
        "the element type must be finalizable, when 'finalize' is set",
    )


@signature("hlfir.shape_of")
def shape_of(op: Subject) -> None:
    rank = rank_of(op.type("expr"))
    op.require(rank, "cannot get the shape of a shape-less expression")
    op.require(rank == rank_of(op.result), "result rank and expr rank do not match")


@signature("hlfir.get_extent")
def get_extent(op: Subject) -> None:
    op.require(0 <= op.get("dim") < rank_of(op.type("shape")), "dimension index out of bounds")


@signature("hlfir.eval_in_mem")
def eval_in_mem(op: Subject) -> None:
    shape = op.optional_type("shape")
    rank = 0 if shape is None else rank_of(shape)
    op.require(rank == rank_of(op.result), "`shape` rank must match the result rank")
    _check_lengths(op, element_of(op.result))


def _yielded(op: Subject, region: str) -> Type | None:
    """The type that a region gives by `hlfir.yield`."""
    ends = [end for end in op.ends(region) if end.name == "hlfir.yield"]
    return type_of(ends[0].operands[0]) if ends else None


@context("hlfir.region_assign")
def region_assign(op: Subject) -> None:
    op.require(
        _yielded(op, "rhs_region"), "right-hand side region must be terminated by an hlfir.yield"
    )
    op.require(
        op.ends("lhs_region")[0].name in ("hlfir.yield", "hlfir.elemental_addr"),
        "left-hand side region must be terminated by an hlfir.yield or hlfir.elemental_addr",
    )


@context("hlfir.elemental_addr")
def elemental_address(op: Subject) -> None:
    if (address := _yielded(op, "body")) is None:
        op.fail("body region must be terminated by an hlfir.yield")
    op.refuse(
        not is_hlfir_variable(address) or isinstance(entity_of(address), Array),
        "body must compute the address of a scalar entity",
    )
    fits = len(op.arguments("body")) == rank_of(op.type("shape"))
    op.require(fits, "body number of indices must match shape rank")


@context("hlfir.forall", "hlfir.forall_mask", "hlfir.where", "hlfir.elsewhere")
def ordered_body(op: Subject) -> None:
    for inner in ops_in(op.blocks("body")[0]):
        if inner.name not in _ORDERED and inner.name not in ("fir.end", "hlfir.forall_index"):
            op.fail(
                "body region must only contain OrderedAssignmentTreeOpInterface operations "
                "or fir.end",
            )
        if inner.name == "hlfir.forall" and op.name.endswith("where"):
            op.fail("body region must not contain hlfir.forall")


@context("hlfir.forall")
def forall(op: Subject) -> None:
    for index, region in enumerate(("lb_region", "ub_region", "step_region")):
        bound = _yielded(op, region)
        if op.blocks(region) and (bound is None or not is_integer(bound)):
            wanted = "optional " * (index == 2) + "single block region"
            op.fail(
                f"region #{index} ('{region}') failed to verify constraint: "
                f"{wanted} that yields an integer scalar value"
            )


@context("hlfir.forall_mask")
def forall_mask(op: Subject) -> None:
    op.require(_yielded(op, "mask_region") == I1, "mask region must yield a scalar i1")
    parent = parent_of(op.operation)
    op.require(
        parent is not None
        and parent.name == "hlfir.forall"
        and op.operation.block in op.other(parent).blocks("body"),
        "must be inside the body region of an hlfir.forall",
    )


@context("hlfir.where", "hlfir.elsewhere")
def where(op: Subject) -> None:
    if op.blocks("mask_region"):
        mask = _yielded(op, "mask_region")
        op.require(
            mask is not None and passes_test(mask, "logical-array"),
            "mask region must yield a logical array" + " when provided" * ("else" in op.name),
        )
