"""An array is reduced element by element, unless the threads of a block all update one copy."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, memref, openacc, scf, types
from flang_passes import Builder, InvalidOperation, Value
from flang_passes import defining_op, erase, has_uses, is_a, owner_of, type_of, users
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu import addresses, operators, ownership
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import (
    THREAD_DIMS,
    Kernel,
    Unsupported,
    X,
    dims_of,
    has_block,
)
from flang_passes.openacc.utils import gpu_threads


def accumulate_of_threads(kernel: Kernel, array: Value) -> acc.ReductionAccumulateArray | None:
    """The op that reduces the array across the threads of each block, if there is one."""
    for view in addresses.views_of(array):
        for op in users(view, acc.ReductionAccumulateArray):
            around = (dim for loop in kernel.parallel_loops_around(op) for dim in dims_of(loop))
            if set(THREAD_DIMS) & set(dims_of(op)) and has_block([*dims_of(op), *around]):
                return op
    return None


def fill_with_identity(builder: Builder, array: Value, op: acc.ReductionAccumulateArray) -> None:
    """The recipe's own loop may be shared among the lanes, and so fill only part of each copy."""
    type = addresses.element_type(array)
    identity = operators.identity(builder, operators.kind_of(op, op.reduction_operator, type), type)
    zero, one, indices = arith.constant(builder, 0), arith.constant(builder, 1), []
    for extent in ir.MemRefType(array.type).shape:
        builder, index = gpu_threads.open_for(builder, zero, arith.constant(builder, extent), one)
        indices.append(index)
    addresses.store(builder, identity, array, indices)


def as_memref(op: acc.ReductionAccumulateArray) -> Value:
    array, type = op.memref, type_of(op.memref)
    if isinstance(array.type, ir.MemRefType):
        return array
    if not isinstance(type, types.Pointer) or types.has_dynamic_size(type.element):
        raise Unsupported(op, "reduction: non-MemRefTy accumulate array")
    memref_type = openacc.private_base_memref_type(type, op.operation)
    return fir.convert(Builder.before(op), array, memref_type)


def is_declared_shared(op: acc.ReductionAccumulateArray) -> bool:
    """Whether the array is said to be private to something larger than a lane."""
    if (local := ownership.private_local_of(op.memref)) is not None:
        return not ownership.may_be_per_lane(local)
    allocation = defining_op(addresses.root_of(op.memref))
    dims = None if allocation is None else openacc.par_dims(allocation)
    return dims is not None and X not in dims


def is_shared(kernel: Kernel, op: acc.ReductionAccumulateArray, array: Value) -> bool:
    """Whether its storage or its size shows that."""
    type = ir.MemRefType(array.type)
    allocation = defining_op(
        addresses.root_of(array), memref.Alloc, fir.Allocmem, acc.GpuSharedMemory
    )
    if allocation is not None or addresses.is_in_workgroup(type):
        return True
    return not (kernel.fits_stack(type, op) if type.has_static_shape else X in dims_of(op))


def open_element_loop(
    op: acc.ReductionAccumulateArray, array: Value
) -> tuple[Builder, list[Value]]:
    """A loop over the op's bounds, which count elements from 0. Gives each one's subscripts."""
    bounds, builder = defining_op(op.bounds, acc.Bounds), Builder.before(op)
    if bounds is None:
        raise InvalidOperation(op, "needs bounds that come from 'acc.bounds'")

    def index(value: Value | None, default: Value) -> Value:
        return default if value is None else fortran.convert_integer(builder, value, default.type)

    zero, one = arith.constant(builder, 0), arith.constant(builder, 1)
    start, step = index(bounds.lowerbound, zero), index(bounds.stride, one)
    if bounds.extent is not None:
        span = arith.Muli.create(builder, index(bounds.extent, one), step).result
        end = arith.Addi.create(builder, start, span).result
    else:
        end = arith.Addi.create(builder, index(bounds.upperbound, zero), one).result
    inside, number = gpu_threads.open_for(builder, start, end, step)
    type = ir.MemRefType(array.type)
    if type.rank < 2:
        return inside, [number][: type.rank]
    indices: list[Value] = []
    for dim in reversed(range(type.rank)):
        if type.is_dynamic_dim(dim):
            extent = memref.Dim.create(inside, array, arith.constant(inside, dim)).result
        else:
            extent = arith.constant(inside, type.shape[dim])
        indices.insert(0, arith.Remui.create(inside, number, extent).result)
        if dim:
            number = arith.Divui.create(inside, number, extent).result
    return inside, indices


def make_updates_atomic(array: Value, kind: str) -> None:
    """Each `a[i] = a[i] op x`, unless every thread has elements of its own."""
    root = addresses.root_of(array)
    stores = (op for view in addresses.views_of(root) for op in users(view))
    for store in filter(None, map(addresses.as_store, dict.fromkeys(stores))):
        update = defining_op(store.value)
        if update is None or len(update.operands) != 2:
            continue
        others = [value for value in update.operands if not _is_old_value(value, store)]
        if len(others) != 1 or any(map(_differs_between_threads, store.indices)):
            continue
        builder = Builder.before(store.op)
        if isinstance(store.address.type, ir.MemRefType):
            place = store.address, store.indices
            memref.AtomicRmw.create(
                builder, others[0], *place, kind=kind, result_type=others[0].type
            )
        else:
            operators.combine_atomically(builder, kind, others[0], store.address)
        erase(store.op)
        if not has_uses(update.result):
            erase(update)


def _is_old_value(value: Value, store: addresses.Store) -> bool:
    load = defining_op(value)
    if load is None or (address := addresses.loaded_address(load)) is None:
        return False
    is_same_array = addresses.root_of(address) == addresses.root_of(store.address)
    return is_same_array and list(load.operands)[1:] == store.indices


def _differs_between_threads(index: Value) -> bool:
    """Whether it is a thread's number, moved or scaled. What is loaded or divided may repeat."""
    if (op := defining_op(index)) is None:
        loop = owner_of(index)
        if scf.Parallel.of(loop) and dims_of(loop) != [ParDim.SEQUENTIAL]:
            return dims_of(loop)[0] in THREAD_DIMS
        is_index = is_a(loop, scf.For, scf.Parallel) and ir.BlockArgument(index).arg_number == 0
        return is_index and _differs_between_threads(loop.operands[0])
    if op.name in ("gpu.thread_id", "gpu.lane_id"):
        return True
    is_linear = is_a(op, arith.Addi, arith.Subi, arith.Muli, arith.IndexCast, fir.Convert)
    return is_linear and any(map(_differs_between_threads, op.operands))
