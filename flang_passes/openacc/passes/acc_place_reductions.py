"""The pass `acc-place-reductions`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, fir, fortran, hlfir, memory, scf, types
from flang_passes import Builder, Error, Pass, Report, Value
from flang_passes import defining_op, erase, exits, find, inline_body, inline_region, is_a
from flang_passes import is_trivially_dead, ops_in, position_of, replace_uses, type_of, users
from flang_passes.openacc import ParDim
from flang_passes.openacc.utils import reduction_values
from flang_passes.openacc.utils.device_memory import PARTIAL_RESULT, allocation_of
from flang_passes.openacc.utils.dimensions import canonical_par_dims
from flang_passes.openacc.utils.gpu_team import ALL_THREADS, WORKERS, Team, mark
from flang_passes.openacc.utils.thread_reductions import Combine, reduce_across_threads


@dataclass(frozen=True)
class AccPlaceReductions(Pass):
    """Say how the copies of each reduction are combined, and inline its recipe.

    Each thread has a copy. The threads of a gang or a worker first reduce theirs, with
    `acc.reduction_accumulate`. The result goes to a variable that others share with an atomic.
    """

    name = "acc-place-reductions"

    def run(self, module: ir.Operation, report: Report) -> None:
        for region in find(module, acc.ComputeRegion):
            combines = find(region, acc.ReductionCombineRegion)
            team, accesses = Team(region), memory.Accesses()
            plans = [_plan(combine, team, accesses) for combine in combines]
            for plan in (plan for plan in plans if plan.across):
                for op in _start_and_end(plan.init, region, accesses):
                    mark(op, ALL_THREADS)
            for plan in plans:
                _lower(plan, team)
            copies = {init: _inline(init) for init in find(region, acc.ReductionInit)}
            accesses = memory.Accesses()
            for copy in (copies[plan.init] for plan in plans if plan.across):
                if allocation := allocation_of(accesses.locate_data(copy), region):
                    mark(allocation, PARTIAL_RESULT)
            report.count("reductions placed", len(plans))


class _Step(NamedTuple):
    """How a combiner treats one element: it loads the copy's, and stores to the variable's."""

    load: fir.Load
    store: ir.Operation


class _Plan(NamedTuple):
    init: acc.ReductionInit
    combine: acc.ReductionCombineRegion
    across: frozenset[ParDim]
    """The threads whose copies differ."""
    is_atomic: bool
    step: _Step | None
    """None for a recipe that only works on the whole value."""


def _plan(combine: acc.ReductionCombineRegion, team: Team, accesses: memory.Accesses) -> _Plan:
    if (init := defining_op(combine.src_var, acc.ReductionInit)) is None:
        raise Error("the copy must come from 'acc.reduction_init'", position_of(combine.location))
    copy, idle = accesses.locate(init.result), team.idle_at(combine)
    writes = (each for each in accesses.inside(team.region) if each.writes)
    is_spread = any(
        team.idle_at(write.op) != idle for write in writes if write.location.has_root_of(copy)
    )
    target = accesses.locate_data(combine.dest_var)
    is_private = allocation_of(target, team.region) or _is_copy(target)
    has_rivals = idle != team.threads or any(team.width(dim) != 1 for dim in team.gangs)
    plan = _Plan(
        init,
        combine,
        idle if is_spread else frozenset(),
        has_rivals and not is_private,
        _step(combine, copy, accesses),
    )
    data = types.pointee(type_of(init.result))
    is_value = not types.has_dynamic_size(data) and not isinstance(data, types.Box | types.Array)
    if (plan.across or plan.is_atomic) and not plan.step and not is_value:
        message = f"the reduction of {fir.describe(init.result)} cannot run on a GPU"
        raise Error(message, position_of(combine.location))
    return plan


def _is_copy(location: memory.Location) -> bool:
    root = location.root
    return not isinstance(root, str) and defining_op(root, acc.ReductionInit) is not None


def _step(
    combine: acc.ReductionCombineRegion, copy: memory.Location, accesses: memory.Accesses
) -> _Step | None:
    inside = accesses.inside(combine)
    loads = [
        load
        for load in find(combine, fir.Load)
        if accesses.locate(load.memref).has_root_of(copy) and types.is_trivial(type_of(load.result))
    ]
    stores = [a.op for a in inside if a.writes and not allocation_of(a.location, combine)]
    if len(loads) != 1 or len(stores) != 1 or not is_a(stores[0], fir.Store, hlfir.Assign):
        return None
    is_one_element = (
        stores[0].block == loads[0].block and stores[0].operands[0].type == loads[0].result.type
    )
    return _Step(loads[0], stores[0]) if is_one_element else None


def _start_and_end(
    init: acc.ReductionInit, region: acc.ComputeRegion, accesses: memory.Accesses
) -> list[ir.Operation]:
    """The ops that make a copy and that free it."""
    copy = accesses.locate(init.result)
    frees = (free.operation for free in find(region, fir.Freemem))
    own = [free for free in frees if accesses.locate(free.operands[0]).has_root_of(copy)]
    return [*ops_in(init.entry_block)[:-1], *own]


def _lower(plan: _Plan, team: Team) -> None:
    combine, operator = plan.combine, plan.init.reduction_operator
    if plan.step is not None:
        load, store = plan.step
        step: Combine = partial(_with_operator, operator)
        own = load.result
        if plan.across:
            earlier = users(own)
            own = _total(Builder.after(load), own, step, plan, team)
            replace_uses(load.result, own, within=earlier)
        if plan.is_atomic:
            _update_atomically(Builder.before(store), store.operands[1], own, step)
            erase(store)
            for op in reversed(ops_in(load.block)):
                if is_trivially_dead(op):
                    erase(op)
    elif plan.across or plan.is_atomic:
        builder, step = Builder.before(combine), partial(_with_recipe, combine)
        own = fir.load(builder, combine.src_var)
        if plan.across:
            own = _total(builder, own, step, plan, team)
        if plan.is_atomic:
            _update_atomically(builder, combine.dest_var, own, step)
        else:
            old = fir.load(builder, combine.dest_var)
            fir.store(builder, step(builder, old, own), combine.dest_var)
        return erase(combine)
    inline_body(combine)


def _with_operator(operator: str, builder: Builder, left: Value, right: Value) -> Value:
    return reduction_values.combine(builder, operator, left, right)


def _with_recipe(
    combine: acc.ReductionCombineRegion, builder: Builder, left: Value, right: Value
) -> Value:
    """One op that runs the combiner on two values, so that it stays whole in an atomic."""
    wrapper = scf.ExecuteRegion.create(builder, result_types=[left.type])
    inside = Builder.in_new_block(wrapper.region)
    total, part = fortran.spill(inside, left), fortran.spill(inside, right)
    inline_region(
        combine.region, inside.point, [], {combine.dest_var: total, combine.src_var: part}
    )
    scf.Yield.create(inside, [fir.load(inside, total)])
    return wrapper.result


def _total(builder: Builder, own: Value, step: Combine, plan: _Plan, team: Team) -> Value:
    """Of the threads whose copies differ. Each of them gets it."""
    wrapper = scf.ExecuteRegion.create(builder, result_types=[own.type])
    mark(wrapper, ALL_THREADS)
    inside = Builder.in_new_block(wrapper.region)
    inside = Builder.before(end := scf.Yield.create(inside))
    if isinstance(type_of(own), types.Integer | types.Float):
        slot = fir.alloca(inside, own.type)
        acc.ReductionAccumulate.create(
            inside,
            own,
            slot,
            reduction_operator=plan.init.reduction_operator,
            par_dims=[str(dim) for dim in canonical_par_dims(plan.across)],
        )
        total = fir.load(inside, slot)
    else:  # `gpu.all_reduce` takes no other type.
        wait = partial(team.wait, idle=plan.across)
        total = reduce_across_threads(inside, own, step, wait, rows=WORKERS in plan.across)
    scf.Yield.create(inside, [total])
    erase(end)
    return wrapper.result


def _update_atomically(builder: Builder, address: Value, own: Value, step: Combine) -> None:
    update = acc.AtomicUpdate.create(builder, address)
    inside = Builder.in_new_block(update.region, [own.type])
    acc.Yield.create(inside, [step(inside, inside.block.arguments[0], own)])


def _inline(init: acc.ReductionInit) -> Value:
    """Gives the copy."""
    (end,) = exits(init.region)
    copy: Value = end.operands[0]
    inline_body(init)
    return copy
