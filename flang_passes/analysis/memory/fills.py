"""Arrays and records that an iteration sets piece by piece, or by an inner loop."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.dominance import Dominance
from flang_passes.analysis.memory.access import Access
from flang_passes.analysis.memory.dependence import extreme
from flang_passes.analysis.memory.locations import Component, Element, Location, Subscript
from flang_passes.analysis.memory.loop_values import LoopBody, Sum, combined, constant_of
from flang_passes.dialects import acc, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir.traversal import last_op, parent_of

_MOST_PIECES = 32


def pieces(location: Location, type: types.Type | None) -> set[Location] | None:
    """The single numbers and strings that a small variable is made of."""

    def parts(whole: Location, type: types.Type) -> Iterator[Location]:
        if isinstance(type, types.Record):
            for name, field in type.fields:
                yield from parts(whole.then(Component(name)), field)
        elif isinstance(type, types.Array) and type.shape and all(type.shape):
            for position in product(*(range(min(n or 0, _MOST_PIECES + 1)) for n in type.shape)):
                element = Element(tuple(Subscript(constant=each) for each in position))
                yield from parts(whole.then(element), type.element)
        elif type.name == "complex":
            yield from (whole.then(Component(name)) for name in ("re", "im"))
        else:
            yield whole

    found = set() if type is None else set(islice(parts(location, type), _MOST_PIECES + 1))
    return found if 0 < len(found) <= _MOST_PIECES else None


class _Range(NamedTuple):
    first: Sum
    last: Sum

    def holds(self, other: _Range) -> bool:
        gaps = (other.first, self.first), (self.last, other.last)
        found = [constant_of(combined((high, 1), (low, -1))) for high, low in gaps]
        return all(gap is not None and gap >= 0 for gap in found)


class _Fill(NamedTuple):
    op: ir.Operation
    """An assignment or a loop. When it has ended, all elements in the ranges are set."""
    ranges: list[_Range]


class Fills:
    """The blocks of one array that each iteration of a loop sets, the same in all iterations."""

    def __init__(
        self, body: LoopBody, array: Location, type: types.Array, accesses: Sequence[Access]
    ) -> None:
        self._body, self._array, self._dominance = body, array, Dominance()
        self._whole = [_Range({}, {None: n - 1}) if n else None for n in type.shape or ()]
        self._writes = [
            each
            for each in accesses
            if each.overwrites and len(each.location.path) == len(array.path) + 1
        ]
        self._fills = list(filter(None, map(self._fill, self._writes)))

    def come_before(self, read: Access) -> bool:
        """Whether the iteration has set all that a read may see."""
        if (subscripts := self._subscripts(read)) is None:
            return read.location.has_root_of(self._array) and self._are_set(self._whole, read.op)
        pairs = zip(subscripts, self._whole, strict=True)
        ranges = [self._range(subscript) or whole for subscript, whole in pairs]
        return self._are_set(ranges, read.op) or any(
            self._is_same_element(write, subscripts)
            and self._dominance.op_dominates(write.op, read.op)
            for write in self._writes
        )

    def set_everything(self) -> bool:
        ends = (end for end in map(last_op, self._body.region) if end and not len(end.successors))
        return all(self._are_set(self._whole, end) for end in ends)

    def _are_set(self, ranges: Sequence[_Range | None], at: ir.Operation) -> bool:
        return any(
            all(each and done.holds(each) for done, each in zip(fill.ranges, ranges, strict=True))
            and self._dominance.op_dominates(fill.op, at)
            for fill in self._fills
        )

    def _subscripts(self, access: Access) -> tuple[Subscript, ...] | None:
        location, depth = access.location, len(self._array.path)
        if not self._array.covers(location) or len(location.path) == depth:
            return None
        step = location.path[depth]
        is_element = isinstance(step, Element) and len(step.subscripts) == len(self._whole)
        return step.subscripts if isinstance(step, Element) and is_element else None

    def _sum(self, subscript: Subscript) -> Sum | None:
        """None unless it depends on the inner loops alone."""
        body, terms = self._body, self._body.subscript(subscript)
        inner = body.ranges.keys() - {counter.value for counter in body.counters}
        return terms if terms is not None and inner.issuperset(body.varying(terms)) else None

    def _range(self, subscript: Subscript) -> _Range | None:
        if (terms := self._sum(subscript)) is None:
            return None
        first, last = (extreme(self._body, terms, largest=each) for each in (False, True))
        return None if first is None or last is None else _Range(first, last)

    def _is_same_element(self, write: Access, subscripts: Sequence[Subscript]) -> bool:
        sums = list(map(self._sum, subscripts))
        return None not in sums and sums == list(map(self._sum, self._subscripts(write) or ()))

    def _fill(self, write: Access) -> _Fill | None:
        if (subscripts := self._subscripts(write)) is None or write.address is None:
            return None
        section = types.unwrap_ref(type_of(write.address))
        lengths = iter(section.shape or () if isinstance(section, types.Array) else ())
        ranges, indices = [], []
        for subscript in subscripts:
            one = subscript._replace(stride=0)
            length = next(lengths, None) if subscript.is_section else 1
            terms, found = self._sum(one), self._range(one)
            if terms is None or found is None or not length or subscript.stride not in (0, 1):
                return None
            moving = self._body.varying(terms)
            if len(moving) > 1 or not all(self._has_no_gaps(each, terms) for each in moving):
                return None
            indices += moving
            ranges.append(_Range(found.first, combined((found.last, 1), ({None: length - 1}, 1))))
            if moving and length > 1:  # If the loop makes no trip, the range must be empty.
                return None
        op = _nest_over(indices, write.op)
        return None if op is None else _Fill(op, ranges)

    def _has_no_gaps(self, index: Hashable, terms: Sum) -> bool:
        step = constant_of(self._body.sum(self._body.ranges[index].step))
        return abs(terms[index] * (step or 0)) == 1


def _nest_over(indices: list[Hashable], op: ir.Operation) -> ir.Operation | None:
    """The loops with just these induction variables, each once, if all their trips run the op."""
    remaining = set(indices)
    if len(remaining) != len(indices):
        return None
    while remaining:
        loop = acc.Loop.of(parent_of(op))
        if loop is None or len(loop.region.blocks) != 1:
            return None
        own = set(loop.entry_block.arguments)
        if not own or not own <= remaining:
            return None
        op, remaining = loop.operation, remaining - own
    return op
