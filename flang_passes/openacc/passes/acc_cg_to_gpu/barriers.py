"""Where threads must wait for each other, and with which kind of barrier."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from mlir import ir

from flang_passes import acc, arith, fir, memref, nvvm, scf, sources, types
from flang_passes import AnyOp, Builder, Value
from flang_passes import callee, defining_op, find, is_a, is_inside, is_terminator, next_op
from flang_passes import operands_first, owner_of, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu import addresses, ownership
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import (
    Kernel,
    X,
    Y,
    calls_lane_routine,
    dims_of,
    has_block,
    is_sequential,
)
from flang_passes.openacc.passes.acc_cg_to_gpu.ownership import Scope
from flang_passes.openacc.utils import gpu_threads

_SEQUENTIAL = [ParDim.SEQUENTIAL]


def barrier(kernel: Kernel, builder: Builder, scope: Scope | None, cause: AnyOp) -> None:
    """Make the threads of a gang or of a worker wait for each other."""
    if scope is Scope.GANG:
        gpu_threads.block_barrier(builder)
    elif scope is Scope.WORKER and not kernel.has_one_lane_per_worker:
        _row_barrier(kernel, builder, cause)


def scope_for(dims: Collection[ParDim]) -> Scope | None:
    """The smallest that holds all threads along these dimensions."""
    if has_block(dims) or Y in dims:
        return Scope.GANG
    return Scope.WORKER if X in dims else None


def _row_barrier(kernel: Kernel, builder: Builder, cause: AnyOp) -> None:
    lanes, subgroup = kernel.most_threads(X), kernel.target.subgroup_size
    if kernel.reduces_only_across_workers and lanes < subgroup:
        return _part_of_subgroup_barrier(builder, lanes, subgroup)
    kernel.needs_aligned_rows = True
    if lanes <= subgroup:
        gpu_threads.subgroup_barrier(builder)
    elif kernel.target.device_type == "nvidia":
        gpu_threads.row_barrier(builder, subgroup)
    else:
        what = "per-row barrier to support worker parallelism on non-NVIDIA device"
        kernel.not_implemented(cause, what)


def _part_of_subgroup_barrier(builder: Builder, lanes: int, subgroup: int) -> None:
    """For a row that shares its subgroup with others."""

    def number(value: int) -> Value:
        return arith.constant(builder, value, types.I32)

    row = gpu_threads.position(builder, Y)
    row = arith.IndexCast.create(builder, row, result_type=types.I32).result
    in_subgroup = arith.Andi.create(builder, row, number(subgroup // lanes - 1)).result
    first_lane = arith.Muli.create(builder, in_subgroup, number(lanes)).result
    mask = arith.Shli.create(builder, number((1 << lanes) - 1), first_lane).result
    nvvm.BarWarpSync.create(builder, mask)


def _shared_privates(kernel: Kernel, used: list[Value], scope: Scope) -> set[acc.Privatize]:
    """The private variables of one scope that these addresses lead into."""
    locals_ = filter(None, map(ownership.private_local_of, used))
    found = map(ownership.privatize_of, locals_)
    return {each for each in found if ownership.scope_of(kernel, each) is scope}


def _stored_privates(kernel: Kernel, op: AnyOp, scope: Scope) -> set[acc.Privatize]:
    return _shared_privates(kernel, [store.address for store in addresses.stores_in(op)], scope)


def _accessed_address(op: ir.Operation) -> Value | None:
    store = addresses.as_store(op)
    return addresses.loaded_address(op) if store is None else store.address


def scope_of_reuse(kernel: Kernel, predicate: acc.PredicateRegion) -> Scope | None:
    """Who may still read a variable from a loop's last iteration when the region overwrites it."""
    if (loop := next(filter(is_sequential, kernel.ops_around(predicate)), None)) is None:
        return None
    shared_work = [each for each in find(loop, scf.Parallel) if not is_sequential(each)]
    ops = (op for each in shared_work for op in walk(each) if not is_inside(op, predicate))
    used = list(filter(None, map(_accessed_address, ops)))
    for scope in Scope.GANG, Scope.WORKER:
        if _stored_privates(kernel, predicate, scope) & _shared_privates(kernel, used, scope):
            return scope
    return None


def place_loop_barriers(
    kernel: Kernel, predicated: Mapping[ir.Operation, Collection[ParDim]]
) -> None:
    """`predicated` has the inactive dimensions of each predicate region."""
    planned: list[tuple[Builder, Scope, ir.Operation]] = []

    def plan(builder: Builder, scope: Scope | None, loop: ir.Operation) -> None:
        if scope := reachable_scope(kernel, loop, scope, predicated):
            planned.append((builder, scope, loop))

    for loop in find(kernel.region, "scf.for", "scf.parallel", post_order=True):
        if is_sequential(loop):
            if _iterations_may_overlap(kernel, loop):
                plan(Builder.at_start(loop.regions[0].blocks[0]), Scope.GANG, loop)
            meeting = Builder.before(_next_meeting_point(loop), loop.location)
            plan(meeting, _scope_after(kernel, loop), loop)
        elif _conflicts_in_serial_loop(kernel, loop):
            has_one = any(is_inside(cause, loop) for _, _, cause in planned)
            if kernel.target.device_type == "nvidia" or not has_one:
                plan(Builder.after(loop), Scope.WORKER, loop)
    for builder, scope, loop in planned:
        barrier(kernel, builder, scope, loop)


