"""The operand that an op derives a variable from. All tracing of addresses goes by this table."""

from __future__ import annotations

from enum import Flag, auto

from mlir import ir

from flang_passes.dialects import types
from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.interfaces import INTERFACES
from flang_passes.dialects.ods.traits import has_trait
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, owner_of


class Via(Flag):
    """How a value is derived from its source."""

    CAST = auto()
    """The same address with another type."""
    NUMBER = auto()
    """A `fir.convert` from or to something that is no address."""
    DECLARE = auto()
    DESCRIPTOR = auto()
    """A descriptor of the whole source, or the address in one."""
    PART = auto()
    """An element, a section, a component or a substring."""
    LOAD = auto()
    """The descriptor or the address that the source holds."""
    MAPPING = auto()
    """The device's view of the source, from an OpenACC data clause."""
    COPY = auto()
    """A private copy of the source, from an OpenACC clause."""
    ARGUMENT = auto()
    """The block argument that an `acc.compute_region` has for the source."""

    VIEW = CAST | DECLARE | DESCRIPTOR | PART
    """All that gives the source's own memory, and reads none."""
    ANY = VIEW | LOAD | MAPPING | COPY | ARGUMENT


def _each(names: str, via: Via) -> dict[str, Via]:
    return dict.fromkeys(names.split(), via)


_FROM_FIRST_OPERAND = {
    **_each("fir.convert fir.volatile_cast acc.unwrap_private", Via.CAST),
    **_each("fir.declare hlfir.declare", Via.DECLARE),
    **_each("fir.box_addr fir.embox fir.rebox fir.rebox_assumed_rank", Via.DESCRIPTOR),
    **_each("fir.emboxchar fir.unboxchar", Via.DESCRIPTOR),
    **_each("fir.array_coor fir.coordinate_of fircg.ext_array_coor", Via.PART),
    **_each("hlfir.designate hlfir.parent_comp", Via.PART),
    "fir.load": Via.LOAD,
    **dict.fromkeys((*INTERFACES["acc.DataEntry"], "acc.map_info"), Via.MAPPING),
    **dict.fromkeys((*INTERFACES["acc.RecipeClause"], "acc.reduction_init"), Via.COPY),
}


def is_address(value: Value) -> bool:
    """Whether a value refers to memory: an address of any kind, or a descriptor."""
    type = type_of(value)
    others = ("!fir.boxchar", "!llvm.ptr", "memref")
    return isinstance(type, types.Pointer | types.Box) or type.name in others


def source_of(value: Value) -> tuple[Value, Via] | None:
    """What a value is derived from, and how. None for an allocation, a function's argument, etc."""
    if (op := defining_op(value)) is None:
        if (region := owner_of(value)).name != "acc.compute_region":
            return None
        # The launch operands and the inputs come first, in the order of the arguments.
        return region.operands[ir.BlockArgument(value).arg_number], Via.ARGUMENT
    name = op.name
    if (via := _FROM_FIRST_OPERAND.get(name)) is None:
        return (op.operands[0], Via.CAST) if has_trait(op, "ViewLikeOpInterface") else None
    source = op.operands[0]
    if name == "fir.convert" and not (is_address(source) and is_address(value)):
        return source, Via.NUMBER
    if name in ("fir.embox", "fir.rebox") and ops.optional_operand(op, "slice") is not None:
        return source, Via.PART
    if name in ("fir.load", "fir.unboxchar") and not is_address(value):
        return None
    return source, via


def trace(value: Value, through: Via = Via.ANY) -> list[Value]:
    """A value, its source, the source of that and so on, while the step is one of `through`."""
    chain = {value: None}
    # Unreachable code can derive a value from itself.
    while (step := source_of(value)) and step[1] & through and step[0] not in chain:
        value = step[0]
        chain[value] = None
    return list(chain)
