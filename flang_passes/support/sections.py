"""Comparing the array sections that lists of `acc.bounds` name."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes.analysis.value_bounds import Sum, constant_of, difference, linear_sum
from flang_passes.dialects import ops
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op


def may_overlap(first: Sequence[Value], second: Sequence[Value]) -> bool:
    """Whether two sections of one array can share an element. No bounds are the whole array."""
    if len(first) != len(second):
        return True
    dimensions = zip(map(_ends, first), map(_ends, second), strict=True)
    return not any(a and b and (_precedes(a, b) or _precedes(b, a)) for a, b in dimensions)


def _precedes(first: tuple[Sum, Sum], second: tuple[Sum, Sum]) -> bool:
    gap = constant_of(difference(second[0], first[1]))
    return gap is not None and gap > 0


def _ends(bound: Value) -> tuple[Sum, Sum] | None:
    """The first and the last index in one dimension, counted from 0."""
    if (op := defining_op(bound, "acc.bounds")) is None:
        return None
    lower, upper, extent = (
        None if value is None else linear_sum(value, as_subscript=True)
        for value in (ops.optional_operand(op, n) for n in ("lowerbound", "upperbound", "extent"))
    )
    lower = lower or {}
    if upper is None and extent is not None:
        upper = difference(extent, difference({None: 1}, lower))
    return None if upper is None else (lower, upper)
