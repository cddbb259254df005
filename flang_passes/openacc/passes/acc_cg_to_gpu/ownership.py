"""Which threads run an op, and which of them share a private variable."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from mlir import ir

from flang_passes import AnyOp, Value, acc, defining_op, openacc, users
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu.addresses import root_of
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import Kernel, X, Y, dims_of, has_block
from flang_passes.openacc.utils.private_storage import private_base_type
from flang_passes.openacc.utils.routine_dims import dims_from

Combine = acc.ReductionCombine | acc.ReductionCombineRegion


class Activity(NamedTuple):
    active: list[ParDim]
    """The dimensions along which every thread runs the op."""
    inactive: list[ParDim]
    """Those along which only the first does."""


class Scope(Enum):
    """Who shares one copy of a private variable."""

    THREAD = auto()
    WORKER = auto()
    GANG = auto()


def private_local_of(address: Value) -> acc.PrivateLocal | None:
    return defining_op(root_of(address), acc.PrivateLocal)


def privatize_of(local: acc.PrivateLocal) -> acc.Privatize:
    return acc.Privatize(openacc.privatize_op(local.operation))


def base_type(local: acc.PrivateLocal) -> ir.MemRefType:
    return openacc.private_base_memref_type(private_base_type(local.privatized), local.operation)


def owning_dims(local: acc.PrivateLocal) -> list[ParDim] | None:
    """The dimensions that are said to have copies of their own."""
    own = openacc.par_dims(local)
    return openacc.par_dims(privatize_of(local)) if own is None else own


def may_be_per_lane(local: acc.PrivateLocal) -> bool:
    dims = owning_dims(local)
    return dims is None or X in dims


def scope_of(kernel: Kernel, privatize: acc.Privatize) -> Scope:
    if (dims := openacc.par_dims(privatize)) is None:
        return Scope.GANG if has_block(kernel.launch_dims) else Scope.THREAD
    if X in dims or not has_block(dims):
        return Scope.THREAD
    return Scope.WORKER if Y in dims else Scope.GANG


def source_and_destination(combine: Combine) -> tuple[Value, Value]:
    destination, source = combine.operands
    return source, destination


def combine_dims(combine: Combine) -> list[ParDim]:
    if isinstance(combine, acc.ReductionCombineRegion):
        for accumulate in users(combine.src_var, acc.ReductionAccumulate):
            return dims_of(accumulate)
    return dims_of(combine)


def dims_around(kernel: Kernel, op: AnyOp) -> set[ParDim]:
    """Those of the loops around an op, and of the region."""
    found = set(dims_of(kernel.region))
    for depth, loop in enumerate(kernel.parallel_loops_around(op)):
        found.update(dims := dims_of(loop))
        # A sequential loop further out only wraps work that is shared, and privatizes nothing.
        if openacc.is_block_redundant(loop) and (depth == 0 or dims != [ParDim.SEQUENTIAL]):
            found.update(kernel.launch_dims)
    return found - {ParDim.SEQUENTIAL}


def callers_dims(kernel: Kernel) -> set[ParDim]:
    """Those along which a routine's callers may each make a call of their own."""
    if kernel.routine_dim is None:
        return set()
    return {ParDim.BLOCK_X, Y} if kernel.routine_dim is X else {ParDim.BLOCK_X}


def _all_dims(kernel: Kernel) -> list[ParDim]:
    return kernel.launch_dims if kernel.routine_dim is None else dims_from(kernel.routine_dim)


def stated_activity(kernel: Kernel, op: AnyOp) -> Activity | None:
    if (active := openacc.active_par_dims(op)) is None:
        return None
    return Activity(active, [dim for dim in _all_dims(kernel) if dim not in active])


def split_dims(
    kernel: Kernel, active: Iterable[ParDim], *, all_blocks: bool, lowest: ParDim = X
) -> Activity:
    """The dimensions below `lowest` are a called routine's to use, and are in neither list."""
    dims = [dim for dim in _all_dims(kernel) if dim.value >= lowest.value]
    running = {*active, *(dim for dim in dims if dim.is_block and all_blocks)}
    return Activity([d for d in dims if d in running], [d for d in dims if d not in running])


def activity_of_private(kernel: Kernel, local: acc.PrivateLocal) -> Activity:
    """A private variable needs a copy for each position along the active dimensions."""
    if stated := stated_activity(kernel, local):
        return stated
    around = dims_around(kernel, local)
    dims = around | callers_dims(kernel)
    for accumulate in users(local.result, acc.ReductionAccumulate):
        dims.update(dims_of(accumulate))
    combines: list[Combine] = users(local.result, acc.ReductionCombine, acc.ReductionCombineRegion)
    for combine in combines:
        if source_and_destination(combine)[0] == local.result:
            dims.update(combine_dims(combine))
    if not base_type(local).has_static_shape:
        dims.update(owning_dims(local) or ())
    return split_dims(kernel, dims, all_blocks=not around or has_block(dims))
