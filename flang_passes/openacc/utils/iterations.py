"""Counting the iterations of an `acc.loop` whose bounds are inclusive, as Fortran's are."""

from __future__ import annotations

from functools import reduce

from flang_passes import Builder, acc, fortran


def _trips(math: fortran.Arithmetic, loop: acc.Loop) -> list[fortran.Term]:
    ranges = zip(loop.lowerbound, loop.upperbound, loop.step, strict=True)
    return [
        math.maximum(math.divide(math.add(math.subtract(last, first), step), step), 0)
        for first, last, step in (map(math.term, each) for each in ranges)
    ]


def iteration_count(builder: Builder, loop: acc.Loop) -> fortran.Term:
    math = fortran.Arithmetic(builder)
    return reduce(math.multiply, _trips(math, loop))


def iteration_number(builder: Builder, loop: acc.Loop) -> fortran.Term:
    """The number of this iteration, from 0 in serial order. The builder must be in the loop."""
    math = fortran.Arithmetic(builder)
    number: fortran.Term = 0
    controls = loop.entry_block.arguments, loop.lowerbound, loop.step, _trips(math, loop)
    for control in zip(*controls, strict=True):
        index, first, step, trips = map(math.term, control)
        trip = math.divide(math.subtract(index, first), step)
        number = trip if isinstance(number, int) else math.add(math.multiply(number, trips), trip)
    return number
