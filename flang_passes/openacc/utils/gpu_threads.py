"""Code that picks threads of a block, and makes them wait for each other.

A row is the threads with one `thread_y`: the vector lanes of one worker.
"""

from __future__ import annotations

from collections.abc import Iterable

from flang_passes import arith, gpu, nvvm, scf, types
from flang_passes import AnyOp, Builder, Value, get_attribute
from flang_passes.openacc.utils.dimensions import ParDim

WARP_SIZE = 32
MOST_ROWS = 32


def position(builder: Builder, dim: ParDim) -> Value:
    """The number of the thread or the block along a dimension."""
    return (
        (gpu.BlockId if dim.is_block else gpu.ThreadId).create(builder, dimension=_axis(dim)).result
    )


def width(builder: Builder, dim: ParDim) -> Value:
    return (
        (gpu.GridDim if dim.is_block else gpu.BlockDim).create(builder, dimension=_axis(dim)).result
    )


def _axis(dim: ParDim) -> str:
    return str(dim)[-1]


def are_zero(builder: Builder, numbers: Iterable[Value]) -> Value | None:
    """Whether they all are. None if there are none."""
    all_are = None
    for number in numbers:
        this = arith.compare(builder, "eq", number, arith.constant(builder, 0))
        all_are = this if all_are is None else arith.Andi.create(builder, this, all_are).result
    return all_are


def open_if(builder: Builder, condition: Value | None) -> Builder:
    """A builder in a new `scf.if`. Without a condition, the builder itself."""
    if condition is None:
        return builder
    inside = Builder.in_new_block(scf.If.create(builder, condition).then_region)
    return Builder.before(scf.Yield.create(inside))


def open_if_else(builder: Builder, condition: Value) -> tuple[Builder, Builder]:
    choice = scf.If.create(builder, condition)
    then, otherwise = (
        Builder.before(scf.Yield.create(Builder.in_new_block(region)))
        for region in (choice.then_region, choice.else_region)
    )
    return then, otherwise


def open_for(builder: Builder, start: Value, end: Value, step: Value) -> tuple[Builder, Value]:
    """A builder in a new `scf.for`, and its index."""
    inside = Builder.in_new_block(scf.For.create(builder, start, end, step).region, [start.type])
    return Builder.before(scf.Yield.create(inside)), inside.block.arguments[0]


def block_barrier(builder: Builder) -> None:
    gpu.Barrier.create(builder)


def subgroup_barrier(builder: Builder) -> None:
    gpu.Barrier.create(builder, attributes={"scope": "subgroup"})


def is_subgroup_barrier(barrier: AnyOp) -> bool:
    return bool(get_attribute(barrier, "scope") == "subgroup")


def row_barrier(builder: Builder, subgroup_size: int = WARP_SIZE) -> None:
    """For any shape of block in which rows are whole subgroups, or there is only one row."""
    lanes, rows = width(builder, ParDim.THREAD_X), width(builder, ParDim.THREAD_Y)
    one = arith.constant(builder, 1)
    only_row, several = open_if_else(builder, arith.compare(builder, "eq", rows, one))
    block_barrier(only_row)
    is_narrow = arith.compare(several, "ule", lanes, arith.constant(several, subgroup_size))
    narrow, wide = open_if_else(several, is_narrow)
    subgroup_barrier(narrow)
    _named_barrier(wide, lanes, one)


def barrier_for_row_of(builder: Builder, lanes: int | None) -> None:
    """The same in fewer ops, if the block is known to have several rows of this many lanes."""
    if lanes is None:
        row_barrier(builder)
    elif lanes <= WARP_SIZE:
        subgroup_barrier(builder)
    else:
        _named_barrier(builder, arith.constant(builder, lanes), arith.constant(builder, 1))


def _named_barrier(builder: Builder, lanes: Value, one: Value) -> None:
    """Each row has one of the hardware's barriers. The first is left to the whole block."""
    number = arith.Addi.create(builder, position(builder, ParDim.THREAD_Y), one).result
    number, count = (
        arith.IndexCast.create(builder, value, result_type=types.I32).result
        for value in (number, lanes)
    )
    nvvm.Barrier.create(builder, number, count)
