"""The pass `acc-loop-collapse`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from mlir import ir

from flang_passes import acc, fortran, scf
from flang_passes import Builder, Pass, Report, Value
from flang_passes import add_argument, erase_arguments, find, known_integer, replace_uses
from flang_passes import set_attribute, update_operands

_TRIPS = "affine_map<()[s0, s1, s2] -> ((s1 - s0) ceildiv s2)>"
_INDEX = "affine_map<(d0)[s0, s1] -> (d0 * s1 + s0)>"


@dataclass(frozen=True)
class AccLoopCollapse(Pass):
    """Give each `scf.parallel` of a compute region one dimension, and `acc.collapse_count`."""

    name = "acc-loop-collapse"
    anchor = None

    def run(self, op: ir.Operation, report: Report) -> None:
        for region in find(op, acc.ComputeRegion):
            for loop in find(region, scf.Parallel, post_order=True):
                if len(loop.step) > 1:
                    report.passed(loop, f"{len(loop.step)} loops are collapsed")
                    report.count("loops collapsed")
                    _collapse(loop)


def _collapse(loop: scf.Parallel) -> None:
    """The last index varies fastest."""
    math = fortran.Arithmetic(Builder.before(loop), may_wrap=True)
    ranges = list(zip(loop.lower_bound, loop.upper_bound, loop.step, strict=True))
    counts = [_trip_count(math, *each) for each in ranges]
    unknown = [n for n, count in enumerate(counts) if known_integer(count) is None]
    for n in unknown[:-1]:
        # Or else two empty ranges would have a positive product.
        counts[n] = math.maximum(counts[n], 0)
    bounds = {"lowerBound": 0, "upperBound": reduce(math.multiply, counts), "step": 1}

    block = loop.entry_block
    old = list(block.arguments)
    inside = fortran.Arithmetic(Builder.at_start(block))
    trips: list[fortran.Term] = [add_argument(block, math.type)]
    for count in reversed(counts[1:]):
        remainder = inside.remainder(trips[0], count)
        trips[:1] = [inside.divide(trips[0], count), remainder]
    for index, trip, (first, _, step) in zip(old, trips, ranges, strict=True):
        value = inside.value(trip)
        if not _is_normal(first, step):
            value = _apply(inside.builder, _INDEX, [value, first, step])
        replace_uses(index, value)
    erase_arguments(block, old)
    update_operands(loop, {name: [math.value(term)] for name, term in bounds.items()})
    set_attribute(loop, "acc.collapse_count", len(old))


def _is_normal(first: Value, step: Value) -> bool:
    return known_integer(first) == 0 and known_integer(step) == 1


def _trip_count(math: fortran.Arithmetic, first: Value, end: Value, step: Value) -> fortran.Term:
    low, high, stride = map(known_integer, (first, end, step))
    if low is not None and high is not None and stride:
        count = max(-((low - high) // stride), 0)
        return end if count == high else count
    return end if _is_normal(first, step) else _apply(math.builder, _TRIPS, [first, end, step])


def _apply(builder: Builder, map: str, operands: list[Value]) -> Value:
    attributes = {"map": ir.Attribute.parse(map, builder.context)}
    results = [operands[0].type]
    return builder.create("affine.apply", operands, results=results, attributes=attributes).result
