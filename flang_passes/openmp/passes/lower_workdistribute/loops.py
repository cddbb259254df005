"""Which loops of array statements can run in parallel, and the constructs that run them so."""

from __future__ import annotations

from typing import NamedTuple

from mlir import ir

from flang_passes import fir, memory, omp
from flang_passes import Builder, Report, Value
from flang_passes import clone_without_regions, defining_op, find, is_a, is_inside, live_ins
from flang_passes import move_to, users, walk
from flang_passes.openmp.utils.constructs import create_construct
from flang_passes.openmp.utils.loops import to_loop_nest
from flang_passes.openmp.utils.storage import is_stack_temporary


class ParallelLoop(NamedTuple):
    op: fir.DoLoop
    temporaries: list[fir.Alloca]
    """Stack slots outside that only the loop uses. Each thread needs its own."""


def parallel_loop(op: ir.Operation, slots: set[Value], report: Report) -> ParallelLoop | None:
    """None for another op. `slots` are the stack slots of the construct."""
    if (loop := fir.DoLoop.of(op)) is None:
        return None
    if not loop.unordered or loop.results or loop.reduce_operands:
        report.missed(loop, "loop not spread: it is ordered, or it has results")
        return None
    temporaries = [
        slot
        for value in live_ins(loop)
        if value in slots
        and (slot := defining_op(value, fir.Alloca))
        and is_stack_temporary(value)
        and all(is_inside(user, loop) for user in users(value))
    ]
    if _accumulates(loop, temporaries):
        report.missed(loop, "loop not spread: its iterations update the same memory")
        return None
    return ParallelLoop(loop, temporaries)


def _accumulates(loop: fir.DoLoop, temporaries: list[fir.Alloca]) -> bool:
    """Flang also calls a loop unordered if it sums integers in memory, as that of MATMUL does."""
    varying = {*loop.entry_block.arguments, *(slot.result for slot in temporaries)}
    for op in walk(loop)[1:]:
        has_regions = len(op.regions) > 0
        if has_regions or is_a(op, fir.Alloca, fir.Allocmem):
            varying.update(op.results)
        if not varying.isdisjoint(op.operands):
            varying.update(op.results)
            varying.update(a for region in op.regions for b in region for a in b.arguments)
    locate = memory.Accesses().locate
    updated = {locate(s.memref) for s in find(loop, fir.Store) if s.memref not in varying}
    read = {locate(load.memref) for load in find(loop, fir.Load)} if updated else ()
    return any(
        one.has_root_of(other) and memory.may_overlap(one, other)
        for one in updated
        for other in read
    )


def spread_over_teams(
    loop: ParallelLoop, model: omp.Teams, location: ir.Location, end: ir.Location
) -> None:
    """`teams distribute parallel do`, with the clauses of the model. It ends at `end`."""
    teams = omp.Teams(clone_without_regions(model, Builder.before(loop.op).point))
    terminator = omp.Terminator.create(Builder.in_new_block(teams.region, (), end))
    builder = Builder.before(terminator, location)
    builder = _open_parallel(builder, loop, composite=True)
    builder = create_construct(builder, omp.Distribute, composite=True).body
    wsloop = create_construct(builder.at(loop.op.location), omp.Wsloop, composite=True)
    to_loop_nest(loop.op, wsloop.body)


def spread_over_threads(loop: ParallelLoop, location: ir.Location) -> None:
    """`parallel do`."""
    builder = _open_parallel(Builder.before(loop.op, location), loop, composite=False)
    to_loop_nest(loop.op, create_construct(builder.at(loop.op.location), omp.Wsloop).body)


def _open_parallel(builder: Builder, loop: ParallelLoop, *, composite: bool) -> Builder:
    inside = create_construct(builder, omp.Parallel, composite=composite).body
    for slot in loop.temporaries:
        move_to(slot, inside.point)
    return inside
