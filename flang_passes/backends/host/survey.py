"""What would make the result of some code depend on how many gangs run it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from mlir import ir

from flang_passes.backends.host.accesses import (
    CALLS,
    Access,
    Kind,
    Scope,
    has_hidden_effects,
)
from flang_passes.dialects import acc
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import ancestors, find, walk

_REDUCTION_CODE = ("acc.reduction_init", "acc.reduction_combine_region")


def accesses_of(ops: Iterable[ir.Operation], scope: Scope) -> list[Access]:
    return [access for op in ops for access in scope.accesses(op)]


def users_code(*roots: ir.Operation) -> list[ir.Operation]:
    """These ops and all in them, but for the code of reductions, which is known to be safe."""
    hidden = {op for root in roots for code in find(root, *_REDUCTION_CODE) for op in walk(code)}
    return [op for root in roots for op in walk(root) if op not in hidden]


def _of_kind(accesses: Iterable[Access], *kinds: Kind) -> list[Access]:
    return [access for access in accesses if access.kind in kinds]


def _overlapping(these: Iterable[Access], those: Iterable[Access]) -> Access | None:
    """The first of these that is to a variable of those."""
    variables = {access.variable.identity for access in those}
    return next((access for access in these if access.variable.identity in variables), None)


def _shared(accesses: Iterable[Access]) -> list[Access]:
    return [a for a in accesses if not a.variable.is_private and not a.variable.is_reduced]


def shared_temporary(accesses: Sequence[Access]) -> Access | None:
    """A write to a scalar that a loop also reads, and of which its iterations have no copies."""
    scalars = [access for access in _shared(accesses) if access.variable.is_whole_scalar]
    return _overlapping(_of_kind(scalars, Kind.WRITE), _of_kind(scalars, Kind.READ))


def reductions_into_shared(op: ir.Operation, scope: Scope) -> list[acc.ReductionCombineRegion]:
    targets = ((each, scope.data(each.dest_var)) for each in find(op, acc.ReductionCombineRegion))
    return [each for each, target in targets if not (target.is_private or target.is_reduced)]


class Survey:
    """The body of a compute region or a gang routine, if the gangs share this work.

    Every gang runs all the rest, which OpenACC calls gang-redundant. A property that finds
    something gives the first access or op of its kind.
    """

    def __init__(self, body: AnyOp, work: Sequence[ir.Operation]) -> None:
        self.work, self.body = work, body.operation
        self.scope = Scope(set(walk(body)))
        code = users_code(self.body)
        self._position = {op: position for position, op in enumerate(code)}
        inside = {piece: users_code(piece) for piece in work}
        shared_out = {op for ops in inside.values() for op in ops}
        self._redundant_code = [op for op in code if op not in shared_out]
        self._redundant = accesses_of(self._redundant_code, self.scope)
        self._in_work = {piece: accesses_of(ops, self.scope) for piece, ops in inside.items()}
        self._own_slots = {piece: {*map(_first_result, ops)} for piece, ops in inside.items()}

    @cached_property
    def race(self) -> Access | None:
        """A shared variable that two gangs would update at once."""
        shared = _shared(self._redundant)
        redundant = _overlapping(_of_kind(shared, Kind.WRITE), _of_kind(shared, Kind.READ))
        return redundant or next(filter(None, map(shared_temporary, self._in_work.values())), None)

    @cached_property
    def tally(self) -> Access | None:
        """An atomic or a reduction to which each gang adds something."""
        for access in self._redundant:
            is_reduction = access.variable.is_reduced and access.kind is not Kind.READ
            if not access.variable.is_private and (is_reduction or access.kind is Kind.ATOMIC):
                return access
        return None

    @cached_property
    def call(self) -> ir.Operation | None:
        """A call with effects, which each gang would make."""
        calls = (op for op in self._redundant_code if op.name in CALLS)
        return next(filter(has_hidden_effects, calls), None)

    @cached_property
    def running_value(self) -> Access | None:
        """A gang's variable that one iteration of a shared loop leaves for the next."""
        for piece in self.work:
            own = [a for a in self._gang_private(piece) if not a.variable.is_reduced]
            first = {access.variable.identity: access for access in reversed(own)}
            if found := _overlapping(
                _of_kind(own, Kind.WRITE), _of_kind(first.values(), Kind.READ)
            ):
                return found
        return None

    @cached_property
    def partial_result(self) -> Access | None:
        """A gang's variable that is used after shared work has written only that gang's part."""
        return next(filter(None, map(self.partial_result_of, self.work)), None)

    def partial_result_of(self, piece: ir.Operation, kind: Kind = Kind.WRITE) -> Access | None:
        if not (writes := _of_kind(self._gang_private(piece), kind)):
            return None
        readers = list(self._redundant)
        for other in self.work:
            own = self._gang_private(other) if other != piece else []
            written = {access.variable.identity for access in _of_kind(own, Kind.WRITE)}
            readers += [access for access in own if access.variable.identity not in written]
        since = self._position[self._outermost(piece)]
        later = [access for access in readers if self._position[access.op] >= since]
        return _overlapping(writes, _of_kind(later, Kind.READ, Kind.PASSED))

    @cached_property
    def writes_before_sharing(self) -> bool:
        """Whether every gang writes a variable that the shared work uses too."""
        writes = _of_kind(_shared(self._redundant), Kind.WRITE)
        return any(_overlapping(writes, accesses) for accesses in self._in_work.values())

    @cached_property
    def needs_barriers(self) -> bool:
        """Whether one gang's work could be seen by another before the end."""
        if len(self.work) > 1 or not self._is_straight or self.writes_before_sharing:
            return True
        shared = _shared(self._redundant)
        return any(_overlapping(shared, _of_kind(a, Kind.WRITE)) for a in self._in_work.values())

    @cached_property
    def may_miss_barrier(self) -> bool:
        """Whether two gangs might take different ways, so that one would wait for ever."""
        if self._is_straight:
            return False
        passed = any(self.partial_result_of(piece, Kind.PASSED) for piece in self.work)
        return bool(passed or self.partial_result or self.tally)

    @property
    def _is_straight(self) -> bool:
        return all(piece.block == self.body.regions[0].blocks[0] for piece in self.work)

    def _outermost(self, piece: ir.Operation) -> ir.Operation:
        """The first op that may run again after a piece of work, since a loop holds both."""
        around = [piece, *ancestors(piece)]
        is_one_block = len(self.body.regions[0].blocks) == 1
        return around[around.index(self.body) - 1] if is_one_block else self.body

    def _gang_private(self, piece: ir.Operation) -> list[Access]:
        """The accesses of a piece of work to variables that outlive its iterations."""
        return [
            access
            for access in self._in_work[piece]
            if access.variable.is_private and access.variable.base not in self._own_slots[piece]
        ]


def _first_result(op: ir.Operation) -> object:
    return op.results[0] if len(op.results) else None
