"""Each `acc.private_local` of a kernel gets a stack slot, shared memory, or a slice of a buffer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import prod

from mlir import ir

from flang_passes import acc, arith, fir, memref, openacc, sources, types
from flang_passes import Builder, Value
from flang_passes import erase, find, has_uses, is_defined_inside, is_inside, move_before, parent_of
from flang_passes import replace, to_type, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu import (
    addresses,
    array_reductions,
    ownership,
    routine_storage,
)
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import (
    Kernel,
    Unsupported,
    X,
    dims_of,
    is_sequential,
)
from flang_passes.openacc.passes.acc_cg_to_gpu.routine_storage import Memory, RoutineStorage
from flang_passes.openacc.utils.routine_dims import called_dim, called_functions

_Maker = Callable[[], tuple[Value, Memory]]


class PrivateStorage:
    """Making one decides where each variable goes. `materialize` carries that out."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel, region = kernel, kernel.region
        used = openacc.existing_shared_memory_bytes(region.region) + _slots_of_callees(region)
        self._budget = openacc.SharedMemoryBudget(kernel.target.shared_memory_bytes, used)
        self._routine = RoutineStorage(kernel)
        self._names: dict[Memory, dict[str, None]] = {memory: {} for memory in Memory}
        self._handles = {
            local: ownership.privatize_of(local) for local in find(region, acc.PrivateLocal)
        }
        self._makers = {
            local: self._choose(local, handle) for local, handle in self._handles.items()
        }

    def materialize(self) -> None:
        for local, make in self._makers.items():
            storage, memory = make()
            name = fir.variable_name(local.result) or fir.variable_name(self._handles[local].result)
            if name or (memory is Memory.SHARED and self._kernel.launch):
                self._names[memory][name or "(*)"] = None
            replace(local, addresses.cast(Builder.before(local), storage, local.result.type))

    def report_placement(self) -> None:
        for memory, names in self._names.items():
            if names:
                message = f"{memory.value} used for {','.join(names)}"
                self._kernel.remark(self._kernel.region, message)

    def erase_unused_handles(self) -> None:
        """One on the host stays, for the runtime to allocate by."""
        launch = self._kernel.launch
        handles = dict.fromkeys(self._handles.values())
        on_device = (each for each in handles if launch is None or is_inside(each, launch))
        erase(*(handle for handle in on_device if not has_uses(handle.result)))

    def _choose(self, local: acc.PrivateLocal, handle: acc.Privatize) -> _Maker:
        kernel, type = self._kernel, ownership.base_type(local)
        accumulate = array_reductions.accumulate_of_threads(kernel, local.result)
        is_accumulator = accumulate is not None and ownership.may_be_per_lane(local)
        on_stack = partial(_on_stack, local, type, accumulate)
        if not is_inside(handle, kernel.region):
            if (is_accumulator or X in dims_of(handle)) and kernel.fits_stack(type, local):
                return on_stack
            if not is_accumulator and (shared := self._in_shared_memory(local, type)):
                return shared
        activity = ownership.activity_of_private(kernel, local)
        if not openacc.has_par_dims(handle):
            openacc.set_par_dims(handle, activity.active)
        if kernel.device_function is not None:
            return partial(self._routine.storage_for, handle, type, activity)
        if (is_accumulator or X in activity.active) and kernel.fits_stack(type, local):
            return on_stack
        return partial(self._slice_of_buffer, local, type, activity.active or [ParDim.BLOCK_X])

    def _in_shared_memory(self, local: acc.PrivateLocal, type: ir.MemRefType) -> _Maker | None:
        decision = openacc.shared_memory_decision(local.operation)
        if decision.verdict is openacc.Verdict.UNSUPPORTED:
            what = "worker-private variables in shared memory require compile-time constant"
            raise Unsupported(local, f"{what} num_workers")
        if (copies := decision.copies) is None:
            return None
        size = self._kernel.element_bytes(type, local) * prod(type.shape) * copies
        if not size or not self._budget.try_allocate(size):
            return None

        def make() -> tuple[Value, Memory]:
            loop = parent_of(local)
            builder = Builder.before(
                loop if loop and is_sequential(loop) else local, local.location
            )
            shared = acc.GpuSharedMemory.create(
                builder,
                num_copies=copies,
                static_upper_bound_bytes=size,
                result_type=addresses.in_workgroup(type.shape, type.element_type),
            )
            return addresses.cast(builder, shared.result, type), Memory.SHARED

        return make

    def _slice_of_buffer(
        self, local: acc.PrivateLocal, type: ir.MemRefType, owners: list[ParDim]
    ) -> tuple[Value, Memory]:
        """The host allocates a copy for each position along `owners`, one after the other."""
        kernel, builder, handle = self._kernel, Builder.before(local), self._handles[local]
        extents = self._hoist(handle)
        unknown, any_stride = (
            ir.ShapedType.get_dynamic_size(),
            ir.ShapedType.get_dynamic_stride_or_offset(),
        )
        buffer_type = ir.MemRefType.get([unknown], to_type(types.I8, local.context))
        buffer = addresses.cast(builder, handle.result, buffer_type)
        copies = memref.View.create(
            builder,
            buffer,
            arith.constant(builder, 0),
            [*(kernel.sizes[dim] for dim in owners), *extents],
            result_type=ir.MemRefType.get([unknown] * len(owners) + type.shape, type.element_type),
        )
        layout = ir.StridedLayoutAttr.get(any_stride, type.get_strides_and_offset()[0])
        own = memref.Subview.create(
            builder,
            copies.result,
            [kernel.positions[dim] for dim in owners],
            extents,
            static_offsets=[any_stride] * len(owners) + [0] * type.rank,
            static_sizes=[1] * len(owners) + type.shape,
            static_strides=[1] * (len(owners) + type.rank),
            result_type=ir.MemRefType.get(type.shape, type.element_type, layout),
        )
        index = to_type(types.INDEX, local.context)
        # A cast to another kind of address would lose the offset, so it goes into the pointer.
        results = [ir.MemRefType.get([], type.element_type), *[index] * (1 + 2 * type.rank)]
        offset = memref.ExtractStridedMetadata.create(
            builder, own.result, result_types=results
        ).offset
        element = arith.constant(builder, kernel.element_bytes(type, local))
        shift = arith.Muli.create(builder, offset, element).result
        view = memref.View.create(builder, buffer, shift, extents, result_type=type)
        return view.result, Memory.GLOBAL

    def _hoist(self, handle: acc.Privatize) -> list[Value]:
        """Move it to the host, if it is in the launch. Gives its extents."""
        launch = self._kernel.launch
        if launch is not None and is_inside(handle, launch):
            extents = [
                sources.trace(size, sources.Via.ARGUMENT)[-1] for size in handle.dynamic_sizes
            ]
            if any(is_defined_inside(extent, launch) for extent in extents):
                raise Unsupported(handle, "private storage whose size is computed in the kernel")
            handle.dynamic_sizes = extents
            move_before(handle, launch)
        return handle.dynamic_sizes


def _on_stack(
    local: acc.PrivateLocal, type: ir.MemRefType, accumulate: acc.ReductionAccumulateArray | None
) -> tuple[Value, Memory]:
    builder = Builder.before(local)
    slot = memref.Alloca.create(builder, result_type=type).result
    if accumulate is not None:
        array_reductions.fill_with_identity(builder, slot, accumulate)
    return slot, Memory.STACK


def _slots_of_callees(region: acc.ComputeRegion) -> int:
    """The shared memory that the routines which it may call take for themselves."""
    levels: dict[ir.Operation, ParDim | None] = {}
    scopes = [region.operation]
    for scope in scopes:
        for call in walk(scope):
            functions = [each for each in called_functions(call) if each not in scopes]
            levels.update((function, called_dim(call)) for function in functions[:1])
            scopes += functions
    return sum(map(routine_storage.slot_bytes, levels.values()))
