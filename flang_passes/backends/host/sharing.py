"""Gives a gang its part of a piece of work.

`omp.wsloop` cannot serve. It needs a structured loop, knows only threads where there may be more
gangs, and in a routine would bind to whichever team of the user's happens to call it.
"""

from __future__ import annotations

from functools import reduce

from mlir import ir

from flang_passes.backends.host import work
from flang_passes.backends.host.control_flow import open_loop, replace_parallel
from flang_passes.backends.host.runtime import ONLY_GANG, Gang, announce_gang
from flang_passes.dialects import arith, fir, scf
from flang_passes.dialects.ods.build import Builder
from flang_passes.fortran.arithmetic import Arithmetic, Term
from flang_passes.ir.editing import move_to
from flang_passes.ir.traversal import defining_op
from flang_passes.openacc.utils.dimensions import chunk_size


def share(piece: ir.Operation, gang: Gang) -> None:
    if piece.name not in work.LOOPS:
        announce_gang(Builder.before(piece), gang)
        announce_gang(Builder.after(piece), ONLY_GANG)
    elif loop := scf.Parallel.of(piece):
        _share_parallel(loop, gang)
    elif work.is_independent(piece) and (branches := work.branch_loop(scf.ExecuteRegion(piece))):
        _share_branch_loop(branches, gang)
    else:
        _give_to_first_gang(piece, gang)


def block_of(math: Arithmetic, count: Term, gang: Gang) -> tuple[Term, Term]:
    """The start and the end of a gang's part of `range(count)`. Parts differ in size by one."""
    size, spare = math.divide(count, gang.total), math.remainder(count, gang.total)
    start, end = (
        math.add(math.multiply(number, size), math.minimum(number, spare))
        for number in (gang.number, math.add(gang.number, 1))
    )
    return start, end


def _share_parallel(loop: scf.Parallel, gang: Gang) -> None:
    math = Arithmetic(Builder.before(loop))
    counts = [
        math.maximum(
            math.divide(math.add(math.subtract(end, start), math.subtract(step, 1)), step), 0
        )
        for start, end, step in zip(loop.lower_bound, loop.upper_bound, loop.step, strict=True)
    ]
    total = reduce(math.multiply, counts)
    if (chunk := chunk_size(loop.operation) or 0) > 0:
        first, stride = math.multiply(gang.number, chunk), math.multiply(gang.total, chunk)
        builder, chunk_start = open_loop(math.builder, first, total, stride)
        math = Arithmetic(builder)
        part: tuple[Term, Term] = chunk_start, math.minimum(math.add(chunk_start, chunk), total)
    else:
        part = block_of(math, total, gang)
    builder, trips = _open_nest(math, counts, *part)
    math = Arithmetic(builder)
    indices = [
        math.value(math.add(start, math.multiply(trip, step)))
        for start, trip, step in zip(loop.lower_bound, trips, loop.step, strict=True)
    ]
    replace_parallel(loop, builder, indices)


def _open_nest(
    math: Arithmetic, counts: list[Term], start: Term, end: Term
) -> tuple[Builder, list[Term]]:
    """Loops over a range of the iterations of a collapsed nest. Gives the trip of each level.

    The range is taken a row at a time, so that the inner loop divides nothing and is vectorized.
    """
    if len(counts) == 1:
        builder, trip = open_loop(math.builder, start, end)
        return builder, [trip]
    *divisors, width = (math.maximum(count, 1) for count in counts[1:])
    end_row = math.divide(math.add(end, math.subtract(width, 1)), width)
    builder, row = open_loop(math.builder, math.divide(start, width), end_row)
    math = Arithmetic(builder)
    trips: list[Term] = [row]
    for divisor in reversed(divisors):
        trips[:1] = [math.divide(trips[0], divisor), math.remainder(trips[0], divisor)]
    passed = math.multiply(row, width)
    first = math.maximum(math.subtract(start, passed), 0)
    builder, column = open_loop(builder, first, math.minimum(math.subtract(end, passed), width))
    return builder, [*trips, column]


def _share_branch_loop(loop: work.BranchLoop, gang: Gang) -> None:
    """Shorten the count, and move the DO variable on to the gang's first iteration."""
    builder = Builder.before(loop.start)
    math = Arithmetic(builder)
    count, first = fir.load(builder, loop.count), fir.load(builder, loop.variable)
    if load := defining_op(loop.step, fir.Load):
        step: Term = math.term(fir.load(builder, load.memref))
    else:
        step = arith.constant_value(loop.step) or math.term(loop.step)
    start, end = block_of(math, math.maximum(math.term(count), 0), gang)
    moved = math.add(math.term(first), math.multiply(start, step))
    fir.store(builder, Arithmetic(builder, first.type).value(moved), loop.variable)
    fir.store(builder, Arithmetic(builder, count.type).value(math.subtract(end, start)), loop.count)


def _give_to_first_gang(loop: ir.Operation, gang: Gang) -> None:
    math = Arithmetic(Builder.before(loop))
    is_first = arith.compare(math.builder, "eq", math.value(gang.number), math.value(0))
    move_to(loop, Builder.at_start(fir.if_then(math.builder, is_first).entry_block).point)
