"""The pass `cuf-alloc-delay`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, cmp_to_key
from typing import NamedTuple

from mlir import ir

from flang_passes import arith, cuf, fir, func, types
from flang_passes import Declined, Pass, Report, Value
from flang_passes import defining_op, dominance, find, is_a, loops, move_before, next_op, type_of
from flang_passes import users

_UNREACHABLE = "it is only used in unreachable code"


@dataclass(frozen=True)
class CufAllocDelay(Pass):
    """Allocate each CUDA Fortran descriptor just before its first use.

    A descriptor lives in managed memory, and allocating that binds the program to a device. So
    it must not happen on entry to a procedure that has yet to call cudaSetDevice.
    """

    name = "cuf-alloc-delay"

    def run(self, function: func.Func, report: Report) -> None:
        if not (allocs := find(function, cuf.Alloc)):
            return
        planner, entry, delays = _Planner(function), function.entry_block, {}
        for alloc in allocs:
            if alloc.block == entry and isinstance(alloc.in_type, types.Box):
                try:
                    delays[alloc] = planner.plan(alloc)
                except Declined as reason:
                    _decline(alloc, str(reason), report)

        # Descriptors with one first use keep their order, so each goes above those already there.
        topmost: dict[ir.Operation, ir.Operation] = {}
        for alloc, (group, target, _) in reversed([*delays.items()]):
            is_at_target = next_op(group[-1]) == topmost.get(target, target)
            if is_at_target and [*map(next_op, group[:-1])] == group[1:]:
                _decline(alloc, "it cannot be allocated any later", report)
                topmost[target] = alloc.operation
                del delays[alloc]

        for alloc, (group, target, place) in delays.items():
            anchor = topmost.get(target, target)
            for member in group:
                move_before(member, anchor)
            report.count("descriptors delayed")
            if report.wants_remarks:
                report.passed(alloc, f"{_subject(alloc)} is delayed until {place}")


def _decline(alloc: cuf.Alloc, reason: str, report: Report) -> None:
    report.count("descriptors left in place")
    report.missed(alloc, f"{_subject(alloc)} is not delayed: {reason}")


def _subject(alloc: cuf.Alloc) -> str:
    return f"the descriptor of {fir.describe(alloc.result)}"


class _Delay(NamedTuple):
    group: list[ir.Operation]
    """The allocation, then the ops that set the descriptor up."""
    target: ir.Operation
    """The op that they go before."""
    place: str
    """The target, as a remark names it."""


class _HostTuple(NamedTuple):
    """The addresses that a procedure hands to its internal procedures."""

    first_read: ir.Operation | None
    """A point that comes before every read."""
    stores: Counter[int | None]
    """How many stores each slot has. None stands for a slot that is not known."""


class _Planner:
    """Decides every move in one function. No move affects another, so none is made yet."""

    def __init__(self, function: func.Func) -> None:
        self.body = function.body
        self.dominance = dominance(function)
        self.tuples: dict[Value, _HostTuple] = {}
        self.block_above_loop: dict[ir.Block, ir.Block | None] = {}

    def plan(self, alloc: cuf.Alloc) -> _Delay:
        stores, declares = _stores_and_declares(alloc)
        uses, captures = self._uses_and_captures(declares)
        if (first_use := self.dominance.meeting_point(self.body, uses)) is None:
            raise Declined(_UNREACHABLE if uses else "it is never used")
        target = self._outside_loops(first_use)

        precedes = self.dominance.op_dominates
        if not all(precedes(store, target) for store in stores):
            raise Declined("it is not always initialised before its first use")
        stores.sort(key=cmp_to_key(lambda a, b: -1 if precedes(a, b) else 1))

        group = [alloc.operation, *stores, *declares, *captures]
        own = {result for op in group for result in op.results}
        inputs = (value for op in group for value in op.operands if value not in own)
        if not all(self.dominance.value_dominates(value, target) for value in inputs):
            raise Declined("setting it up needs a value that is computed after its first use")
        place = "its first use" if target == first_use else "the loop that first uses it"
        return _Delay(group, target, place)

    def _uses_and_captures(
        self, declares: list[ir.Operation]
    ) -> tuple[list[ir.Operation], list[ir.Operation]]:
        """The ops that need the descriptor, and the stores that put it in a host tuple.

        Such a store moves with the allocation, and whatever reads the tuple is the use.
        """
        uses, captures = [], []
        for user in (user for declare in declares for user in users(declare.result)):
            if not (store := fir.Store.of(user)) or not (host := self._tuple_filled_by(store)):
                uses.append(user)
                continue
            captures.append(user)
            if host.first_read is not None:
                if not self.dominance.op_dominates(store, host.first_read):
                    raise Declined("its host-association tuple can be read before it is filled")
                uses.append(host.first_read)
        return uses, captures

    def _tuple_filled_by(self, store: fir.Store) -> _HostTuple | None:
        """The tuple, if this is the only store to a slot of one that the function allocates.

        Any other store could move past a read that is not seen here, or past a second store.
        """
        slot = defining_op(store.memref, fir.CoordinateOf)
        if not slot or not _is_tuple_slot(type_of(store.memref)):
            return None
        alloca = defining_op(slot.ref, fir.Alloca)
        if not alloca or not isinstance(alloca.in_type, types.Tuple):
            return None
        if slot.ref not in self.tuples:
            self.tuples[slot.ref] = self._host_tuple(slot.ref)
        host = self.tuples[slot.ref]
        return host if host.stores[_slot_number(slot)] == 1 and not host.stores[None] else None

    def _host_tuple(self, address: Value) -> _HostTuple:
        reads, written = [user for user in users(address) if not fir.CoordinateOf.of(user)], []
        for slot in users(address, fir.CoordinateOf):
            for access in users(slot.result):
                if fir.is_store_to(access, slot.result):
                    written.append(_slot_number(slot))
                else:
                    reads.append(access)
        return _HostTuple(self.dominance.meeting_point(self.body, reads), Counter(written))

    @cached_property
    def _blocks_in_loops(self) -> set[ir.Block]:
        return {block for loop in loops(self.body) for block in loop.blocks}

    def _outside_loops(self, op: ir.Operation) -> ir.Operation:
        """The op itself if it runs at most once, or else the latest such op before it."""
        block: ir.Block | None = op.block
        climbed = []
        while block is not None and block in self._blocks_in_loops:
            climbed.append(block)
            tree = self.dominance.tree(block)
            block = self.block_above_loop.get(block) or tree.immediate_dominator(block)
        if not climbed:
            return op
        self.block_above_loop.update(dict.fromkeys(climbed, block))
        if block is None or (terminator := self.dominance.terminator(block)) is None:
            raise Declined(_UNREACHABLE)
        return terminator


def _stores_and_declares(alloc: cuf.Alloc) -> tuple[list[ir.Operation], list[ir.Operation]]:
    """The ops that initialise and declare a descriptor. No other may use its address."""
    address, stores, declares = alloc.result, [], []
    for user in reversed(users(address)):
        if is_a(user, fir.Declare):
            declares.append(user)
        elif fir.is_store_to(user, address):
            stores.append(user)
        else:
            raise Declined(f"'{user.name}' uses its address without a fir.declare")
    if not declares:
        raise Declined("it has no fir.declare")
    return stores, declares


def _is_tuple_slot(type: types.Type) -> bool:
    return type == types.llvm_pointer_to(types.pointee(type))


def _slot_number(slot: fir.CoordinateOf) -> int | None:
    return arith.constant_value(slot.coor[0]) if len(slot.coor) == 1 else None
