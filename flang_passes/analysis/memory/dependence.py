"""Whether one iteration of a loop may use memory that another one writes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from math import gcd
from typing import NamedTuple

from flang_passes.analysis.memory.access import Access
from flang_passes.analysis.memory.locations import Location, Origin, may_alias, subscript_pairs
from flang_passes.analysis.memory.loop_values import LoopBody, Product, Sum, combined, constant_of


class Conflict(NamedTuple):
    """Two accesses that may be to the same memory in different iterations."""

    write: Access
    other: Access
    is_aliasing: bool
    """Whether they are to different objects, which may yet overlap, as through a pointer."""

    @property
    def reason(self) -> str:
        if any(each.location.origin is Origin.REACHABLE for each in (self.write, self.other)):
            is_call = self.write.location.origin is Origin.REACHABLE
            used = "any data" if is_call else self.write.description
            return f"it calls a procedure that may use {used}"
        if self.is_aliasing:
            return f"{self.write.description} may share memory with {self.other.description}"
        return f"two iterations may use the same part of {self.write.description}"


def conflicts(body: LoopBody, accesses: Sequence[Access]) -> Iterator[Conflict]:
    """Those among some of a loop's shared accesses. The loop is independent if there are none."""
    objects: dict[Hashable, dict[Hashable, Access]] = {}
    for access in sorted(accesses, key=lambda access: access.writes):
        key = body.object_of(access.location)
        objects.setdefault(key, {})[body.likeness(access.location)] = access
    for key, own in objects.items():
        for write in (access for access in own.values() if access.writes):
            for other_key, others in objects.items():
                for other in others.values():
                    if key is not None and key == other_key:
                        if _may_meet(body, write.location, other.location):
                            yield Conflict(write, other, is_aliasing=False)
                    elif write.location.has_root_of(other.location):
                        yield Conflict(write, other, is_aliasing=False)
                    elif may_alias(write.location, other.location):
                        yield Conflict(write, other, is_aliasing=True)


def _may_meet(body: LoopBody, first: Location, second: Location) -> bool:
    """For locations in one object: whether they may overlap in two different iterations."""
    if (pairs := subscript_pairs(first, second)) is None:
        return False
    indices: set[Hashable] = {counter.value for counter in body.counters}
    equations = []
    for pair in pairs:
        left, right = map(body.subscript, pair)
        if left is None or right is None:
            continue
        if _never_divides(body, left, right) or _least_gap(body, left, right) > 0:
            return False
        if _least_gap(body, right, left) > 0:
            return False
        equations.append((left, right))
    while solved := {i for i in indices for each in equations if _fixes(body, i, indices, *each)}:
        indices -= solved
    return bool(indices) or not body.counters


def _fixes(body: LoopBody, index: Hashable, unknown: set[Hashable], left: Sum, right: Sum) -> bool:
    """Whether two subscripts can only be equal if both iterations have the same value of an index.

    That is so if each step of it moves them further than all else can, as `j` does in `i + n*j`.
    The loop's other indices that are not `unknown` are the same in both iterations.
    """
    same = {index} | ({counter.value for counter in body.counters} - unknown)
    (moved, rest), (other_moved, other_rest) = (_split(terms, same) for terms in (left, right))
    stride = {
        (key.invariant if isinstance(key, Product) else None): factor
        for key, factor in _split(moved, {index})[0].items()
    }
    if not stride or moved != other_moved:
        return False
    step = abs(constant_of(body.sum(body.ranges[index].step)) or 1)
    return any(
        _least_gap(body, combined((rest, 1), (stride, sign * step)), other_rest) > 0
        and _least_gap(body, combined((other_rest, 1), (stride, sign * step)), rest) > 0
        for sign in (1, -1)
    )


def _split(terms: Sum, indices: set[Hashable]) -> tuple[Sum, Sum]:
    """The terms that have one of these indices, and the others."""
    own = {key for key in terms if (key.index if isinstance(key, Product) else key) in indices}
    return {k: terms[k] for k in own}, {k: n for k, n in terms.items() if k not in own}


def _never_divides(body: LoopBody, left: Sum, right: Sum) -> bool:
    """The GCD test, which tells `a(2*i)` from `a(2*i + 1)`."""
    own: set[Hashable] = {counter.value for counter in body.counters}
    if not own.issuperset([*body.varying(left), *body.varying(right)]):
        return False
    parts, divisor = [(left, 1), (right, -1)], 0
    for counter in body.counters:
        first, step = body.sum(counter.first), constant_of(body.sum(counter.step))
        for terms, sign in parts[:2]:
            factor = terms.get(counter.value, 0) * sign
            divisor = gcd(divisor, factor * (step or 1))
            parts += [({counter.value: 1}, -factor), (first or {}, factor)]
    distance = constant_of(combined(*parts))
    return distance is not None and (distance % divisor if divisor else distance) != 0


def _least_gap(body: LoopBody, high: Sum, low: Sum) -> int:
    """By how much one subscript surely exceeds another, in any two iterations; 0 if not known.

    This is Banerjee's test, which tells `a(i)` from `a(n + i)` if `i` goes from 1 to `n`.
    """
    least, most = extreme(body, high, largest=False), extreme(body, low, largest=True)
    if least is None or most is None:
        return 0
    return constant_of(combined((least, 1), (most, -1))) or 0


def extreme(body: LoopBody, terms: Sum, *, largest: bool) -> Sum | None:
    """The largest or the smallest value that a subscript takes in the loop."""
    parts = [(terms, 1)]
    for key in body.varying(terms):
        counter, factor = body.ranges.get(key), terms[key]
        if counter is None or not (step := constant_of(body.sum(counter.step))):
            return None
        bound = body.sum(counter.last if (factor * step > 0) == largest else counter.first)
        if bound is None or body.varying(bound):
            return None
        parts += [({key: 1}, -factor), (bound, factor)]
    return combined(*parts)
