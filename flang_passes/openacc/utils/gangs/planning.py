"""Decides how many gangs run each compute region, and which work they share.

OpenACC lets an implementation launch fewer gangs than are asked for. So one gang is always right,
and is the answer wherever more could give another result than the program's author meant.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from mlir import ir

from flang_passes import Report, acc, find, fir, func, hlfir, is_a, known_integer, memory, walk
from flang_passes.openacc.utils.device_clauses import DeviceType, routine_level
from flang_passes.openacc.utils.dimensions import ParDim, launch_widths
from flang_passes.openacc.utils.gangs import work
from flang_passes.openacc.utils.gangs.effects import GangEffects
from flang_passes.openacc.utils.gangs.ownership import GangCode
from flang_passes.openacc.utils.policy import GANG_LEVELS
from flang_passes.openacc.utils.routine_dims import called_functions
from flang_passes.openacc.utils.serial_reasons import why_serial


class Gangs(Enum):
    ONE = auto()
    THREADS = auto()
    """As many as suit the device, but no more than `num_gangs`."""
    COUNTED = auto()
    """Just as many as `num_gangs` says."""
    EACH_LOOP = auto()
    """As in `kernels`: one thread runs the region, and each loop has threads of its own."""


class RegionPlan(NamedTuple):
    region: acc.ComputeRegion
    gangs: Gangs
    pieces: list[ir.Operation]
    locked: list[acc.ReductionCombineRegion]
    """The reductions into a variable that the threads share."""
    barriers: bool = False
    single_writes: tuple[ir.Operation, ...] = ()
    """The assignments that all gangs would make alike, and that the first one makes for all."""


class RoutinePlan(NamedTuple):
    body: ir.Operation
    """The function, or the compute region of its device copy."""
    pieces: list[ir.Operation]
    locked: list[acc.ReductionCombineRegion]
    only_shares_work: bool
    """If so, the number of gangs that call it makes no difference."""


class Planner:
    """Ask for all plans before carrying any out, so that one analysis of memory serves all."""

    def __init__(
        self, module: ir.Operation, report: Report, device: DeviceType, accesses: memory.Accesses
    ) -> None:
        self._report, self._device, self._memory = report, device, accesses
        self.routines = {
            function.operation: self.plan_routine(function.operation)
            for function in find(module, func.Func)
            if len(function.body.blocks) and routine_level(function, device) in GANG_LEVELS
        }

    def plan_routine(self, body: ir.Operation) -> RoutinePlan:
        """Any argument may be private to the calling gang, so no loop of lanes is shared."""
        every = work.gang_work(body, self._device)
        effects = self._effects(body, [op for op in every if not work.has_only_lane_clauses(op)])
        has_obstacle = _obstacle(effects, effects.redundant_call) or effects.needs_barriers
        locked = effects.code.reductions_into_shared()
        only_shares_work = bool(effects.pieces) and not has_obstacle
        return RoutinePlan(body, list(effects.pieces), locked, only_shares_work)

    def _effects(self, body: ir.Operation, pieces: list[ir.Operation]) -> GangEffects:
        """Beside gang work, a loop of lanes, or one that a gang needs whole, is not shared."""
        code = GangCode(self._memory, body)
        if not all(map(work.has_only_lane_clauses, pieces)):
            pieces = [piece for piece in pieces if not work.has_only_lane_clauses(piece)]
        effects = GangEffects(body, code, pieces)
        if any(map(work.asks_for_gangs, pieces)):
            kept = [p for p in pieces if work.asks_for_gangs(p) or not effects.leftovers(p)]
            return effects if kept == pieces else GangEffects(body, code, kept)
        return effects

    def plan_region(self, region: acc.ComputeRegion) -> RegionPlan:
        if region.origin == "acc.kernels" and not _asks_for_one_gang(region):
            return self._plan_kernels(region)
        return self.plan_gangs(region)

    def plan_gangs(self, region: acc.ComputeRegion) -> RegionPlan:
        """For gangs that all run the whole region. In `kernels` their number must not show."""
        one_gang = RegionPlan(region, Gangs.ONE, [], [])
        if _asks_for_one_gang(region):
            return one_gang
        counts = {} if region.origin == "acc.kernels" else work.gang_counts(region)
        effects = self._effects(region.operation, work.gang_work(region, self._device))
        pieces, locked = list(effects.pieces), effects.code.reductions_into_shared()
        call = effects.redundant_call or next(filter(self._does_more_than_share, pieces), None)
        if counts and _shows_number_of_gangs(effects, call):
            pieces = [piece for piece in pieces if not work.has_only_lane_clauses(piece)]
            exact = GangEffects(region.operation, effects.code, pieces)
            if _is_defined_for_several_gangs(exact):
                return RegionPlan(region, Gangs.COUNTED, pieces, locked, False, _single(exact))
            pieces = list(effects.pieces)
        if not any(not work.is_loop(piece) or work.can_be_split(piece) for piece in pieces):
            self._report.missed(region, "one gang runs the region: it has no loop to share")
            return one_gang
        if obstacle := _obstacle(effects, call):
            op, reason = obstacle
            self._report.missed(op, f"one gang runs the region: {reason}")
            return one_gang
        barriers = effects.needs_barriers
        return RegionPlan(region, Gangs.THREADS, pieces, locked, barriers, _single(effects))

    def _does_more_than_share(self, piece: ir.Operation) -> bool:
        plans = filter(None, map(self.routines.get, called_functions(piece)))
        return any(not plan.only_shares_work for plan in plans)

    def _plan_kernels(self, region: acc.ComputeRegion) -> RegionPlan:
        plan = RegionPlan(region, Gangs.EACH_LOOP, [], [])
        pending = work.children(region)[::-1]
        while pending:
            op = pending.pop()
            reason = why_serial(op)
            if work.is_loop(op) and work.can_be_split(op):
                code = GangCode(self._memory, *work.with_reductions(op))
                if (write := code.shared_temporary(code.accesses_in(walk(op)))) is None:
                    plan.pieces.append(op)
                    plan.locked.extend(code.reductions_into_shared())
                    continue
                reason = f"its iterations share {write.description}"
            if reason is not None:
                subject = "loop" if work.is_loop(op) else "statement"
                self._report.missed(op, f"the {subject} runs on one thread: {reason}")
            pending += work.children(op)[::-1]
        return plan


def _asks_for_one_gang(region: acc.ComputeRegion) -> bool:
    counts = work.gang_counts(region).values()
    is_one = bool(counts) and all(known_integer(count) == 1 for count in counts)
    return is_one or ParDim.SEQUENTIAL in launch_widths(region.operation)


def _shows_number_of_gangs(effects: GangEffects, call: ir.Operation | None) -> bool:
    """Whether the program could tell how many gangs ran it."""
    return bool(effects.redundant_update or call or effects.running_value)


def _is_defined_for_several_gangs(effects: GangEffects) -> bool:
    """Not if they race, or if each ends with a partial result that is added to nothing."""
    loses_partial_result = effects.partial_result and not effects.redundant_update
    return not (effects.race or effects.writes_before_sharing or loses_partial_result)


def _obstacle(effects: GangEffects, call: ir.Operation | None) -> tuple[ir.Operation, str] | None:
    """Why the threads cannot each be a gang, and where that shows."""
    if race := effects.race:
        return race.op, f"several would race to update {race.description}"
    if call is not None:
        return call, "each would repeat what this call does"
    own, update = effects.partial_result or effects.running_value, effects.redundant_update
    if own and not (update and _gathers_parts(effects)):
        return own.op, f"each would have its own value of {own.description}"
    if update and not own:
        return update.op, f"each would update {update.description}"
    if effects.needs_barriers and effects.may_miss_barrier:
        return effects.pieces[0], "they might not all come to this work"
    return None


def _gathers_parts(effects: GangEffects) -> bool:
    """Whether each gang may work out a part and add it to the whole, however many there are."""
    is_for_gangs = not any(map(work.has_only_lane_clauses, effects.pieces))
    return is_for_gangs and not effects.work_reads_partial_result


def _single(effects: GangEffects) -> tuple[ir.Operation, ...]:
    """No gang reads these outside the shared work, or `race` would have found them."""
    own = effects.partial_result or effects.running_value
    if own or effects.redundant_update or effects.redundant_call:
        return ()  # The gangs may differ in whether they write, and where.
    return tuple(
        dict.fromkeys(
            write.op
            for write in effects.redundant_writes
            if is_a(write.op, fir.Store, hlfir.Assign)
            and not effects.code.may_be_private(write.location)
        )
    )
