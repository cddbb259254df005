"""An `acc.predicate_region` becomes an `scf.if` that only the first of some threads enters."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith
from flang_passes import Builder
from flang_passes import erase, find, move_body, ops_in, own_effects, typed, users, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu import addresses, barriers, ownership, reduced_stores
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import (
    Kernel,
    Unsupported,
    X,
    Y,
    calls_lane_routine,
    dims_of,
    has_block,
)
from flang_passes.openacc.passes.acc_cg_to_gpu.ownership import Activity, Combine, Scope
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.routine_dims import called_dim


class Predicate(NamedTuple):
    region: acc.PredicateRegion
    activity: Activity
    barrier_before: Scope | None
    barrier_after: Scope | None
    reduced_stores: list[reduced_stores.ReducedStore]


def plan(kernel: Kernel) -> list[Predicate]:
    plans: list[Predicate] = []
    predicated: dict[ir.Operation, list[ParDim]] = {}
    for region in find(kernel.region, acc.PredicateRegion):
        active, inactive = ownership.stated_activity(kernel, region) or _activity(kernel, region)
        # A reduction across workers widens the rows, which adds lanes that nobody asked for.
        has_added_lanes = Y in kernel.scalar_reduction_dims and not kernel.has_one_lane_per_worker
        if has_added_lanes and X not in active + inactive and not calls_lane_routine(region):
            inactive = [*inactive, X]
        stores = reduced_stores.find_in(region) if all(dim.is_block for dim in active) else []
        wanted = barriers.scope_of_reuse(kernel, region), _scope_after(kernel, active, inactive)
        before, after = (barriers.reachable_scope(kernel, region, w, predicated) for w in wanted)
        predicated[region.operation] = inactive
        plans.append(Predicate(region, Activity(active, inactive), before, after, stores))
    return plans


def lower(kernel: Kernel, predicate: Predicate) -> None:
    region, builder = predicate.region, Builder.before(predicate.region)
    condition = kernel.is_first(builder, predicate.activity.inactive)
    if condition is None and all(dim.is_block for dim in kernel.launch_dims):
        condition = arith.constant(builder, True, "i1")
    if condition is not None:
        barriers.barrier(kernel, builder, predicate.barrier_before, region)
    move_body(region.entry_block, gpu_threads.open_if(builder, condition))
    if condition is not None:
        for store in predicate.reduced_stores:
            reduced_stores.make_atomic(kernel, store)
        barriers.barrier(kernel, builder, predicate.barrier_after, region)
    erase(region)


def _scope_after(kernel: Kernel, active: list[ParDim], inactive: list[ParDim]) -> Scope | None:
    """The threads that were left out must see what the first one did."""
    if X in active:
        return None
    if Y in active:
        return Scope.WORKER if X in inactive and kernel.routine_dim is None else None
    return barriers.scope_for(active or inactive)


def _activity(kernel: Kernel, region: acc.PredicateRegion) -> Activity:
    around = ownership.dims_around(kernel, region)
    dims, lowest = around | ownership.callers_dims(kernel), X
    all_blocks = not around or has_block(dims)
    for op in walk(region, post_order=True)[:-1]:
        dims.update(_owners_of_written(op))
        if (level := called_dim(op)) is not None:
            lowest = ParDim(min(level.value + 1, ParDim.BLOCK_Z.value))
        match typed(op):
            case acc.ReductionCombine() | acc.ReductionCombineRegion() as combine:
                dims.difference_update(ownership.combine_dims(combine))
            case acc.ReductionAccumulateArray():
                dims.update(dims_of(op))
    workers = _Workers.of(region.entry_block)
    if workers.must_all_run and Y not in dims:
        if workers.obstacles:
            what = (
                "operations in the same predicate region require incompatible ThreadY predication"
            )
            raise Unsupported(workers.obstacles[0], what)
        dims.add(Y)
    return ownership.split_dims(kernel, dims, all_blocks=all_blocks, lowest=lowest)


def _owners_of_written(op: ir.Operation) -> list[ParDim]:
    """Every owner of a private variable must write to its own copy."""
    written = [each.value for each in own_effects(op) or () if each.kind == "write" and each.value]
    if store := addresses.as_store(op):
        written.append(store.address)
    locals_ = filter(None, map(ownership.private_local_of, written))
    return [dim for local in locals_ for dim in ownership.owning_dims(local) or ()]


@dataclass
class _Workers:
    """Whether each worker has a partial result of its own to combine in a block of code."""

    must_all_run: bool = False
    obstacles: list[ir.Operation] = field(default_factory=list)
    """The ops that only one worker may run."""

    @classmethod
    def of(cls, block: ir.Block) -> _Workers:
        found = cls()
        for op in ops_in(block):
            view = typed(op)
            if isinstance(view, acc.ReductionCombine | acc.ReductionCombineRegion):
                if _combines_each_worker(view):
                    found.must_all_run = True
                else:
                    found.obstacles.append(op)
                continue
            is_guarded = isinstance(view, acc.PredicateRegion)
            effects = own_effects(op)
            if not is_guarded and (effects is None or any(e.kind != "read" for e in effects)):
                found.obstacles.append(op)
            for inner in (cls.of(block) for region in op.regions for block in region):
                found.must_all_run |= inner.must_all_run
                found.obstacles += [] if is_guarded else inner.obstacles
        return found


def _combines_each_worker(combine: Combine) -> bool:
    dims = ownership.combine_dims(combine)
    source, target = map(ownership.private_local_of, ownership.source_and_destination(combine))
    if source is None or Y not in dims or not has_block(dims):
        return False
    owners = ownership.owning_dims(source) or []
    if [dim for dim in owners if not dim.is_block] != [Y]:
        return False
    is_between_privates = (
        isinstance(combine, acc.ReductionCombine)
        and target is not None
        and ownership.privatize_of(source) != ownership.privatize_of(target)
    )
    # Otherwise all workers hold the same total, from an accumulate.
    holds_parts = any(
        other != combine
        and ownership.private_local_of(other.dest_memref) == source
        and has_block(dims_of(other))
        for other in users(source.result, acc.ReductionCombine)
    )
    return not has_block(owners) or is_between_privates or holds_parts
