"""Carries out the plans for compute regions and gang routines."""

from __future__ import annotations

from functools import reduce

from mlir import ir

from flang_passes.backends.host import runtime, sharing, work
from flang_passes.backends.host.control_flow import inline_body, open_loop
from flang_passes.backends.host.planning import (
    Gangs,
    RegionPlan,
    RoutinePlan,
    gang_counts,
)
from flang_passes.backends.host.runtime import ONLY_GANG, Gang
from flang_passes.dialects import acc, omp
from flang_passes.dialects.ods.build import Builder
from flang_passes.fortran.arithmetic import Arithmetic, Term
from flang_passes.ir.editing import move_to
from flang_passes.ir.report import Report
from flang_passes.ir.traversal import find


class Launcher:
    def __init__(self, threads: bool, report: Report) -> None:
        self._threads, self._report = threads, report
        self._locked: set[acc.ReductionCombineRegion] = set()

    def lower_gang_routine(self, plan: RoutinePlan) -> None:
        builder = Builder.at_start(plan.function.entry_block)
        gang = runtime.announced_gang(builder)
        runtime.announce_gang(builder, ONLY_GANG)
        self._share(plan.work, gang)
        self._locked.update(plan.locked)

    def lower_compute_region(self, plan: RegionPlan) -> None:
        region, builder = plan.region, Builder.before(plan.region)
        self._report.count("compute regions lowered")
        self._locked.update(plan.locked)
        if plan.gangs is Gangs.COUNTED:
            builder, gang = self._open_each_gang(builder, _gang_count(region, builder) or 1)
            self._share(plan.work, gang)
        elif plan.gangs is Gangs.THREADS and self._threads:
            builder, gang = runtime.open_team(builder, _gang_count(region, builder))
            for piece in plan.work if plan.barriers else ():
                omp.Barrier.create(Builder.before(piece))
                omp.Barrier.create(Builder.after(work.with_reductions(piece)[-1]))
            self._share(plan.work, gang)
        elif plan.gangs is Gangs.EACH_LOOP and self._threads:
            most = _gang_count(region, builder)
            for loop in plan.work:
                code = work.with_reductions(loop)
                inside, gang = runtime.open_team(Builder.before(loop), most)
                for op in code:
                    move_to(op, inside.point)
                self._share([loop], gang)
        inline_body(region, builder)

    def inline_reductions(self, module: ir.Operation) -> None:
        for combine in find(module, acc.ReductionCombineRegion):
            builder = Builder.before(combine)
            if self._threads and combine in self._locked:
                builder = runtime.open_critical(builder, "__acc_host_reduction")
            inline_body(combine, builder)
        for init in find(module, acc.ReductionInit):
            inline_body(init)

    def _open_each_gang(self, builder: Builder, count: Term) -> tuple[Builder, Gang]:
        thread = ONLY_GANG
        if self._threads:
            builder, thread = runtime.open_team(builder, count)
        builder, number = open_loop(builder, *sharing.block_of(Arithmetic(builder), count, thread))
        return builder, Gang(number, count)

    def _share(self, pieces: list[ir.Operation], gang: Gang) -> None:
        for piece in pieces:
            if piece.name not in work.LOOPS:
                self._report.passed(piece, "the gangs share the work of the routine")
            elif work.can_be_split(piece):
                self._report.passed(piece, "the loop is shared among the gangs")
                self._report.count("loops shared")
            else:
                self._report.missed(piece, "the loop cannot be split, so the first gang runs it")
            sharing.share(piece, gang)


def _gang_count(region: acc.ComputeRegion, builder: Builder) -> Term | None:
    math = Arithmetic(builder)
    counts = [math.maximum(math.term(count), 1) for count in gang_counts(region)]
    return reduce(math.multiply, counts) if counts else None
