"""The pass `acc-place-private-storage`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, fir, fortran, memory, openacc, types
from flang_passes import Builder, Error, Pass, Report, Value
from flang_passes import defining_op, enclosing, enum_attribute, erase, find, known_integer
from flang_passes import move_before, position_of, replace, set_attribute, to_type, type_of, users
from flang_passes.openacc import ParDim
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.device_memory import (
    MOST_BYTES_ON_STACK,
    WORD_BYTES,
    Allocation,
    allocated_words,
    allocations_in,
    as_input,
    element_of,
    frees_of,
    is_placeable,
)
from flang_passes.openacc.utils.dimensions import canonical_par_dims
from flang_passes.openacc.utils.gpu_team import COUNTED_GANGS, LANES, WORKERS, Team
from flang_passes.openacc.utils.gpu_threads import MOST_ROWS

_MOST_BYTES_OF_LAUNCH = 1 << 28
"""Fewer gangs are launched if their private variables would take more."""


@dataclass(frozen=True)
class AccPlacePrivateStorage(Pass):
    """Give an `acc.privatize` to each variable that threads share, or that is large for a stack.

    One whose size the host cannot work out stays on the device's heap.
    """

    name = "acc-place-private-storage"

    def run(self, module: ir.Operation, report: Report) -> None:
        for region in find(module, acc.ComputeRegion):
            team = Team(region)
            plans = _plan(team, report)
            per_gang = [_place(plan, team) for plan in plans]
            report.count("variables placed", len(plans))
            if plans and not team.is_routine and COUNTED_GANGS not in region.attributes:
                _limit_gangs(team, per_gang)


class _Plan(NamedTuple):
    allocation: Allocation
    frees: list[fir.Freemem]
    words: fortran.Term
    """Of one copy. A value is the host's."""
    owners: list[ParDim] | None
    """The dimensions with copies of their own, if threads share it."""


def _plan(team: Team, report: Report) -> list[_Plan]:
    accesses, plans = memory.Accesses(), []
    math = fortran.Arithmetic(Builder.before(team.region))
    for allocation in allocations_in(team.region):
        owners = openacc.par_dims(allocation)
        if not is_placeable(allocation, accesses):
            is_on_heap = isinstance(allocation, fir.Allocmem)
            if owners is not None and not (
                is_on_heap and enclosing(allocation, acc.PredicateRegion)
            ):
                message = "the threads of a GPU cannot share this variable, whose size is unknown"
                raise Error(message, position_of(allocation.location))
            if is_on_heap:
                report.missed(allocation, "this is allocated on the device's heap, which is slow")
            continue
        sizes = [team.region.operands[ir.BlockArgument(n).arg_number] for n in allocation.operands]
        words = allocated_words(math, allocation, sizes)
        is_small = isinstance(words, int) and words * WORD_BYTES < MOST_BYTES_ON_STACK
        stays = team.is_routine or (is_small and isinstance(allocation, fir.Alloca))
        if owners is not None or not stays:
            plans.append(_Plan(allocation, frees_of(allocation, accesses), words, owners))
    return plans


def _place(plan: _Plan, team: Team) -> fortran.Term:
    """Gives the words that a gang takes."""
    region, allocation = team.region, plan.allocation
    math = fortran.Arithmetic(Builder.before(region))
    rows = (team.width(WORKERS) or MOST_ROWS) if WORKERS in (plan.owners or ()) else 1
    words = math.multiply(plan.words, rows)
    dims = team.gangs
    if plan.owners is None:  # `thread_x` asks for a copy for each thread, even in a row of one.
        dims = canonical_par_dims([*dims, *team.threads, LANES])

    extent = words if isinstance(words, int) else ir.ShapedType.get_dynamic_size()
    type = ir.MemRefType.get([extent], to_type(types.I64, region.context))
    handle = acc.Privatize.create(
        math.builder,
        [] if isinstance(words, int) else [words],
        par_dims=[str(dim) for dim in dims],
        result_type=types.Wrapper("!acc.private_type", type_of(type)),
    )
    start = Builder.at_start(region.entry_block, allocation.location)
    local = acc.PrivateLocal.create(start, as_input(region, handle.result), result_type=type)
    openacc.set_active_par_dims(local, dims)
    if name := _name_of(allocation):
        set_attribute(local, "acc.var_name", enum_attribute("acc.var_name", name))

    storage = local.result
    if rows > 1:
        storage = _row_of(start, storage, plan.words, region)
    erase(*plan.frees)
    replace(allocation, fir.convert(start, storage, allocation.result.type))
    threads = (team.width(dim) or 1 for dim in team.threads) if plan.owners is None else ()
    return reduce(math.multiply, threads, words)


def _row_of(
    builder: Builder, storage: Value, words: fortran.Term, region: acc.ComputeRegion
) -> Value:
    """The copy of this thread's worker."""
    words = words if isinstance(words, int) else as_input(region, words)
    math = fortran.Arithmetic(builder)
    offset = math.value(math.multiply(gpu_threads.position(builder, WORKERS), words))
    array = fir.convert(builder, storage, types.reference_to(types.Array((None,), types.I64)))
    return element_of(builder, array, offset)


def _name_of(allocation: Allocation) -> str | None:
    declares = users(allocation.result, fir.AnyDeclare)
    values = [*(declare.results[0] for declare in declares), allocation.result]
    names = filter(None, map(fir.variable_name, values))
    return next((name for name in names if name.isidentifier()), None)


def _limit_gangs(team: Team, words: list[fortran.Term]) -> None:
    widths = filter(None, (defining_op(value, acc.ParWidth) for value in team.region.launch_args))
    width = next((each for each in widths if each.par_dim == str(ParDim.BLOCK_X)), None)
    if width is None or width.launch_arg is None or known_integer(width.launch_arg) == 1:
        return
    math = fortran.Arithmetic(Builder.before(team.region))
    most = math.divide(_MOST_BYTES_OF_LAUNCH // WORD_BYTES, reduce(math.add, words))
    width.launch_arg = math.value(math.minimum(width.launch_arg, math.maximum(most, 1)))
    move_before(width, team.region)
