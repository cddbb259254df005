"""Comparing the array sections that lists of `acc.bounds` name."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import Value, acc, defining_op, effects, fir, known_integer, next_op, value_bounds


def is_same_section(first: Sequence[Value], second: Sequence[Value]) -> bool:
    """Whether two sections have the same values, or equal constants, for their ends."""

    def ends(bound: Value) -> dict[str, int | Value]:
        if not (op := defining_op(bound, acc.Bounds)):
            return {"all": bound}
        last = {"upper": op.upperbound} if op.upperbound else {"extent": op.extent}
        given = {name: end for name, end in {"lower": op.lowerbound, **last}.items() if end}
        return {
            name: end if (n := known_integer(end)) is None else n for name, end in given.items()
        }

    return [*map(ends, first)] == [*map(ends, second)]


def may_overlap(first: Sequence[Value], second: Sequence[Value]) -> bool:
    """Whether two sections of one array can share an element. No bounds are the whole array."""
    if len(first) != len(second):
        return True
    dimensions = zip(map(_ends, first), map(_ends, second), strict=True)
    return not any(a and b and (_precedes(a, b) or _precedes(b, a)) for a, b in dimensions)


def _precedes(
    first: tuple[value_bounds.Sum, value_bounds.Sum],
    second: tuple[value_bounds.Sum, value_bounds.Sum],
) -> bool:
    # Flang loads the `k` of `a(:k)` and that of `a(k+1:)` one by one.
    terms: value_bounds.Sum = {}
    for value, factor in value_bounds.difference(second[0], first[1]).items():
        twin = next((other for other in terms if _load_the_same(value, other)), value)
        terms[twin] = terms.get(twin, 0) + factor
    gap = value_bounds.constant_of(value_bounds.difference(terms, {}))
    return gap is not None and gap > 0


def _load_the_same(first: Value | None, second: Value | None) -> bool:
    """Whether both are loads of one address, with no write to the host's memory between them."""
    a, b = (value and defining_op(value, fir.Load) for value in (first, second))
    if not a or not b or a.memref != b.memref or a.block != b.block:
        return False
    op, last = (a.operation, b) if a.operation.is_before_in_block(b) else (b.operation, a)
    while (found := [] if acc.DataEntry.of(op) else effects(op)) is not None:
        if any(effect.kind == "write" for effect in found) or not (following := next_op(op)):
            break
        if (op := following) == last:
            return True
    return False


def _ends(bound: Value) -> tuple[value_bounds.Sum, value_bounds.Sum] | None:
    """The first and the last index in one dimension, counted from 0."""
    if not (op := defining_op(bound, acc.Bounds)):
        return None
    lower, upper, extent = (
        None if value is None else value_bounds.linear_sum(value, as_subscript=True)
        for value in (op.lowerbound, op.upperbound, op.extent)
    )
    lower = lower or {}
    if upper is None and extent is not None:
        upper = value_bounds.difference(extent, value_bounds.difference({None: 1}, lower))
    return None if upper is None else (lower, upper)
