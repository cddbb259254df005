"""Decides how many gangs run each compute region, and which work they share.

OpenACC lets an implementation launch fewer gangs than are asked for. So one gang is always right,
and is the answer wherever more could give another result than the program's author meant.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.value_bounds import known_integer
from flang_passes.backends.host import work
from flang_passes.backends.host.accesses import Scope
from flang_passes.backends.host.dependence import prove_auto_loops
from flang_passes.backends.host.survey import (
    Survey,
    accesses_of,
    reductions_into_shared,
    shared_temporary,
    users_code,
)
from flang_passes.dialects import acc, func
from flang_passes.ir import Value
from flang_passes.ir.report import Report
from flang_passes.ir.traversal import find, walk
from flang_passes.openacc.utils.dimensions import ParDim, launch_widths


class Gangs(Enum):
    ONE = auto()
    THREADS = auto()
    """A gang for each thread, but no more than `num_gangs`."""
    COUNTED = auto()
    """Just as many as `num_gangs` says. A thread runs its gangs one after the other."""
    EACH_LOOP = auto()
    """As in `kernels`: one thread runs the region, and each loop has threads of its own."""


class RegionPlan(NamedTuple):
    region: acc.ComputeRegion
    gangs: Gangs
    work: list[ir.Operation]
    locked: list[acc.ReductionCombineRegion]
    """The reductions into a variable that the threads share."""
    barriers: bool = False


class RoutinePlan(NamedTuple):
    function: func.Func
    work: list[ir.Operation]
    locked: list[acc.ReductionCombineRegion]
    is_plain: bool
    """Whether it only shares work, so that the number of gangs makes no difference."""


def gang_counts(region: acc.ComputeRegion) -> list[Value]:
    """The arguments of `num_gangs`."""
    widths = launch_widths(region.operation)
    return [width for dim, width in widths.items() if dim.is_block and width is not None]


class Planner:
    def __init__(self, module: ir.Operation, report: Report) -> None:
        self._module, self._report = module, report
        self._routines: dict[ir.Operation, RoutinePlan] = {}

    def gang_routines(self) -> list[RoutinePlan]:
        for function in find(self._module, func.Func):
            if len(function.body.blocks) and work.is_gang_routine(function.operation):
                self._routines[function.operation] = _plan_routine(function)
        return list(self._routines.values())

    def compute_regions(self) -> list[RegionPlan]:
        return [self._plan_region(region) for region in find(self._module, acc.ComputeRegion)]

    def _plan_region(self, region: acc.ComputeRegion) -> RegionPlan:
        alone = RegionPlan(region, Gangs.ONE, [], [])
        counts = gang_counts(region)
        is_one = bool(counts) and all(known_integer(count) == 1 for count in counts)
        if is_one or ParDim.SEQUENTIAL in launch_widths(region.operation):
            return alone
        if region.origin == "acc.kernels":
            return self._plan_kernels(region)

        survey = Survey(region, work.gang_work(region))
        if any(map(work.asks_for_gangs, survey.work)):
            survey = _without_local_work(survey)
        pieces = list(survey.work)
        locked = reductions_into_shared(region.operation, survey.scope)
        call = survey.call or next(filter(self._calls_intricate_routine, pieces), None)
        sees_gangs = survey.tally or call or survey.running_value
        is_defined = survey.tally or not survey.partial_result
        if (
            counts
            and sees_gangs
            and is_defined
            and not (survey.race or survey.writes_before_sharing)
        ):
            return RegionPlan(region, Gangs.COUNTED, pieces, locked)
        if not any(piece.name not in work.LOOPS or work.can_be_split(piece) for piece in pieces):
            self._report.missed(region, "one gang runs the region: it has no loop to share")
            return alone
        if obstacle := _obstacle(survey, call):
            op, reason = obstacle
            self._report.missed(op, f"one gang runs the region: {reason}")
            return alone
        return RegionPlan(region, Gangs.THREADS, pieces, locked, survey.needs_barriers)

    def _calls_intricate_routine(self, piece: ir.Operation) -> bool:
        routine = work.called_gang_routine(piece)
        return routine in self._routines and not self._routines[routine].is_plain

    def _plan_kernels(self, region: acc.ComputeRegion) -> RegionPlan:
        prove_auto_loops(region, self._report)
        plan = RegionPlan(region, Gangs.EACH_LOOP, [], [])
        pending = work.children(region)[::-1]
        while pending:
            op = pending.pop()
            if op.name in work.LOOPS and work.can_be_split(op):
                code = work.with_reductions(op)
                scope = Scope({inner for outer in code for inner in walk(outer)})
                if (write := shared_temporary(accesses_of(users_code(op), scope))) is None:
                    plan.work.append(op)
                    plan.locked.extend(c for o in code for c in reductions_into_shared(o, scope))
                    continue
                reason = f"its iterations share {write.description}"
                self._report.missed(op, f"the loop runs on one thread: {reason}")
            pending += work.children(op)[::-1]
        return plan


def _obstacle(survey: Survey, call: ir.Operation | None) -> tuple[ir.Operation, str] | None:
    """Why the threads cannot each be a gang, and where that shows."""
    if race := survey.race:
        return race.op, f"several would race to update {race.description}"
    if call is not None:
        return call, "each would repeat what this call does"
    own = survey.partial_result or survey.running_value
    # With both, each gang works out a part and adds it to the whole, however many there are.
    if own and not survey.tally:
        return own.op, f"each would have its own value of {own.description}"
    if survey.tally and not own:
        return survey.tally.op, f"each would update {survey.tally.description}"
    if survey.needs_barriers and survey.may_miss_barrier:
        return survey.work[0], "they might not all come to this work"
    return None


def _plan_routine(function: func.Func) -> RoutinePlan:
    survey = _without_local_work(Survey(function, work.gang_work(function)))
    pieces = list(survey.work)
    is_plain = bool(pieces) and not (_obstacle(survey, survey.call) or survey.needs_barriers)
    locked = reductions_into_shared(function.operation, survey.scope)
    return RoutinePlan(function, pieces, locked, is_plain)


def _without_local_work(survey: Survey) -> Survey:
    """Each gang needs all that a loop without a `gang` clause leaves in the gang's variables."""
    pieces = [
        piece
        for piece in survey.work
        if work.asks_for_gangs(piece) or not survey.partial_result_of(piece)
    ]
    return survey if len(pieces) == len(survey.work) else Survey(survey.body, pieces)
