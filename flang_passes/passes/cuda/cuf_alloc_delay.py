"""The pass `cuf-alloc-delay`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, cmp_to_key
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.dominance import Dominance
from flang_passes.analysis.loops import loops
from flang_passes.dialects import arith, fir, ops, types
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.editing import move_before
from flang_passes.ir.traversal import defining_op, entry_block, next_op, ops_in, users
from flang_passes.passes.base import Pass, Report

_UNREACHABLE = "it is only used in unreachable code"


@dataclass(frozen=True)
class CufAllocDelay(Pass):
    """Allocate each CUDA Fortran descriptor just before its first use.

    A descriptor lives in managed memory, and allocating that binds the program to a device. So
    it must not happen on entry to a procedure that has yet to call cudaSetDevice.
    """

    name = "cuf-alloc-delay"
    anchor = "func.func"

    def run(self, function: ir.Operation, report: Report) -> None:
        (body,) = ops.regions(function)
        planner = _Planner(body)
        delays = []
        for alloc in _descriptor_allocations(body):
            try:
                delays.append(planner.plan(alloc))
            except _Declined as reason:
                _decline(alloc, str(reason), report)

        # From the last to the first, so that descriptors with one first use keep their order.
        fronts: dict[ir.Operation, ir.Operation] = {}
        in_place = set()
        for group, target, _ in reversed(delays):
            if all(map(_is_next, group, [*group[1:], fronts.get(target, target)])):
                in_place.add(group[0])
                fronts[target] = group[0]

        for group, target, before_loop in delays:
            if group[0] in in_place:
                _decline(group[0], "it cannot be allocated any later", report)
                continue
            for op in group:
                move_before(op, fronts.get(target, target))
            report.count("descriptors delayed")
            if report.wants_remarks:
                place = "the loop that first uses it" if before_loop else "its first use"
                report.passed(group[0], f"{_subject(group[0])} is delayed until {place}")


def _decline(alloc: ir.Operation, reason: str, report: Report) -> None:
    report.count("descriptors left in place")
    if report.wants_remarks:
        report.missed(alloc, f"{_subject(alloc)} is not delayed: {reason}")


def _subject(alloc: ir.Operation) -> str:
    return f"the descriptor of {fir.describe(alloc.result)}"


def _descriptor_allocations(body: ir.Region) -> list[ir.Operation]:
    entry = entry_block(body)
    allocs = [] if entry is None else [op for op in ops_in(entry) if op.name == "cuf.alloc"]
    return [op for op in allocs if types.is_box_address(type_of(op.result))]


class _Declined(Exception):
    """Why a descriptor stays where it is."""


class _Delay(NamedTuple):
    group: list[ir.Operation]
    """The allocation, then the ops that set the descriptor up."""
    target: ir.Operation
    """The op that they go before."""
    before_loop: bool


class _HostTuple(NamedTuple):
    """The addresses that a procedure hands to its internal procedures."""

    first_read: ir.Operation | None
    """A point that comes before every read."""
    stores: Counter[int | None]
    """How many stores each slot has. None stands for a slot that is not known."""


class _Planner:
    """Decides every move in one function. No move affects another, so none is made yet."""

    def __init__(self, body: ir.Region) -> None:
        self.body = body
        self.dominance = Dominance()
        self.tuples: dict[Value, _HostTuple] = {}
        self.above_loop: dict[ir.Block, ir.Block | None] = {}

    def plan(self, alloc: ir.Operation) -> _Delay:
        stores, declares = _set_up(alloc)
        uses, captures = self._uses(declares)
        first_use = self.dominance.meeting_point(self.body, uses)
        if first_use is None:
            raise _Declined(_UNREACHABLE if uses else "it is never used")
        target = self._outside_loops(first_use)

        precedes = self.dominance.op_dominates
        if not all(precedes(store, target) for store in stores):
            raise _Declined("it is not always initialised before its first use")
        stores.sort(key=cmp_to_key(lambda a, b: -1 if precedes(a, b) else 1))

        group = [alloc, *stores, *declares, *captures]
        own = {op.result for op in (alloc, *declares)}
        inputs = (value for op in group for value in op.operands if value not in own)
        if not all(self.dominance.value_dominates(value, target) for value in inputs):
            raise _Declined("setting it up needs a value that is computed after its first use")
        return _Delay(group, target, target is not first_use)

    def _uses(self, declares: list[ir.Operation]) -> tuple[list[ir.Operation], list[ir.Operation]]:
        """The ops that need the descriptor, and the stores that put it in a host tuple.

        Such a store moves with the allocation, and whatever reads the tuple is the use.
        """
        uses, captures = [], []
        for user in (user for declare in declares for user in users(declare.result)):
            if (host := self._tuple_filled_by(user)) is None:
                uses.append(user)
                continue
            captures.append(user)
            if host.first_read is not None:
                if not self.dominance.op_dominates(user, host.first_read):
                    raise _Declined("its host-association tuple can be read before it is filled")
                uses.append(host.first_read)
        return uses, captures

    def _tuple_filled_by(self, op: ir.Operation) -> _HostTuple | None:
        """The tuple, if this is the only store to a slot of one that the function allocates.

        Any other store could move past a read that is not seen here, or past a second store.
        """
        if op.name != "fir.store":
            return None
        address = ops.operand(op, "memref")
        slot = defining_op(address, "fir.coordinate_of")
        if slot is None or type_of(address).name != "!fir.llvm_ptr":
            return None
        base = ops.operand(slot, "ref")
        is_tuple = isinstance(types.pointee(type_of(base)), types.Tuple)
        if not is_tuple or defining_op(base, "fir.alloca") is None:
            return None
        if base not in self.tuples:
            self.tuples[base] = self._host_tuple(base)
        host = self.tuples[base]
        return host if host.stores[_slot_number(slot)] == 1 and not host.stores[None] else None

    def _host_tuple(self, base: Value) -> _HostTuple:
        reads, written = [], []
        for user in users(base):
            if user.name != "fir.coordinate_of":
                reads.append(user)
                continue
            for access in users(user.result):
                if fir.is_store_to(access, user.result):
                    written.append(_slot_number(user))
                else:
                    reads.append(access)
        return _HostTuple(self.dominance.meeting_point(self.body, reads), Counter(written))

    @cached_property
    def _looping_blocks(self) -> set[ir.Block]:
        return {block for loop in loops(self.body) for block in loop.blocks}

    def _outside_loops(self, op: ir.Operation) -> ir.Operation:
        """The op itself if it runs at most once, or else the latest such op before it."""
        block: ir.Block | None = op.block
        climbed = []
        while block is not None and block in self._looping_blocks:
            climbed.append(block)
            tree = self.dominance.tree(block)
            block = self.above_loop.get(block) or tree.immediate_dominator(block)
        if not climbed:
            return op
        self.above_loop.update(dict.fromkeys(climbed, block))
        if block is None or (terminator := self.dominance.terminator(block)) is None:
            raise _Declined(_UNREACHABLE)
        return terminator


def _set_up(alloc: ir.Operation) -> tuple[list[ir.Operation], list[ir.Operation]]:
    """The stores that initialise a descriptor, and its declarations."""
    stores, declares = [], []
    for user in reversed(users(alloc.result)):
        if user.name == "fir.declare":
            declares.append(user)
        elif fir.is_store_to(user, alloc.result):
            stores.append(user)
        else:
            raise _Declined(f"'{user.name}' uses its address without a fir.declare")
    if not declares:
        raise _Declined("it has no fir.declare")
    return stores, declares


def _slot_number(slot: ir.Operation) -> int | None:
    indices = ops.operands(slot, "coor")
    return arith.constant_value(indices[0]) if len(indices) == 1 else None


def _is_next(op: ir.Operation, other: ir.Operation) -> bool:
    return (following := next_op(op)) is not None and following == other
