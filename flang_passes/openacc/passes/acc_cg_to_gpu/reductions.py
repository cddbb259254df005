"""Threads reduce with `gpu.all_reduce`, and blocks with atomics."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes import acc, complex, fir, gpu, memref, openacc, scf, types
from flang_passes import Builder, Op, Value
from flang_passes import defining_op, dominance, erase, find, inline_body, is_inside, owner_of
from flang_passes import replace, type_of, users
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu import (
    addresses,
    array_reductions,
    barriers,
    operators,
    ownership,
)
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import (
    THREAD_DIMS,
    Kernel,
    Unsupported,
    X,
    Y,
    dims_of,
    has_block,
    is_sequential,
)
from flang_passes.openacc.utils import gpu_threads


class Reducer:
    """Is made before the region is edited, and remembers what the edits would hide."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel, region = kernel, kernel.region
        self._accumulates = find(region, acc.ReductionAccumulate)
        self._repeated = set(filter(_repeats_combine, self._accumulates))
        self._shared_arrays = {
            op
            for op in find(region, acc.ReductionAccumulateArray)
            if array_reductions.is_declared_shared(op)
        }
        combines: list[ownership.Combine]
        combines = find(region, acc.ReductionCombine, acc.ReductionCombineRegion)
        self._combines = {combine: ownership.combine_dims(combine) for combine in combines}
        self._reloads: list[ir.Operation] = []
        """The loads of a block's result that atomics take their operands from."""
        self._reduced: dict[ir.Operation, Value] = {}
        """For such a load, the last value that the block reduced into its address."""

    def lower(self) -> None:
        region = self._kernel.region
        for clause in find(region, acc.Reduction):
            replace(clause, clause.var)
        for init in find(region, acc.ReductionInit):
            inline_body(init)
        for array in find(region, acc.ReductionAccumulateArray):
            self._accumulate_array(array)
        for combine, dims in self._combines.items():
            if isinstance(combine, acc.ReductionCombine):
                self._combine(combine, dims)
            else:
                self._combine_region(combine, dims)
        slots = self._row_slots()
        for accumulate in self._accumulates:
            self._accumulate(accumulate, slots.get(accumulate))
        erase(*self._accumulates)

    def reuse_reduced_values(self) -> None:
        """Another block may overwrite a slot that all share, so use the register where possible."""
        for reload, value in self._reduced.items():
            if dominance(reload).value_dominates(value, reload):
                replace(reload, value)

    def _accumulate(self, op: acc.ReductionAccumulate, row_slots: Value | None) -> None:
        kernel, builder, dims = self._kernel, Builder.before(op), dims_of(op)
        is_loop_result = defining_op(op.value, scf.Parallel) is not None
        if row_slots is not None:
            row = gpu_threads.position(builder, Y)
            memref.AtomicRmw.create(
                builder, op.value, row_slots, [row], kind=_kind(op), result_type=op.value.type
            )
            barriers.barrier(kernel, builder, ownership.Scope.WORKER, op)
            total = addresses.load(builder, row_slots, [row])
            addresses.store(builder, total, op.memref)
        elif is_loop_result and all(dim.is_block for dim in dims):
            threads = [dim for dim in kernel.launch_dims if not dim.is_block] or [X]
            return self._store_once(builder, op.value, op.memref, threads)
        elif op in self._repeated:
            return gpu_threads.block_barrier(builder)
        else:
            total = _all_reduce(builder, op, op.value, _kind(op))
            self._store_once(builder, total, op.memref, self._storing_dims(dims))
        for reload in self._reloads:
            if reload.operands[0] == op.memref:
                self._reduced[reload] = total

    def _storing_dims(self, reduced: Sequence[ParDim]) -> list[ParDim]:
        """All threads that reduce together have the total, and so have lanes added to a row."""
        kernel = self._kernel
        dims = [dim for dim in reduced if dim in THREAD_DIMS]
        dims = [dim for dim in dims if dim in kernel.widths or kernel.routine_dim is not None]
        return dims if X in reduced or kernel.has_one_lane_per_worker else [*dims, X]

    def _store_once(
        self, builder: Builder, value: Value, address: Value, dims: list[ParDim]
    ) -> None:
        if not addresses.is_on_stack(address):
            builder = gpu_threads.open_if(builder, self._kernel.is_first(builder, dims))
        addresses.store(builder, value, address)

    def _row_slots(self) -> dict[acc.ReductionAccumulate, Value]:
        """Lanes that have left a striding loop cannot shuffle, so a row adds in shared memory."""
        kernel, subgroup = self._kernel, self._kernel.target.subgroup_size
        if X not in kernel.widths or (kernel.constant_width(X) or subgroup) < subgroup:
            return {}
        slots: dict[acc.ReductionAccumulate, Value] = {}
        for op in self._accumulates:
            around = kernel.parallel_loops_around(op)
            lanes = next((loop for loop in around if dims_of(loop) == [X]), None)
            if lanes is None or not any(
                map(_is_in_one_block, find(lanes, acc.ReductionAccumulate))
            ):
                continue
            striding = [loop for loop in around if is_sequential(loop) and is_inside(loop, lanes)]
            if striding and isinstance(type := type_of(op.value), types.Integer | types.Float):
                builder = Builder.before(striding[-1])
                slots[op] = acc.GpuSharedMemory.create(
                    builder,
                    num_copies=1,
                    static_upper_bound_bytes=subgroup * -(-type.width // 8),
                    result_type=addresses.in_workgroup([subgroup], op.value.type),
                ).result
                row = gpu_threads.position(builder, Y)
                addresses.store(
                    builder, operators.identity(builder, _kind(op), type), slots[op], [row]
                )
                barriers.barrier(kernel, builder, ownership.Scope.WORKER, op)
        return slots

    def _accumulate_array(self, op: acc.ReductionAccumulateArray) -> None:
        kernel, bounds = self._kernel, defining_op(op.bounds, acc.Bounds)
        array = array_reductions.as_memref(op)
        kind = operators.kind_of(op, op.reduction_operator, addresses.element_type(array))
        threads = (dim for dim in dims_of(op) if dim in THREAD_DIMS)
        if all(kernel.constant_width(dim) == 1 for dim in threads):
            pass  # Each copy is complete already.
        elif op in self._shared_arrays or array_reductions.is_shared(kernel, op, array):
            array_reductions.make_updates_atomic(array, kind)
        else:
            builder, indices = array_reductions.open_element_loop(op, array)
            total = _all_reduce(builder, op, addresses.load(builder, array, indices), kind)
            addresses.store(builder, total, array, indices)
        erase(op)
        if bounds is not None and not users(bounds.result):
            erase(bounds)

    def _combine(self, op: acc.ReductionCombine, dims: list[ParDim]) -> None:
        builder, source, target = Builder.before(op), op.src_memref, op.dest_memref
        if addresses.is_array(source):
            raise Unsupported(op, "reduction: combining arrays without a combine region")
        kind = operators.kind_of(op, op.reduction_operator, addresses.element_type(source))
        is_shared_by_blocks = has_block(dims) or self._kernel.may_have_several_blocks
        if is_shared_by_blocks and not addresses.is_on_stack(target):
            self._add_atomically(builder, kind, source, target)
        else:
            own, old = addresses.load(builder, source), addresses.load(builder, target)
            addresses.store(builder, operators.combine(builder, kind, own, old), target)
        erase(op)

    def _combine_region(self, op: acc.ReductionCombineRegion, dims: list[ParDim]) -> None:
        kind = None
        if accumulates := users(op.src_var, acc.ReductionAccumulate):
            kind = _kind(accumulates[0])
        elif _holds_one_complex(op.src_var):
            kind = "mulf" if find(op, complex.Mul, fir.Mulc) else "addf"
        if kind is None or not has_block(dims) or addresses.is_on_stack(op.dest_var):
            return inline_body(op)
        self._add_atomically(Builder.before(op), kind, op.src_var, op.dest_var)
        erase(op)

    def _add_atomically(self, builder: Builder, kind: str, source: Value, target: Value) -> None:
        own = addresses.load(builder, source)
        self._reloads.append(owner_of(own))
        operators.combine_atomically(builder, kind, own, target)


def _kind(op: acc.ReductionAccumulate) -> str:
    return operators.kind_of(op, op.reduction_operator, type_of(op.value))


def _is_in_one_block(op: acc.ReductionAccumulate) -> bool:
    dims = dims_of(op)
    return (X in dims or Y in dims) and not has_block(dims)


def _holds_one_complex(address: Value) -> bool:
    return not addresses.is_array(address) and addresses.element_type(address).name == "complex"


def _repeats_combine(op: acc.ReductionAccumulate) -> bool:
    """Whether it accumulates a variable into itself, where blocks have combined their parts."""
    loaded = addresses.loaded_address(defining_op(op.value))
    if loaded is None or loaded != op.memref:
        return False
    combines = users(op.memref, acc.ReductionCombine)
    return any(each.dest_memref == op.memref and has_block(dims_of(each)) for each in combines)


def _all_reduce(builder: Builder, op: Op, value: Value, kind: str) -> Value:
    """Across the dimensions of `op`, which the result keeps for whoever lowers it."""
    if isinstance(type := type_of(value), types.Wrapper):
        if kind != "addf":
            raise Unsupported(op, f"reduction: {kind} of {type} across threads")
        real, imaginary = (
            _all_reduce(
                builder, op, part.create(builder, value, result_type=type.element).result, kind
            )
            for part in (complex.Re, complex.Im)
        )
        return complex.Create.create(builder, real, imaginary, result_type=type).result
    name = operators.all_reduce_name(kind)
    reduce = gpu.AllReduce.create(builder, value, op=name, uniform=True, result_type=value.type)
    openacc.copy_par_dims(op, reduce)
    return reduce.result
