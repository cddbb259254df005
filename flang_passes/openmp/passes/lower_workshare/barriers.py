"""Where the threads need not wait for each other: after the last unit of a block, as a rule."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice

from flang_passes import Report, fir, is_a, memory
from flang_passes.openmp.passes.lower_workshare.planning import ControlFlow, Plan, Serial, Unit
from flang_passes.openmp.passes.lower_workshare.thread_memory import ThreadMemory

# A barrier is always safe. These limits keep the time to prove one needless linear.
_MAX_UNITS = 64
_MAX_PAIRS = 10_000


def drop_barriers(plan: Plan, report: Report) -> None:
    """Set `nowait` on the last unit of each block, unless it races with what may come next."""
    own = ThreadMemory(plan.workshare)

    @cache
    def shared_accesses(unit: Unit) -> list[memory.Access]:
        return [access for access in plan.memory.inside(*unit.ops) if access.location not in own]

    for unit in plan.units:
        if unit.following is not None or not _is_work(unit):
            continue
        others = list(islice(_work_until_barrier(unit), _MAX_UNITS))
        unit.nowait = _always_waits(unit) or (
            len(others) < _MAX_UNITS
            and not any(_race(shared_accesses(unit), shared_accesses(other)) for other in others)
        )
        if not unit.nowait:
            report.missed(unit.ops[0], "barrier kept: the work that follows may use the same data")


def _is_work(unit: Unit) -> bool:
    return unit.needs_single if isinstance(unit, Serial) else not isinstance(unit, ControlFlow)


def _always_waits(unit: Unit) -> bool:
    """A broadcast has a barrier of its own, even with `nowait`."""
    return isinstance(unit, Serial) and unit.broadcasts


def _work_until_barrier(start: Unit) -> Iterator[Unit]:
    """What a thread may run while another is still in a unit."""
    pending, seen = _successors(start), set()
    while pending:
        if (unit := pending.pop()) in seen:
            continue
        seen.add(unit)
        if _is_work(unit):
            yield unit
            if unit.following is not None or _always_waits(unit):
                continue
        pending += _successors(unit)
        if isinstance(unit, ControlFlow):
            pending += _entries(unit)


def _successors(unit: Unit) -> list[Unit]:
    if unit.following is not None:
        return [unit.following]
    if unit.parent is None:
        return []
    return _successors(unit.parent) + (_entries(unit.parent) if unit.parent.repeats else [])


def _entries(unit: ControlFlow) -> list[Unit]:
    return [units[0] for units in unit.blocks.values() if units]


def _race(first: list[memory.Access], second: list[memory.Access]) -> bool:
    return len(first) * len(second) > _MAX_PAIRS or any(
        (a.writes or b.writes) and memory.may_overlap(a.location, b.location)
        for a in first
        for b in second
        # The iterations of a FORALL never assign to the same element.
        if not (a.op == b.op and is_a(a.op, fir.Store))
    )
