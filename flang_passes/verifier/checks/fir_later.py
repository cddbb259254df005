"""The FIR ops that came after LLVM 22."""

from __future__ import annotations

from flang_passes.dialects.types import Array, Character, Float, Integer, Numbered, Type, unwrap_ref
from flang_passes.verifier.checks import signature
from flang_passes.verifier.checks.subject import Subject


def _bit_size(type: Type) -> int | None:
    """Of a scalar that `fir.bitcast` takes."""
    if isinstance(type, Integer | Float):
        return type.width
    if isinstance(type, Character):
        return 8 * type.kind if type.length == 1 else None
    if isinstance(type, Numbered) and type.name in ("!fir.logical", "!fir.int"):
        return 8 * type.number
    return None


@signature("fir.bitcast")
def bitcast(op: Subject) -> None:
    sizes = _bit_size(op.type("value")), _bit_size(op.result)
    op.refuse(None in sizes, "takes only integers, reals, logicals and single characters")
    op.require(sizes[0] == sizes[1], "requires types of the same size in bits")


@signature("fir.create_box")
def create_box(op: Subject) -> None:
    array = unwrap_ref(op.result)
    if not isinstance(array, Array) or array.shape is None:
        op.fail("result must be a box of an array of known rank")
    op.require(
        all(op.count(group) == len(array.shape) for group in ("lbounds", "extents", "strides")),
        "requires a lower bound, an extent and a stride for each dimension",
    )


@signature("fir.shape_extents")
def shape_extents(op: Subject) -> None:
    shape = op.type("shape")
    fits = isinstance(shape, Numbered) and shape.number == len(op.results)
    op.require(fits, "requires one result for each dimension of the shape")
