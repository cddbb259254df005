"""Whether gangs would have to wait for each other, which on a GPU they cannot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, product

from mlir import ir

from flang_passes import Value, acc, ancestors, find, fir, is_a, is_inside, memory, scf, walk
from flang_passes.openacc.utils.gangs.ownership import GangCode

_Test = Callable[[ir.Operation, ir.Operation], bool]
_ITERATION = object()


class GangOrder:
    """The accesses to shared memory of a region whose gangs share these pieces of work."""

    def __init__(
        self, region: acc.ComputeRegion, pieces: Sequence[ir.Operation], accesses: memory.Accesses
    ) -> None:
        self._region, self._accesses = region, accesses
        code = GangCode(accesses, region.operation)
        self._piece_of = {op: piece for piece in pieces for op in walk(piece)}
        combines = find(region, acc.ReductionCombineRegion)
        self._combine_of = {op: combine for combine in combines for op in walk(combine)}
        starting = {op for each in find(region, acc.ReductionInit) for op in walk(each)}
        self._groups: dict[ir.Operation | None, list[memory.Access]] = {}
        for access in code.shared(accesses.inside(region)):
            if access.op not in starting or access.location.holds_address:
                self._groups.setdefault(self._piece_of.get(access.op), []).append(access)
        self._indices = [
            loop.entry_block.arguments[0]
            for loop in filter(None, map(scf.Parallel.of, pieces))
            if len(loop.step) == 1
        ]
        self._body: memory.LoopBody | None = None

    def dependence(self, are_mapped_alike: _Test = lambda one, other: True) -> memory.Access | None:
        """A write that another gang might come to too early, or too late.

        Loops that are mapped alike give iterations of the same number to the same gang.
        """
        for (one, these), (other, those) in combinations_with_replacement(self._groups.items(), 2):
            if these is those and one is not None and not self._is_repeated(one):
                continue
            are_alike = one is not None and other is not None and are_mapped_alike(one, other)
            for first, second in product(these, those):
                if not self._is_conflict(
                    first, second, is_redundant=these is those and one is None
                ):
                    continue
                if not (are_alike and self._meet_in_one_iteration(first, second)):
                    return first if first.writes else second
        return None

    def _is_conflict(self, one: memory.Access, other: memory.Access, *, is_redundant: bool) -> bool:
        """Outside the shared work all gangs do the same, but for their parts of a reduction."""
        combines = {self._combine_of[a.op] for a in (one, other) if a.op in self._combine_of}
        is_one_combine = len(combines) == 1 and all(a.op in self._combine_of for a in (one, other))
        if is_one_combine or (is_redundant and not combines) or not (one.writes or other.writes):
            return False
        return memory.may_overlap(one.location, other.location)

    def _is_repeated(self, piece: ir.Operation) -> bool:
        around = (op for op in ancestors(piece) if is_inside(op, self._region))
        return not all(is_a(op, fir.If, scf.If) for op in around)

    def _meet_in_one_iteration(self, one: memory.Access, other: memory.Access) -> bool:
        """Whether they touch the same element only in iterations of the same number."""
        if not one.location.has_root_of(other.location):
            return False
        for step, other_step in zip(one.location.path, other.location.path, strict=False):
            if isinstance(step, memory.Element) and isinstance(other_step, memory.Element):
                if len(step.subscripts) != len(other_step.subscripts):
                    return False
                for pair in zip(step.subscripts, other_step.subscripts, strict=True):
                    first, second = map(self._by_iteration, pair)
                    if first is not None and first == second and _ITERATION in first:
                        return True
            elif step != other_step:
                return False
        return False

    def _by_iteration(self, subscript: memory.Subscript) -> dict[object, int] | None:
        """A sum of the iteration's number and of values that the whole region leaves alone."""
        if self._body is None:
            given: list[Value] = [*self._indices, *self._region.entry_block.arguments]
            counters = [memory.Counter(value, value, value, value) for value in given]
            self._body = memory.LoopBody(self._region.operation, counters, self._accesses)
        if (terms := self._body.subscript(subscript)) is None:
            return None
        indices = set(self._indices)
        return {
            _ITERATION if isinstance(key, ir.Value) and key in indices else key: factor
            for key, factor in terms.items()
        }
