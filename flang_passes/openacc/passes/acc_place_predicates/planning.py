"""What only one of the threads that run the same code may do, and what they must then share.

A write to a private variable is made by every thread, to its own copy. Any other effect is left to
the first thread. If that writes a private variable which the others read, they must share it, and
so all writes to it are left to the first thread too.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mlir import ir

from flang_passes import arith, fir, hlfir, memory, scf, sources, types
from flang_passes import Value
from flang_passes import ancestors, defining_op, find, is_a, is_defined_inside, is_inside
from flang_passes import is_terminator, ops_in, type_of, users, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.utils.device_memory import (
    PARTIAL_RESULT,
    Allocation,
    allocation_of,
    allocations_in,
    is_placeable,
    uses_of_address,
)
from flang_passes.openacc.utils.gpu_team import (
    ALL_THREADS,
    LANES,
    THREADS,
    Team,
    loop_dims,
    threads_of_callee,
)


class Single(NamedTuple):
    """Ops that follow each other, and that the first of the idle threads runs."""

    ops: list[ir.Operation]
    idle: frozenset[ParDim]
    is_for_a_row: bool = False
    """Whether it is a call of a `vector` routine, which needs all lanes of the first worker."""


class Barriers(NamedTuple):
    op: ir.Operation
    idle: frozenset[ParDim]
    before: bool
    after: bool


class Plan:
    def __init__(self, team: Team, accesses: memory.Accesses) -> None:
        self._team, self._region, self._accesses = team, team.region, accesses
        ops = walk(team.region)[1:]
        whole = [op for op in ops if ALL_THREADS in op.attributes]
        self._opaque = {inner for op in whole for inner in walk(op)}
        self._work = [op for op in ops if loop_dims(op) & THREADS or threads_of_callee(op)]
        needed = [*self._work, *whole, *filter(loop_dims, ops)]
        self._needs_all = {outer for op in needed for outer in (op, *team.ops_around(op))}
        self._all = [a for op in ops if op not in self._opaque for a in accesses.of(op)]
        self._uses: dict[Allocation, list[memory.Access]] = {}
        for access in self._all:
            if allocation := self._allocation(access):
                self._uses.setdefault(allocation, []).append(access)
        self._has_unknown_access = any(
            a.location.origin is memory.Origin.UNKNOWN for a in self._all
        )

        self.shared: dict[Allocation, None] = {}
        self.singles: list[Single] = []
        found = list(self._written_by_work())
        while True:
            self.shared.update(dict.fromkeys(filter(self._can_share, found)))
            self.singles = list(self._singles_in(self._region.operation, team.threads))
            to_share = (*self._must_share(), *self._handed_over())
            found = [each for each in to_share if each not in self.shared]
            if not any(map(self._can_share, found)):
                break
        self.barriers = [self._barriers_of(op) for op in self._work if team.idle_at(op)]

    def _allocation(self, access: memory.Access) -> Allocation | None:
        return allocation_of(access.location, self._region)

    def _can_share(self, allocation: Allocation) -> bool:
        return PARTIAL_RESULT not in allocation.attributes and bool(self._team.idle_at(allocation))

    def _written_by_work(self) -> Iterator[Allocation]:
        """What loops of threads leave for later code, and what a routine of threads may write."""
        for op in self._work:
            writes = {
                access.location.variable(): allocation
                for access in self._accesses.inside(op)
                if access.writes
                and not (access.location.is_scalar and loop_dims(op) and not access.is_atomic)
                if (allocation := self._allocation(access)) and not is_inside(allocation, op)
            }
            for variable, allocation in writes.items():
                if not loop_dims(op) or self._is_read_afterwards(op, variable):
                    yield allocation

    def _is_read_afterwards(self, op: ir.Operation, variable: memory.Location) -> bool:
        after = {op: {variable}}
        reads, _ = memory.reads_of_old_values(self._region.region, self._accesses.of, after=after)
        return any(read.location.has_root_of(variable) for read in reads)

    def _must_share(self) -> Iterator[Allocation]:
        idle_of = {op: s.idle for s in self.singles for outer in s.ops for op in walk(outer)}
        for allocation in allocations_in(self._region):
            own, idle = self._uses.get(allocation, []), self._team.idle_at(allocation)
            writes = [each for each in own if each.writes and each.op in idle_of]
            seen = [*writes, *(each for each in own if each.reads)]
            is_seen_by_others = writes and any(idle_of.get(each.op) != idle for each in seen)
            # Only the thread that allocates memory may use it or free it.
            single = {op in idle_of for op in (allocation.operation, *(each.op for each in own))}
            is_single = writes or allocation.operation in idle_of
            is_split = isinstance(allocation, fir.Allocmem) and is_single and len(single) > 1
            if is_seen_by_others or is_split or self._escapes(allocation):
                yield allocation

    def _handed_over(self) -> Iterator[Allocation]:
        """The variables whose address the first thread loads, and the others then use."""
        for single in self.singles:
            inside = {op for outer in single.ops for op in walk(outer)}
            results = (result for op in single.ops for result in op.results)
            for address in filter(sources.is_address, results):
                start = defining_op(sources.trace(address, sources.Via.VIEW)[-1])
                is_loaded = start in inside and not is_a(start, fir.Alloca, fir.Allocmem)
                if is_loaded and not inside.issuperset(users(address)):
                    location = self._accesses.locate(address)
                    yield from filter(None, [allocation_of(location, self._region)])

    def _escapes(self, allocation: Allocation) -> bool:
        """Whether its address goes where the analysis loses it, or where other threads find it."""
        if allocation.operation in self._opaque:
            return False
        own, addresses = self._accesses.locate(allocation.result), [allocation.result]
        for address, user in (use for each in addresses for use in uses_of_address(each)):
            if memory.is_capture(user):
                continue  # The analysis takes it for an argument of the call.
            if (store := fir.Store.of(user)) and store.value == address:
                holder = allocation_of(self._accesses.locate(store.memref), self._region)
                data = self._accesses.locate_data(store.memref)
                is_followed = data.has_root_of(own) or memory.Allocation() in data.path
                if holder is None or holder in self.shared or not is_followed:
                    return True
                addresses += [each for each in self._loaded_from(holder) if each not in addresses]
            elif self._has_unknown_access and (is_terminator(user) or is_a(user, arith.Select)):
                return True
        return False

    def _loaded_from(self, holder: Allocation) -> Iterator[Value]:
        """The addresses and descriptors that are read from a variable."""
        for access in self._uses.get(holder, ()):
            if (load := fir.Load.of(access.op)) and sources.is_address(load.result):
                yield load.result

    def _singles_in(self, scope: ir.Operation, idle: frozenset[ParDim]) -> Iterator[Single]:
        if not (idle := idle - loop_dims(scope)):
            return
        for block in (block for region in scope.regions for block in region):
            ops = [op for op in ops_in(block) if not is_terminator(op)]
            for needs_all, group in groupby(ops, self._needs_all.__contains__):
                if not needs_all:
                    yield from self._singles_among(list(group), idle)
                    continue
                for op in group:
                    if threads_of_callee(op) == {LANES} and idle == THREADS:
                        yield Single([op], idle, is_for_a_row=True)
                    elif op not in self._opaque:
                        yield from self._singles_in(op, idle)

    def _singles_among(self, ops: list[ir.Operation], idle: frozenset[ParDim]) -> Iterator[Single]:
        """As few as can be, since each takes two barriers."""
        run = set(ops)
        for is_kept_out, group in groupby(ops, lambda op: self._is_kept_out(op, run)):
            part = list(group)
            chosen = set() if is_kept_out else set(filter(self._is_single, part))
            while chosen:
                places = [place for place, op in enumerate(part) if op in chosen]
                span = part[places[0] : places[-1] + 1]
                grown = {*span, *(op for each in span for op in _statement_of(each, part))}
                if grown == chosen:
                    yield Single(span, idle)
                    break
                chosen = grown

    def _is_kept_out(self, op: ir.Operation, run: set[ir.Operation]) -> bool:
        """Whether it makes memory that each thread needs later, or that is set aside for all."""
        if op.name in ("llvm.intr.stacksave", "llvm.intr.stackrestore"):
            return True
        allocation = fir.Allocmem.of(op) or fir.Alloca.of(op)
        if allocation is not None and len(op.operands) + is_a(op, fir.Allocmem):
            return allocation in self.shared and is_placeable(allocation, self._accesses)
        if is_a(op, fir.If) and (inner := find(op, fir.Allocmem)):  # If the original has storage.
            only_allocates = not any(access.writes for access in self._accesses.inside(op))
            return only_allocates and all(self._is_kept_out(each.operation, run) for each in inner)
        if (free := fir.Freemem.of(op)) is not None:
            freed = allocation_of(self._accesses.locate(free.heapref), self._region)
            return freed is not None and self._is_kept_out(freed.operation, run)
        if is_a(op, hlfir.Associate):
            ends = users(op.results[2]) if len(op.results) > 2 else []
            return any(end not in run for end in ends)
        if is_a(op, hlfir.EndAssociate):
            return (start := defining_op(op.operands[0])) is not None and start not in run
        return False

    def _is_single(self, op: ir.Operation) -> bool:
        is_packing = find(op, hlfir.CopyIn, hlfir.CopyOut)
        if is_packing or any(each in self.shared for each in find(op, fir.Allocmem)):
            return True
        return any(
            access.is_atomic or (access.writes and not self._is_each_threads(access))
            for access in self._accesses.inside(op)
        )

    def _is_each_threads(self, access: memory.Access) -> bool:
        """Whether it is to memory of which all threads have copies that are alike."""
        if allocation := self._allocation(access):
            return allocation not in self.shared and PARTIAL_RESULT not in allocation.attributes
        root = access.location.root
        if isinstance(root, str) or access.location.origin is not memory.Origin.ALLOCATED:
            return False
        return is_defined_inside(root, self._region)  # A temporary of HLFIR's.

    def _barriers_of(self, work: ir.Operation) -> Barriers:
        """Threads come to it and leave it at different times."""
        team, idle = self._team, self._team.idle_at(work)
        if threads_of_callee(work) == {LANES} and idle == THREADS:
            return Barriers(work, idle, False, False)  # It gets those of its predicate region.
        if team.is_routine or not loop_dims(work):
            return Barriers(work, idle, True, True)
        inside = set(walk(work))
        own: list[memory.Access] = []
        others: list[memory.Access] = []
        for access in self._all:
            allocation = self._allocation(access)
            if allocation in self.shared or not (allocation or self._is_each_threads(access)):
                (own if access.op in inside else others).append(access)
        written = {each.location for each in own if each.writes}
        touched = {each.location for each in own}
        conflicts = any(
            memory.may_overlap(other.location, location)
            for other in others
            for location in (touched if other.writes else written)
        )
        is_repeated = any(not is_a(op, fir.If, scf.If) for op in team.ops_around(work))
        return Barriers(work, idle, conflicts, conflicts or (is_repeated and bool(written)))


def _statement_of(op: ir.Operation, part: list[ir.Operation]) -> list[ir.Operation]:
    """The ops among these that share an expression or a temporary with it."""

    def is_tie(value: Value) -> bool:
        is_temporary = defining_op(value, hlfir.Associate) is not None
        return is_temporary or isinstance(type_of(value), types.Expr)

    related = [user for result in op.results if is_tie(result) for user in users(result)]
    inputs = (value for inner in walk(op) for value in inner.operands if is_tie(value))
    related += filter(None, map(defining_op, inputs))
    outer = {each for other in related for each in (other, *ancestors(other))}
    return [each for each in part if each in outer] if related else []