def reachable_scope(
    kernel: Kernel,
    op: AnyOp,
    wanted: Scope | None,
    predicated: Mapping[ir.Operation, Collection[ParDim]],
) -> Scope | None:
    """A barrier beside an op may only wait for the threads that surely come there."""
    apart = {Y} if kernel.routine_dim is X else set()
    for outer in kernel.ops_around(op):
        apart.update(predicated.get(outer, ()))
        if is_sequential(outer):
            apart.update(_dims_in(list(outer.operands)))
    if wanted is None or X in apart or kernel.routine_dim is ParDim.SEQUENTIAL:
        return None
    return Scope.WORKER if Y in apart else wanted


def _dims_in(values: list[Value]) -> Iterator[ParDim]:
    """The dimensions whose positions these values are computed from."""
    for value in operands_first(
        values, lambda v: list(op.operands) if (op := defining_op(v)) else []
    ):
        if defining_op(value) is None and is_a(loop := owner_of(value), scf.Parallel):
            yield from dims_of(loop)


def _following(op: ir.Operation) -> Iterator[ir.Operation]:
    while (after := next_op(op)) is not None:
        yield (op := after)


def _next_meeting_point(loop: ir.Operation) -> ir.Operation:
    """The next sequential loop, or the end of the block. The code up to there needs no barrier."""
    following = (op for op in _following(loop) if is_sequential(op) or is_terminator(op))
    return next(following, loop)


def _has_later_loop(loop: ir.Operation) -> bool:
    return any(find(op, scf.For, scf.Parallel) for op in _following(loop))


def _writes_gang_private(loop: ir.Operation) -> bool:
    locals_ = (ownership.private_local_of(store.address) for store in addresses.stores_in(loop))
    owners = (dims_of(ownership.privatize_of(local)) for local in locals_ if local)
    return any(has_block(dims) and X not in dims and Y not in dims for dims in owners)


def _scope_after(kernel: Kernel, loop: ir.Operation) -> Scope | None:
    """Who must see what a sequential loop wrote. That goes by the loops around it."""
    around = kernel.parallel_loops_around(loop)
    levels = [dims_of(outer)[0] for outer in around]
    if levels[:1] == _SEQUENTIAL:
        inner = (each for each in find(loop, scf.Parallel) if each != loop)
        has_lanes = any(dims_of(each) in ([X], [Y]) for each in inner)
        return Scope.GANG if has_lanes and has_block(levels[2:3]) else None
    if len(levels) < 2:
        outermost = around[0] if around else loop
        return Scope.GANG if _writes_gang_private(loop) and _has_later_loop(outermost) else None
    if len(levels) == 2:
        return Scope.GANG if levels[1].is_block and _writes_gang_private(loop) else None
    if levels[2] is Y:
        return Scope.WORKER
    shared = [dim for dim in levels[2:] if dim is not ParDim.SEQUENTIAL]
    return Scope.GANG if has_block(shared[:1]) else None


def _iterations_may_overlap(kernel: Kernel, loop: ir.Operation) -> bool:
    """Whether a thread that leaves a routine early could overwrite what another has yet to read."""
    if not scf.For.of(loop) or not calls_lane_routine(loop):
        return False
    around = kernel.ops_around(loop)
    if any(is_a(op, scf.If, fir.If, scf.IndexSwitch) or dims_of(op) in ([X], [Y]) for op in around):
        return False
    read = list(filter(None, map(addresses.loaded_address, walk(loop))))
    read += [value for op in walk(loop) if callee(op) for value in op.operands]
    stored = _stored_privates(kernel, loop, Scope.GANG)
    return bool(stored & _shared_privates(kernel, read, Scope.GANG))


def _conflicts_in_serial_loop(kernel: Kernel, loop: ir.Operation) -> bool:
    """Whether a loop of lanes in an `scf.for` touches memory that other lanes touch after it."""
    around = kernel.ops_around(loop)
    serial = next((op for op in around if scf.For.of(op)), None)
    if dims_of(loop) != [X] or serial is None or any(dims_of(op) in ([X], [Y]) for op in around):
        return False
    if find(loop, acc.GpuSharedMemory):
        return False  # It orders the uses of its own tile.
    own, every = _shared_accesses(loop), _shared_accesses(serial)
    return any(
        (writes or other_writes) and op != other and _may_be_same(root, other_root)
        for op, root, writes in own
        for other, other_root, other_writes in every
    )


def _shared_accesses(scope: ir.Operation) -> list[tuple[ir.Operation, Value, bool]]:
    """Each load and store of memory that lanes share, with its object and whether it writes."""
    found = []
    for op in walk(scope):
        if (address := _accessed_address(op)) is None or addresses.is_on_stack(address):
            continue
        local = ownership.private_local_of(address)
        if local is None or X not in (ownership.owning_dims(local) or ()):
            root = sources.trace(address, sources.Via.VIEW | sources.Via.ARGUMENT)[-1]
            found.append((op, root, addresses.as_store(op) is not None))
    return found


def _may_be_same(one: Value, other: Value) -> bool:
    allocations = memref.Alloc, memref.Alloca, fir.Allocmem, fir.Alloca, acc.PrivateLocal
    return one == other or not any(defining_op(root, *allocations) for root in (one, other))
