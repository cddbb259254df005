"""The pass `acc-gpu-to-fir`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import prod

from mlir import ir

from flang_passes import acc, arith, fir, fortran, gpu, memref, nvvm, openacc, types
from flang_passes import Builder, InvalidOperation, Pass, Report, Value
from flang_passes import defining_op, erase, erase_arguments, find, is_effect_free, is_terminator
from flang_passes import memref_shape, next_op, owner_of, remove_attribute, replace, replace_uses
from flang_passes import set_attribute, symbols, type_of, typed, walk
from flang_passes.openacc.passes.acc_cg_to_gpu import operators
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.device_memory import WORD_BYTES, element_of
from flang_passes.openacc.utils.gpu_team import WORKERS
from flang_passes.openacc.utils.thread_reductions import reduce_across_threads

_ADDRESS = types.reference_to(types.I8)


@dataclass(frozen=True)
class AccGpuToFir(Pass):
    """Lower what `acc-cg-to-gpu` leaves in a GPU module, and Flang cannot compile.

    Those are its reductions, barriers for a subgroup, shared memory and memrefs.
    """

    name = "acc-gpu-to-fir"

    def run(self, module: ir.Operation, report: Report) -> None:
        for function in find(module, gpu.Func):
            self._lower(function)

    def _lower(self, function: gpu.Func) -> None:
        for reduction in find(function, gpu.AllReduce):
            _lower_all_reduce(reduction, function)
        _drop_repeated_barriers(function)
        for barrier in filter(gpu_threads.is_subgroup_barrier, find(function, gpu.Barrier)):
            builder = Builder.before(barrier)
            nvvm.BarWarpSync.create(builder, arith.constant(builder, -1, types.I32))
            erase(barrier)
        _Memrefs(function).lower()
        for op in walk(function)[1:]:
            for name in [name for name in op.attributes if name.startswith("acc.")]:
                remove_attribute(op, name)


def _lower_all_reduce(op: gpu.AllReduce, function: gpu.Func) -> None:
    rows = WORKERS in (openacc.par_dims(op) or [WORKERS])
    lanes, height, _ = function.known_block_size or (None, None, None)
    wait: Callable[[Builder], None] = gpu_threads.block_barrier
    if not rows and height != 1:
        wait = partial(gpu_threads.barrier_for_row_of, lanes=lanes)
    kind = operators.kind_of_all_reduce(op.op or "", type_of(op.value))
    combine = partial(_combine, kind)
    replace(op, reduce_across_threads(Builder.before(op), op.value, combine, wait, rows=rows))


def _combine(kind: str, builder: Builder, left: Value, right: Value) -> Value:
    return operators.combine(builder, kind, left, right)


def _drop_repeated_barriers(function: gpu.Func) -> None:
    for barrier in find(function, gpu.Barrier):
        following = next_op(barrier)
        while following is not None and is_effect_free(following) and not is_terminator(following):
            following = next_op(following)
        if following is None or not gpu.Barrier.of(following):
            continue
        is_narrow, next_is_narrow = map(
            gpu_threads.is_subgroup_barrier, (barrier.operation, following)
        )
        if is_narrow or not next_is_narrow:
            erase(barrier)


class _Memrefs:
    """Each becomes the address of its first byte. They only ever hold private storage."""

    def __init__(self, function: gpu.Func) -> None:
        self._function = function
        self._addresses: dict[Value, Value] = {}

    def lower(self) -> None:
        function = self._function
        slots = list(function.entry_block.arguments)[len(function.function_type.inputs) :]
        for slot in slots:
            self._addresses[slot] = self._shared(Builder.at_start(function.entry_block), slot)
        ops = [op for op in walk(function)[1:] if any(map(_is_memref, (*op.operands, *op.results)))]
        for op in ops:
            self._lower(op, Builder.before(op))
        erase(*ops)
        erase_arguments(function.entry_block, slots)
        remove_attribute(function, "workgroup_attrib_attrs")
        set_attribute(function, "workgroup_attributions", 0)

    def _lower(self, op: ir.Operation, builder: Builder) -> None:
        addresses, math = self._addresses, fortran.Arithmetic(builder)
        match typed(op):
            case acc.GpuSharedMemory(num_copies=1):
                addresses[op.result] = self._shared(builder, op.result)
            case memref.Alloca():
                slot = fir.alloca(builder, types.Array((_words(op.result),), types.I64))
                addresses[op.result] = fir.convert(builder, slot, _ADDRESS)
            case memref.Alloc() if not len(op.operands):
                words = types.Array((_words(op.result),), types.I64)
                storage = fir.Allocmem.create(builder, in_type=words).result
                addresses[op.result] = fir.convert(builder, storage, _ADDRESS)
            case memref.Dealloc():
                storage = fir.convert(builder, addresses[op.operands[0]], types.heap_of(types.I8))
                fir.Freemem.create(builder, storage)
            case memref.Cast() | memref.MemorySpaceCast():
                addresses[op.result] = addresses[op.operands[0]]
            case memref.View() as view:
                addresses[op.result] = _shifted(builder, addresses[view.source], view.byte_shift)
            case memref.Subview():
                pass  # Only its offset is used.
            case memref.ExtractStridedMetadata() as metadata:
                replace_uses(metadata.offset, math.value(_offset_of(math, metadata.source)))
            case memref.Store() as store if _is_memref(store.value):
                place = self._pointer_slot(builder, store.memref, store.indices)
                fir.store(builder, addresses[store.value], place)
            case memref.Load() as load if _is_memref(load.result):
                place = self._pointer_slot(builder, load.memref, load.indices)
                addresses[op.result] = fir.load(builder, place)
            case fir.Convert() if _is_memref(op.result):
                addresses[op.result] = fir.convert(builder, op.operands[0], _ADDRESS)
            case fir.Convert():
                replace_uses(
                    op.result, fir.convert(builder, addresses[op.operands[0]], op.result.type)
                )
            case _:
                raise InvalidOperation(op, "works on a memref, and cannot be lowered to FIR")

    def _pointer_slot(self, builder: Builder, slots: Value, indices: list[Value]) -> Value:
        math = fortran.Arithmetic(builder)
        shift = math.value(math.multiply(indices[0], WORD_BYTES) if indices else 0)
        place = _shifted(builder, self._addresses[slots], shift)
        return fir.convert(builder, place, types.llvm_pointer_to(_ADDRESS))

    def _shared(self, builder: Builder, storage: Value) -> Value:
        function, type = self._function, types.Array((_words(storage),), types.I64)
        name = symbols(function).unique_name(function, f"{function.sym_name}_shared")
        variable = fir.Global.create(
            Builder.before(function),
            sym_name=name,
            symref=name,
            type=type,
            link_name="internal",
            data_attr="shared",
            alignment=openacc.DEFAULT_ALIGNMENT,
        )
        inside = Builder.in_new_block(variable.region)
        fir.HasValue.create(inside, fir.Undefined.create(inside, result_type=type).result)
        return fir.convert(builder, fir.address_of(builder, variable), _ADDRESS)


def _is_memref(value: Value) -> bool:
    return isinstance(value.type, ir.MemRefType)


def _words(storage: Value) -> int:
    """A memref in a memref is one address."""
    type = ir.MemRefType(storage.type)
    element = type_of(type.element_type)
    size = element.width // 8 if isinstance(element, types.Integer | types.Float) else WORD_BYTES
    return -(-size * prod(type.shape) // WORD_BYTES)


def _shifted(builder: Builder, address: Value, shift: Value) -> Value:
    array = fir.convert(builder, address, types.reference_to(types.Array((None,), types.I8)))
    return element_of(builder, array, shift)


def _offset_of(math: fortran.Arithmetic, own: Value) -> fortran.Term:
    """In elements, of a thread's or a gang's copy among those of a launch."""
    subview = defining_op(own, memref.Subview)
    view = None if subview is None else defining_op(subview.source, memref.View)
    if subview is None or view is None:
        raise InvalidOperation(owner_of(own), "must be a 'memref.subview' of a 'memref.view'")
    sizes, positions = iter(view.sizes), iter(subview.offsets)
    offset: fortran.Term = 0
    for extent in memref_shape(ir.MemRefType(view.result.type)):
        offset = math.multiply(offset, next(sizes) if extent is None else extent)
        offset = math.add(offset, next(positions, 0))
    return offset
