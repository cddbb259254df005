"""Private storage in a `gpu.func`, which has no host code to allocate a buffer for it."""

from __future__ import annotations

from enum import Enum
from math import prod

from mlir import ir

from flang_passes import acc, arith, gpu, memref, openacc, types
from flang_passes import Builder, Value
from flang_passes import add_argument, callee, get_attribute, set_attribute, symbol_name, to_type
from flang_passes import walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu import addresses, barriers
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import Kernel, X, Y
from flang_passes.openacc.passes.acc_cg_to_gpu.ownership import Activity, Scope
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.gpu_threads import MOST_ROWS

_SLOT_BYTES, _SLOT_BYTES_OF_ROW = 256, 64
"""A routine's slots add to the shared memory of every kernel that calls it, so they are small."""


class Memory(Enum):
    """Each value is how a remark names it."""

    STACK = "Local memory or registers"
    SHARED = "GPU shared memory"
    GLOBAL = "GPU global memory"


def slot_bytes(level: ParDim | None) -> int:
    """The shared memory that a routine of this level may take."""
    if level is None or level is ParDim.SEQUENTIAL:
        return 0
    return _SLOT_BYTES_OF_ROW * MOST_ROWS if level is X else _SLOT_BYTES


class RoutineStorage:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._made: dict[acc.Privatize, tuple[Value, Memory]] = {}
        self._pointer_slots: dict[ir.Type, Value] = {}
        self._blocks_with_slots: set[ir.Block] = set()
        level = kernel.routine_dim
        self._scope = Scope.WORKER if level in (None, X, ParDim.SEQUENTIAL) else Scope.GANG
        """The threads that make one call."""

    @property
    def _function(self) -> gpu.Func:
        assert self._kernel.device_function is not None
        return self._kernel.device_function

    def storage_for(
        self, handle: acc.Privatize, type: ir.MemRefType, activity: Activity
    ) -> tuple[Value, Memory]:
        if handle not in self._made:
            self._made[handle] = self._allocate(handle, type, activity)
        return self._made[handle]

    def _allocate(
        self, handle: acc.Privatize, type: ir.MemRefType, activity: Activity
    ) -> tuple[Value, Memory]:
        kernel, builder = self._kernel, Builder.before(handle)
        is_serial = kernel.routine_dim is not None and kernel.has_one_thread
        if is_serial or X in activity.active:
            if type.has_static_shape if is_serial else kernel.fits_stack(type, handle):
                return memref.Alloca.create(builder, result_type=type).result, Memory.STACK
            storage = memref.Alloc.create(builder, handle.dynamic_sizes, result_type=type).result
            memref.Dealloc.create(_at_end(handle), storage)
            return storage, Memory.GLOBAL
        is_per_row = Y in activity.active or kernel.routine_dim is X
        if is_per_row == (kernel.routine_dim is X) and (slot := self._slot(handle, type)):
            return slot, Memory.SHARED
        waiting = [dim for dim in activity.inactive if not (is_per_row and dim is Y)]
        return self._on_heap(handle, type, waiting, is_per_row), Memory.GLOBAL

    def _slot(self, handle: acc.Privatize, type: ir.MemRefType) -> Value | None:
        """Shared memory of the routine's own, if the variable is small."""
        kernel, builder, name = self._kernel, Builder.before(handle), symbol_name(self._function)
        is_plain = type == ir.MemRefType.get(type.shape, type.element_type)
        size = kernel.size_of(type) if is_plain and type.has_static_shape else None
        is_recursive = any(callee(op) == name for op in walk(self._function))
        if size is None or not size.bytes or is_recursive:
            return None
        is_per_row, stride = kernel.routine_dim is X, openacc.align_offset(size.bytes)
        budget = openacc.SharedMemoryBudget(slot_bytes(kernel.routine_dim))
        sizes = [*self._slot_sizes(), stride * MOST_ROWS if is_per_row else size.bytes]
        if not all(map(budget.try_allocate, sizes)):
            return None
        own_type = addresses.in_workgroup(type.shape, type.element_type)
        if is_per_row:
            byte = to_type(types.I8, handle.context)
            slots = self._add_attribution(addresses.in_workgroup(sizes[-1:], byte))
            row = gpu_threads.position(builder, Y)
            shift = arith.Muli.create(builder, row, arith.constant(builder, stride)).result
            slot = memref.View.create(builder, slots, shift, result_type=own_type).result
        else:
            slot = self._add_attribution(own_type)
        if handle.block not in self._blocks_with_slots:
            self._blocks_with_slots.add(handle.block)
            # The next call overwrites the slot.
            barriers.barrier(kernel, _at_end(handle), self._scope, handle)
        return addresses.cast(builder, slot, type)

    def _slot_sizes(self) -> list[int]:
        slots = (ir.MemRefType(argument.type) for argument in self._attributions())
        data = (type for type in slots if not isinstance(type.element_type, ir.MemRefType))
        return [self._kernel.element_bytes(t, self._function) * prod(t.shape) for t in data]

    def _on_heap(
        self, handle: acc.Privatize, type: ir.MemRefType, waiting: list[ParDim], is_per_row: bool
    ) -> Value:
        """The first thread allocates it, and hands the others its address in shared memory."""
        kernel, builder = self._kernel, Builder.before(handle)
        # A row may be alone in a worker loop, where a barrier for the block would hang.
        is_in_worker_loop = any(
            openacc.par_dims(op) == [Y] for op in kernel.parallel_loops_around(handle)
        )
        scope = Scope.WORKER if is_in_worker_loop else self._scope
        waiting = [dim for dim in waiting if not dim.is_block]
        is_first = kernel.is_first(builder, waiting) or arith.constant(builder, True, types.I1)
        slot_type = addresses.in_workgroup([MOST_ROWS] if is_per_row else [], type)
        if slot_type in self._pointer_slots and "gpu.kernel" not in self._function.attributes:
            barriers.barrier(kernel, builder, scope, handle)
        else:
            self._pointer_slots[slot_type] = self._add_attribution(slot_type)
        slot = self._pointer_slots[slot_type]

        def row(at: Builder) -> list[Value]:
            return [gpu_threads.position(at, Y)] if is_per_row else []

        first = gpu_threads.open_if(builder, is_first)
        allocated = memref.Alloc.create(first, handle.dynamic_sizes, result_type=type).result
        addresses.store(first, allocated, slot, row(first))
        barriers.barrier(kernel, builder, scope, handle)
        storage = addresses.load(builder, slot, row(builder))
        end = _at_end(handle)
        barriers.barrier(kernel, end, scope, handle)
        memref.Dealloc.create(gpu_threads.open_if(end, is_first), storage)
        return storage

    def _attributions(self) -> list[Value]:
        first = len(self._function.function_type.inputs)
        count = get_attribute(self._function, "workgroup_attributions") or 0
        return list(self._function.entry_block.arguments)[first : first + count]

    def _add_attribution(self, type: ir.MemRefType) -> Value:
        function, count = self._function, len(self._attributions())
        position = len(function.function_type.inputs) + count
        slot = add_argument(function.entry_block, type, index=position)
        set_attribute(function, "workgroup_attributions", count + 1)
        known = function.attributes.get("workgroup_attrib_attrs")
        entries = list(ir.ArrayAttr(known)) if known else []
        entries += [ir.DictAttr.get({})] * (count - len(entries))
        alignment = ir.IntegerAttr.get(ir.IntegerType.get_signless(32), openacc.DEFAULT_ALIGNMENT)
        entries.append(ir.DictAttr.get({"llvm.align": alignment}))
        set_attribute(function, "workgroup_attrib_attrs", ir.ArrayAttr.get(entries))
        return slot


def _at_end(handle: acc.Privatize) -> Builder:
    return Builder.before_terminator(handle.block, handle.location)
