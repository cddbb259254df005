"""A store of a result that all blocks reduce. Each has only a part, and adds it atomically."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, gpu
from flang_passes import Builder, IRMapping, Value
from flang_passes import clone, defining_op, dominance, erase, find, is_constant, is_defined_inside
from flang_passes import operands_first, ops_in, type_of, users
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu import addresses, launches, operators, ownership
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import Kernel, X, dims_of, has_block
from flang_passes.openacc.utils import gpu_threads


class ReducedStore(NamedTuple):
    op: ir.Operation
    kind: str


def find_in(region: acc.PredicateRegion) -> list[ReducedStore]:
    found = []
    for store in filter(None, map(addresses.as_store, ops_in(region.entry_block))):
        is_private = ownership.private_local_of(store.address) or addresses.is_on_stack(
            store.address
        )
        if not is_private and (accumulate := _accumulate_behind(store.value, region.block)):
            kind = operators.kind_of(
                accumulate, accumulate.reduction_operator, type_of(accumulate.value)
            )
            found.append(ReducedStore(store.op, kind))
    return found


def _accumulate_behind(value: Value, block: ir.Block) -> acc.ReductionAccumulate | None:
    """The accumulate across blocks whose result the code of this block computes a value from."""
    pending, seen = [value], set()
    while pending:
        op = defining_op(pending.pop())
        if op is None or op.block != block or op in seen:
            continue
        seen.add(op)
        if (address := addresses.loaded_address(op)) is None:
            pending += list(op.operands)[::-1]
            continue
        for accumulate in users(address, acc.ReductionAccumulate):
            if has_block(dims_of(accumulate)):
                return accumulate
    return None


def make_atomic(kernel: Kernel, reduced: ReducedStore) -> None:
    store = addresses.as_store(reduced.op)
    assert store is not None
    if kernel.launch is not None:
        _store_identity_first(kernel, kernel.launch, store, reduced.kind)
    builder = Builder.before(store.op)
    operators.combine_atomically(builder, reduced.kind, store.value, store.address, store.indices)
    erase(store.op)


def _store_identity_first(
    kernel: Kernel, launch: gpu.Launch, store: addresses.Store, kind: str
) -> None:
    """The store assigns, so the old value must go. Only an earlier launch precedes all blocks."""
    region, place = kernel.region, [store.address, *store.indices]
    inputs = list(region.entry_block.arguments)[len(region.launch_args) :]
    mapping: IRMapping = dict(zip(inputs, region.input_args, strict=True))
    needed = [value for value in _computation(place, launch) if value not in mapping]
    sources = [defining_op(value) for value in needed]
    if all(op is not None and (len(op.operands) or is_constant(op)) for op in sources):
        builder = Builder.before(launch, store.op.location)
        ones = [arith.constant(builder, 1)] * 6
        earlier = launches.new_launch(builder, ones, launch.async_dependencies)
        builder = Builder.before_terminator(earlier.entry_block)
    else:
        loops = (op for op in ops_in(region.entry_block) if find(op, "scf.parallel", "scf.if"))
        start = next(loops)
        builder, dominators = Builder.before(start, store.op.location), dominance(start)
        mapping = {}
        sources = [defining_op(v) for v in needed if not dominators.value_dominates(v, start)]
        # The index of a loop over a dimension is the position along it.
        for loop in kernel.parallel_loops_around(store.op):
            if (position := kernel.positions.get(dims_of(loop)[0])) is not None:
                mapping[loop.regions[0].blocks[0].arguments[0]] = position
    for op in dict.fromkeys(filter(None, sources)):
        clone(op, builder.point, mapping)
    address, *indices = (mapping.get(value, value) for value in place)
    identity = operators.identity(builder, kind, addresses.element_type(address))
    numbers = [gpu_threads.position(builder, dim) for dim in (ParDim.BLOCK_X, X)]
    first = gpu_threads.open_if(builder, gpu_threads.are_zero(builder, numbers))
    addresses.store(first, identity, address, indices)
    gpu_threads.block_barrier(builder)


def _computation(values: Sequence[Value], launch: gpu.Launch) -> list[Value]:
    """The values in the launch that these are computed from, each after its own operands."""

    def inner(values: Sequence[Value]) -> list[Value]:
        return [value for value in values if is_defined_inside(value, launch)]

    return operands_first(
        inner(values), lambda value: inner(list(op.operands)) if (op := defining_op(value)) else []
    )
