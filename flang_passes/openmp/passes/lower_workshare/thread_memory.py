"""Keeping the threads' own copies of a stack slot alike.

Only one thread runs an `omp.single`, and not always the same one. What it leaves in a slot of its
own, such as the counter of a FORALL, must be sent to the others if later work reads that.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from mlir import ir

from flang_passes import fir, func, hlfir, memory, omp, sources, types
from flang_passes import Declined, Report, Value
from flang_passes import ancestors, clause_arguments, defining_op, enclosing, is_a, is_inside
from flang_passes import operands_first, type_of, users, walk
from flang_passes.openmp.utils.storage import is_stack_temporary

from .planning import ControlFlow, Plan, Serial, Unit, is_fixed_slot

_THREAD_SCOPES = (omp.Parallel, omp.Target, omp.Task, omp.Teams, func.AnyFunction)


class ThreadMemory:
    """The storage of which each thread that meets a workshare has its own."""

    def __init__(self, workshare: omp.Workshare) -> None:
        self._scope = enclosing(workshare, *_THREAD_SCOPES)
        clauses = clause_arguments(self._scope) if self._scope else {}
        self._private = {argument for _, argument in clauses.get("private_vars", ())}

    def __contains__(self, location: memory.Location) -> bool:
        if isinstance(location.root, str) or memory.Allocation() in location.path:
            return False
        if (slot := defining_op(location.root, fir.Alloca)) is not None:
            return enclosing(slot, *_THREAD_SCOPES) == self._scope
        return location.root in self._private


@dataclass
class _Use:
    """What one unit does with one slot."""

    written_in: set[ir.Block] = field(default_factory=set)
    stores: bool = False
    may_read_old: bool = False
    """Whether it may read what was there before."""
    loads_old: bool = False


def broadcast_thread_memory(plan: Plan, report: Report) -> None:
    """Fill in the `slots` of the serial units. Raises `Declined`."""
    own = ThreadMemory(plan.workshare)
    slots: defaultdict[Value, dict[Unit, _Use]] = defaultdict(dict)
    for unit in plan.units:
        if not isinstance(unit, ControlFlow):
            for slot, use in _uses_in(unit, own, plan.memory).items():
                slots[slot][unit] = use
    for slot, uses in slots.items():
        for unit in _writers_that_are_read(slot, uses, plan.workshare):
            if not isinstance(unit, Serial):
                if uses[unit].stores and is_stack_temporary(slot):
                    raise Declined("one of its loops fills a temporary on the stack")
            elif defining_op(slot) in unit.ops:
                continue
            elif _can_be_copied(slot):
                unit.slots.append(slot)
                report.passed(unit.ops[0], f"{fir.describe(slot)} is sent to the other threads")
            elif is_stack_temporary(slot):
                raise Declined("its loops use a temporary on the stack whose size is not constant")


def _is_view(op: ir.Operation) -> bool:
    """Whether an op gives its operand's data, or a part of that, and accesses none."""
    step = sources.source_of(op.results[0]) if len(op.results) else None
    return step is not None and step[1] in sources.Via.VIEW


def _uses_in(unit: Unit, own: ThreadMemory, accesses: memory.Accesses) -> dict[Value, _Use]:
    uses: defaultdict[Value, _Use] = defaultdict(_Use)
    for op in (inner for outer in unit.ops for inner in walk(outer) if not _is_view(inner)):
        for address in filter(sources.is_address, op.operands):
            slot = sources.trace(address, sources.Via.VIEW)[-1]
            if not defining_op(slot, fir.Load) and accesses.locate(slot) in own:
                _note(op, slot, uses[slot], accesses)
    return uses


def _note(op: ir.Operation, slot: Value, use: _Use, accesses: memory.Accesses) -> None:
    is_written = slot in {access.location.root for access in accesses.of(op) if access.writes}
    is_stored = is_written and is_a(op, fir.Store, fir.Copy, hlfir.Assign)
    # A call may fill a temporary. The functions in a workshare are pure, and change no variable.
    may_be_filled = is_written and is_stack_temporary(slot)
    blocks = (outer.block for outer in (op, *ancestors(op)) if outer.parent is not None)
    if not is_stored and use.written_in.isdisjoint(blocks):
        use.may_read_old = True
        use.loads_old |= is_a(op, fir.Load)
    if is_stored or may_be_filled:
        use.written_in.add(op.block)
        use.stores |= is_stored


def _writers_that_are_read(
    slot: Value, uses: dict[Unit, _Use], workshare: omp.Workshare
) -> list[Unit]:
    """The units that write what a later unit, or a later iteration, may read."""
    readers: defaultdict[ControlFlow | None, set[Unit]] = defaultdict(set)
    for unit, use in uses.items():
        if use.may_read_old:
            readers[unit.outermost_loop].add(unit)
    is_read_later = not is_stack_temporary(slot) and _is_read_outside(slot, workshare)
    writers = []
    for unit, use in reversed(uses.items()):
        beside = readers[unit.outermost_loop]
        is_read_again = use.loads_old or any(reader is not unit for reader in beside)
        if use.written_in and (is_read_later or (unit.outermost_loop and is_read_again)):
            writers.append(unit)
        is_read_later |= use.may_read_old
    return writers


def _is_read_outside(slot: Value, workshare: omp.Workshare) -> bool:
    def parts(address: Value) -> list[Value]:
        return [part for user in users(address) if _is_view(user) for part in user.results]

    return any(
        is_a(user, fir.Load, fir.Call, hlfir.Assign) and not is_inside(user, workshare)
        for address in operands_first([slot], parts)
        for user in users(address)
    )


def _can_be_copied(slot: Value) -> bool:
    """A copy of a variable's descriptor would have its data freed twice."""
    if (alloca := defining_op(slot)) is not None and not is_fixed_slot(alloca):
        return False
    return is_stack_temporary(slot) or types.is_trivial(types.pointee(type_of(slot)))
