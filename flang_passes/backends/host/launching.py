"""Carries out the plans for compute regions and gang routines."""

from __future__ import annotations

from collections.abc import Collection
from functools import reduce

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, omp, scf
from flang_passes import Builder, IRMapping, Report
from flang_passes import clone, enclosing, find, inline_body, is_a, move_to, walk
from flang_passes.backends.host import large_copies
from flang_passes.backends.host import runtime
from flang_passes.backends.host import sharing
from flang_passes.openacc.utils.gangs import work
from flang_passes.backends.host.control_flow import open_loop
from flang_passes.openacc.utils.gangs.planning import Gangs, RegionPlan, RoutinePlan
from flang_passes.backends.host.runtime import ONLY_GANG, Gang
from flang_passes.openacc.utils.dimensions import ParDim

_FEWEST_TRIPS_IN_SERIAL_LOOP = 2048
"""Starting the threads costs about as much as this many iterations of a simple loop."""


class Launcher:
    def __init__(self, threads: bool, report: Report) -> None:
        self._threads, self._report = threads, report
        self._locked: set[acc.ReductionCombineRegion] = set()

    def lower_gang_routine(self, plan: RoutinePlan) -> None:
        builder = Builder.at_start(plan.body.regions[0].blocks[0])
        gang = runtime.announced_gang(builder)
        runtime.announce_gang(builder, ONLY_GANG)
        for piece in plan.pieces:
            self._share(piece, gang)
        self._locked.update(plan.locked)

    def lower_compute_region(self, plan: RegionPlan) -> None:
        self._report.count("compute regions lowered")
        self._locked.update(plan.locked)
        if plan.gangs is Gangs.COUNTED:
            self._launch_each_gang(plan)
        elif plan.gangs is Gangs.THREADS and self._threads:
            self._launch_team(plan)
        elif plan.gangs is Gangs.EACH_LOOP and self._threads:
            most = _total(_gang_counts(plan.region), plan.region)
            for loop in plan.pieces:
                self._launch_loop(loop, most)
        large_copies.move_to_heap([plan.region.operation])
        inline_body(plan.region)

    def lock_reductions(self, module: ir.Operation) -> None:
        for combine in find(module, acc.ReductionCombineRegion):
            if self._threads and combine in self._locked:
                lock = runtime.open_critical(Builder.before(combine), "__acc_host_reduction")
                move_to(combine, lock.point)

    def _launch_team(self, plan: RegionPlan) -> None:
        most = _total(_gang_counts(plan.region), plan.region)
        builder, gang = runtime.open_team(Builder.before(plan.region), most)
        move_to(plan.region, builder.point)
        for piece in plan.pieces:
            if plan.barriers:
                omp.Barrier.create(Builder.before(piece))
                omp.Barrier.create(Builder.after(work.with_reductions(piece)[-1]))
            self._share(piece, gang)
        for write in plan.single_writes:
            sharing.give_to_first_gang(write, gang)

    def _launch_each_gang(self, plan: RegionPlan) -> None:
        counts = _gang_counts(plan.region)
        total = _total(counts, plan.region) or 1
        builder, thread = Builder.before(plan.region), ONLY_GANG
        if self._threads:
            builder, thread = runtime.open_team(builder, total)
        builder, number = open_loop(
            builder, *sharing.block_of(fortran.Arithmetic(builder), total, thread)
        )
        move_to(plan.region, builder.point)
        gang, math = Gang(number, total), fortran.Arithmetic(Builder.before(plan.region))
        for piece in plan.pieces:
            for each in *work.inner_gang_loops(piece), piece:
                self._share(
                    each, _gang_along(math, gang, counts, work.gang_dimensions(each, "host"))
                )
        for write in plan.single_writes:
            sharing.give_to_first_gang(write, gang)

    def _launch_loop(self, loop: ir.Operation, most: fortran.Term | None) -> None:
        code, builder = work.with_reductions(loop), Builder.before(loop)
        if (short := _short_loop_in_serial_loop(loop)) is not None:
            math = fortran.Arithmetic(builder)
            trips = reduce(math.multiply, sharing.trip_counts(math, short))
            limit = math.value(_FEWEST_TRIPS_IN_SERIAL_LOOP)
            is_long = arith.compare(builder, "sge", math.value(trips), limit)
            choice = fir.if_then(builder, is_long, otherwise=True)
            builder, serial = (Builder.at_start(region.blocks[0]) for region in choice.regions)
            mapping: IRMapping = {}
            for op in code:
                clone(op, serial.point, mapping)
        inside, gang = runtime.open_team(builder, most)
        for op in code:
            move_to(op, inside.point)
        large_copies.move_to_heap(code)
        self._share(loop, gang)

    def _share(self, piece: ir.Operation, gang: Gang) -> None:
        if not work.is_loop(piece):
            self._report.passed(piece, "the gangs share the work of the routine")
        elif work.can_be_split(piece):
            self._report.passed(piece, "the loop is shared among the gangs")
            self._report.count("loops shared")
        else:
            self._report.missed(piece, "the loop cannot be split, so the first gang runs it")
        sharing.share(piece, gang)


def _short_loop_in_serial_loop(loop: ir.Operation) -> scf.Parallel | None:
    """The loop, if its iterations are simple and a serial loop starts it again and again."""
    around = enclosing(loop, acc.ComputeRegion, scf.For, scf.ExecuteRegion, fir.DoLoop)
    inner = (op for op in walk(loop) if op != loop)
    is_simple = not any(
        is_a(op, fir.Call, fir.Dispatch, hlfir.Elemental) or work.is_loop(op) for op in inner
    )
    return scf.Parallel.of(loop) if is_simple and not is_a(around, acc.ComputeRegion) else None


def _gang_counts(region: acc.ComputeRegion) -> dict[ParDim, fortran.Term]:
    math = fortran.Arithmetic(Builder.before(region))
    return {dim: math.maximum(math.term(n), 1) for dim, n in work.gang_counts(region).items()}


def _total(counts: dict[ParDim, fortran.Term], region: acc.ComputeRegion) -> fortran.Term | None:
    math = fortran.Arithmetic(Builder.before(region))
    return reduce(math.multiply, counts.values()) if counts else None


def _gang_along(
    math: fortran.Arithmetic,
    gang: Gang,
    counts: dict[ParDim, fortran.Term],
    dimensions: Collection[ParDim],
) -> Gang:
    """A gang's number and the number of gangs, counting only these dimensions of `num_gangs`."""
    if counts.keys() <= set(dimensions):
        return gang
    along, rest = ONLY_GANG, gang.number
    for dimension, count in counts.items():
        if dimension in dimensions:
            number = math.add(along.number, math.multiply(math.remainder(rest, count), along.total))
            along = Gang(number, math.multiply(along.total, count))
        rest = math.divide(rest, count)
    return along
