"""Private copies that are too large for a thread's stack go on the heap."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes import Builder, Value, acc, find, fir, fortran, func, omp, replace, users

_MOST_BYTES_ON_STACK = 1 << 16


def move_to_heap(code: Sequence[ir.Operation]) -> None:
    """Allocate the large slots in a run of ops before it, once, and free them after it."""
    for slot in [slot for op in code for slot in _large_slots(op)]:
        fir.Freemem.create(Builder.after(code[-1]), _allocate(slot, Builder.before(code[0])))


def move_to_heap_in_function(function: func.Func) -> None:
    """Move each large slot of an `acc routine`, and in other functions the large private copies."""
    is_routine = "acc.routine_info" in function.attributes
    for slot in _large_slots(function.operation):
        if is_routine or _is_from_recipe(slot):
            storage = _allocate(slot, Builder.at_start(function.entry_block))
            for end in find(function, func.Return):
                fir.Freemem.create(Builder.before(end), storage)


def _is_from_recipe(slot: fir.Alloca) -> bool:
    return any(op.uniq_name.startswith("acc.") for op in users(slot.result, fir.AnyDeclare))


def _large_slots(op: ir.Operation) -> list[fir.Alloca]:
    """The large slots in an op, but for those of an inner team, where each thread has its own."""
    slots = find(op, fir.Alloca, skip=[acc.ComputeRegion, omp.Parallel, omp.Task, omp.Target])
    return [slot for slot in slots if not len(slot.operands) and _size(slot) > _MOST_BYTES_ON_STACK]


def _size(slot: fir.Alloca) -> int:
    layout = fortran.data_layout(slot.operation)
    size = None if layout is None else layout.size_of(slot.in_type)
    return 0 if size is None else size.bytes


def _allocate(slot: fir.Alloca, builder: Builder) -> Value:
    storage = fir.Allocmem.create(builder, in_type=slot.in_type).res
    replace(slot, fir.convert(builder, storage, slot.result.type))
    return storage
