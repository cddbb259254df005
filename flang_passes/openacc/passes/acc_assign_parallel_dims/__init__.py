"""The pass `acc-assign-parallel-dims`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, memory, openacc, scf
from flang_passes import Builder, Pass, Report
from flang_passes import find, find_with_attribute, move_to, set_attribute
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_assign_parallel_dims.lanes import LanePlanner
from flang_passes.openacc.passes.acc_assign_parallel_dims.sizes import Launch, set_launch_sizes
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.dimensions import canonical_par_dims
from flang_passes.openacc.utils.gangs import work
from flang_passes.openacc.utils.gangs.order import GangOrder
from flang_passes.openacc.utils.gangs.planning import Gangs, Planner, RegionPlan
from flang_passes.openacc.utils.gpu_team import LANES, THREADS, WORKERS, Team
from flang_passes.openacc.utils.serial_reasons import why_serial

_Dims = dict[ir.Operation, set[ParDim]]


@dataclass(frozen=True)
class AccAssignParallelDims(Pass):
    """Choose the gangs, workers and vector lanes of each loop, and the sizes of each launch."""

    name = "acc-assign-parallel-dims"

    def run(self, module: ir.Operation, report: Report) -> None:
        accesses = memory.Accesses()
        planner = Planner(module, report, "nvidia", accesses)
        launches = [
            _plan(region, planner, accesses, report) for region in find(module, acc.ComputeRegion)
        ]
        for launch in launches:
            if not Team(launch.region).is_routine:
                set_launch_sizes(launch, accesses, report)
        for launch in launches:
            _apply(launch, report)


def _plan(
    region: acc.ComputeRegion, planner: Planner, accesses: memory.Accesses, report: Report
) -> Launch:
    team = Team(region)
    is_serial = ParDim.SEQUENTIAL in openacc.launch_widths(region)
    lanes = LanePlanner(region, accesses, report)
    threads = lanes.assign(
        frozenset() if is_serial else team.threads if team.is_routine else THREADS
    )
    if team.is_routine:
        pieces = planner.plan_routine(region.operation).pieces if team.gangs else []
        return Launch(region, threads, lanes.used, _stated_gangs(pieces), is_counted=False)

    plan = planner.plan_gangs(region)
    if plan.gangs is Gangs.THREADS and (write := _dependence(plan, threads, accesses)):
        reason = f"one would not wait for another to write {write.description}"
        report.missed(write.op, f"one gang runs the region: {reason}")
        plan = RegionPlan(region, Gangs.ONE, [], [])
    is_counted = plan.gangs is Gangs.COUNTED
    if is_counted or not all(map(work.is_loop, plan.pieces)):
        gangs = _stated_gangs(plan.pieces)
    else:
        gangs = {piece: {ParDim.BLOCK_X} for piece in plan.pieces}
    return Launch(region, threads, lanes.used, gangs, is_counted, plan.single_writes)


def _stated_gangs(pieces: list[ir.Operation]) -> _Dims:
    every = (each for piece in pieces for each in (piece, *work.inner_gang_loops(piece)))
    return {each: set(work.gang_dimensions(each, "nvidia")) for each in every}


def _dependence(
    plan: RegionPlan, threads: _Dims, accesses: memory.Accesses
) -> memory.Access | None:
    order = GangOrder(plan.region, plan.pieces, accesses)
    # A piece may be a call, whose loops are not known.
    return order.dependence(lambda a, b: a in threads and threads[a] == threads.get(b))


def _apply(launch: Launch, report: Report) -> None:
    team = Team(launch.region)
    for loop in find(launch.region, scf.Parallel):
        op = loop.operation
        gangs = launch.gangs.get(op, set()).intersection(team.gangs)
        dims = canonical_par_dims(gangs | (launch.threads[op] & team.threads))
        set_attribute(loop, "acc.par_dims", None)
        openacc.set_par_dims(loop, dims or openacc.seq_par_dims())
        # Only a program that counts its gangs can tell which of them ran an iteration.
        chunk = openacc.chunk_size(loop) or 1
        set_attribute(loop, "acc.chunk_size", None)
        if gangs and launch.is_counted:
            openacc.set_chunk_size(loop, max(chunk, 1))
        if dims:
            report.passed(loop, f"the loop is shared among {_describe(dims, team)}")
            report.count("loops shared")
        else:
            report.missed(loop, "the loop runs serially")
    for piece, dims_of_piece in launch.gangs.items():
        if work.is_loop(piece) and not scf.Parallel.of(piece):
            report.missed(piece, "the loop cannot be split, so the first gang runs it")
            _give_to_first_gang(piece, dims_of_piece.intersection(team.gangs))
    for write in launch.single_writes:
        _give_to_first_gang(write, set(team.gangs))
    for op in (
        find_with_attribute(launch.region, "acc.serial_reason") if report.wants_remarks else ()
    ):
        subject = "loop" if work.is_loop(op) else "statement"
        report.missed(op, f"the {subject} runs serially: {why_serial(op)}")


def _describe(dims: list[ParDim], team: Team) -> str:
    parts = ["the gangs"] if dims[0].is_block else []
    for dim, noun in (WORKERS, "workers"), (LANES, "vector lanes"):
        if dim in dims:
            parts.append(f"{team.width(dim) or 'the'} {noun}")
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def _give_to_first_gang(op: ir.Operation, dims: set[ParDim]) -> None:
    builder = Builder.before(op)
    numbers = [gpu_threads.position(builder, dim) for dim in canonical_par_dims(dims)]
    if (is_first := gpu_threads.are_zero(builder, numbers)) is not None:
        move_to(op, gpu_threads.open_if(builder, is_first).point)
