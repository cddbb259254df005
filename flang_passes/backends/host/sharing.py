"""Gives a gang its part of a piece of work.

`omp.wsloop` cannot serve. It needs a structured loop, knows only threads where there may be more
gangs, and in a routine would bind to whichever team of the user's happens to call it.
"""

from __future__ import annotations

from functools import reduce

from mlir import ir

from flang_passes import Builder, arith, fir, fortran, move_to, scf
from flang_passes.openacc.utils.gangs import work
from flang_passes.backends.host.control_flow import open_loop, replace_parallel
from flang_passes.backends.host.runtime import ONLY_GANG, Gang, announce_gang
from flang_passes.openacc.utils.dimensions import chunk_size


def share(piece: ir.Operation, gang: Gang) -> None:
    if not work.is_loop(piece):
        announce_gang(Builder.before(piece), gang)
        announce_gang(Builder.after(piece), ONLY_GANG)
    elif loop := scf.Parallel.of(piece):
        _share_parallel(loop, gang)
    else:
        give_to_first_gang(piece, gang)


def trip_counts(math: fortran.Arithmetic, loop: scf.Parallel) -> list[fortran.Term]:
    return [
        math.maximum(
            math.divide(math.add(math.subtract(end, start), math.subtract(step, 1)), step), 0
        )
        for start, end, step in zip(loop.lower_bound, loop.upper_bound, loop.step, strict=True)
    ]


def block_of(
    math: fortran.Arithmetic, count: fortran.Term, gang: Gang
) -> tuple[fortran.Term, fortran.Term]:
    """The start and the end of a gang's part of `range(count)`. Parts differ in size by one."""
    size, spare = math.divide(count, gang.total), math.remainder(count, gang.total)
    start, end = (
        math.add(math.multiply(number, size), math.minimum(number, spare))
        for number in (gang.number, math.add(gang.number, 1))
    )
    return start, end


def _share_parallel(loop: scf.Parallel, gang: Gang) -> None:
    math = fortran.Arithmetic(Builder.before(loop))
    counts = trip_counts(math, loop)
    total = reduce(math.multiply, counts)
    if (chunk := chunk_size(loop.operation) or 0) > 0:
        first, stride = math.multiply(gang.number, chunk), math.multiply(gang.total, chunk)
        builder, chunk_start = open_loop(math.builder, first, total, stride)
        math = fortran.Arithmetic(builder)
        part: tuple[fortran.Term, fortran.Term] = (
            chunk_start,
            math.minimum(math.add(chunk_start, chunk), total),
        )
    else:
        part = block_of(math, total, gang)
    builder, trips = _open_nest(math, counts, *part)
    math = fortran.Arithmetic(builder)
    indices = [
        math.value(math.add(start, math.multiply(trip, step)))
        for start, trip, step in zip(loop.lower_bound, trips, loop.step, strict=True)
    ]
    replace_parallel(loop, builder, indices)


def _open_nest(
    math: fortran.Arithmetic, counts: list[fortran.Term], start: fortran.Term, end: fortran.Term
) -> tuple[Builder, list[fortran.Term]]:
    """Loops over a range of the iterations of a collapsed nest. Gives the trip of each level.

    The range is taken a row at a time, so that the inner loop divides nothing and is vectorized.
    """
    if len(counts) == 1:
        builder, trip = open_loop(math.builder, start, end)
        return builder, [trip]
    *divisors, width = (math.maximum(count, 1) for count in counts[1:])
    end_row = math.divide(math.add(end, math.subtract(width, 1)), width)
    builder, row = open_loop(math.builder, math.divide(start, width), end_row)
    math = fortran.Arithmetic(builder)
    trips: list[fortran.Term] = [row]
    for divisor in reversed(divisors):
        trips[:1] = [math.divide(trips[0], divisor), math.remainder(trips[0], divisor)]
    row_start = math.multiply(row, width)
    first = math.maximum(math.subtract(start, row_start), 0)
    builder, column = open_loop(builder, first, math.minimum(math.subtract(end, row_start), width))
    return builder, [*trips, column]


def give_to_first_gang(op: ir.Operation, gang: Gang) -> None:
    math = fortran.Arithmetic(Builder.before(op))
    is_first = arith.compare(math.builder, "eq", math.value(gang.number), math.value(0))
    move_to(op, Builder.at_start(fir.if_then(math.builder, is_first).entry_block).point)
