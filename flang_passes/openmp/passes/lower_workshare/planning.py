"""Dividing a workshare into units of work, and finding the values that all threads need."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby, pairwise

from mlir import ir

from flang_passes import fir, memory, omp, types
from flang_passes import Declined, Value
from flang_passes import ancestor_in, ancestors, find, has_trait, inputs_of, is_a, is_effect_free
from flang_passes import is_terminator, ops_in, regions, type_of, users
from flang_passes.openmp.utils.storage import can_be_stored


@dataclass(eq=False)
class Unit:
    """Ops that follow each other in a block."""

    ops: list[ir.Operation]
    parent: ControlFlow | None
    following: Unit | None = None
    """The next one in the block."""
    nowait: bool = False

    @property
    def outermost_loop(self) -> ControlFlow | None:
        if self.parent is None:
            return None
        return self.parent.outermost_loop or (self.parent if self.parent.repeats else None)


class SharedLoop(Unit):
    """An `omp.workshare.loop_wrapper`."""


@dataclass(eq=False)
class ControlFlow(Unit):
    """An op such as `fir.do_loop` that has shared loops in it, so that every thread runs it."""

    blocks: dict[ir.Block, list[Unit]] = field(default_factory=dict)

    @property
    def repeats(self) -> bool:
        op = self.ops[0]
        return has_trait(op, "LoopLikeOpInterface") or any(len(r.blocks) > 1 for r in op.regions)


@dataclass(eq=False)
class Serial(Unit):
    """The ops between shared loops, which become an `omp.single`."""

    repeated: set[ir.Operation] = field(default_factory=set)
    """Those without effects that every thread can run too."""
    results: set[Value] = field(default_factory=set)
    """The values that the other threads are sent."""
    slots: list[Value] = field(default_factory=list)
    """Earlier stack slots whose contents they are sent."""

    @property
    def needs_single(self) -> bool:
        return len(self.repeated) < len(self.ops)

    @property
    def broadcasts(self) -> bool:
        return bool(self.results or self.slots) or any(map(is_fixed_slot, self.ops))


class Plan:
    """Raises `Declined`. Nothing is changed."""

    def __init__(self, workshare: omp.Workshare) -> None:
        self.workshare = workshare
        self.memory = memory.Accesses()
        self.units: list[Unit] = []
        """At any depth, in the order of the text."""
        wrappers = find(workshare, omp.WorkshareLoopWrapper)
        self._shared = {op for w in wrappers for op in (w.operation, *ancestors(w))}
        self.body = self._divide(workshare.entry_block, None)

    def _divide(self, block: ir.Block, parent: ControlFlow | None) -> list[Unit]:
        units: list[Unit] = []
        code = (op for op in ops_in(block) if not is_terminator(op))
        for is_shared, ops in groupby(code, self._shared.__contains__):
            if is_shared:
                units += (self._shared_unit(op, parent) for op in ops)
            else:
                units.append(_plan_serial(list(ops), parent))
                self.units.append(units[-1])
        for unit, following in pairwise(units):
            unit.following = following
        return units

    def _shared_unit(self, op: ir.Operation, parent: ControlFlow | None) -> Unit:
        unit = (SharedLoop if is_a(op, omp.WorkshareLoopWrapper) else ControlFlow)([op], parent)
        self.units.append(unit)
        if isinstance(unit, ControlFlow):
            unit.blocks = {b: self._divide(b, unit) for region in regions(op) for b in region}
        return unit


def is_fixed_slot(op: ir.Operation) -> bool:
    """Whether an op is a stack slot that each thread can have a copy of."""
    slot = fir.Alloca.of(op)
    return slot is not None and not slot.operands and not types.has_dynamic_size(slot.in_type)


def _plan_serial(ops: list[ir.Operation], parent: ControlFlow | None) -> Serial:
    serial, region, own = Serial(ops, parent), ops[0].block.region, set(ops)
    harmless = {op for op in ops if is_a(op, fir.AnyDeclare) or is_effect_free(op)}
    needed: set[Value] = set()
    computes_needed: set[ir.Operation] = set()
    for op in reversed(ops):
        for value in op.results:
            outer_users = (ancestor_in(region, user) for user in users(value))
            if any(user not in own or user in computes_needed for user in outer_users):
                needed.add(value)
        if op in harmless and not needed.isdisjoint(op.results):
            computes_needed.add(op)

    only_in_single: set[Value] = set()
    for op in ops:
        if op in harmless and only_in_single.isdisjoint(inputs_of(op)):
            serial.repeated.add(op)
        elif not is_fixed_slot(op):
            for value in op.results:
                if value in needed:
                    _check_can_be_sent(value, op)
                (serial.results if value in needed else only_in_single).add(value)
    return serial


def _check_can_be_sent(value: Value, op: ir.Operation) -> None:
    type = type_of(value)
    if is_a(op, fir.Alloca):
        raise Declined("its loops use a temporary on the stack whose size is not constant")
    if not can_be_stored(type) or types.is_reference(type):
        raise Declined(f"a value of type '{type}' cannot be sent to the other threads")
