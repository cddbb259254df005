"""The pass `cuf-prepare-host-code`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import builtin, cuf, fir, fortran, func, sources, types
from flang_passes import Builder, Pass, Report, Value
from flang_passes import defining_op, erase, find, ops_in, users
from flang_passes.backends.gpu.cuda_fortran import runtime
from flang_passes.cuda.utils.device import DEVICE_PROCEDURES, procedure_kind, runs_on_device
from flang_passes.cuda.utils.host_accesses import parts_of, transfer_host_accesses

_ALLOCATORS = {"pinned": 1, "device": 2, "managed": 3, "unified": 4}
"""Their places in the registry of Flang's runtime."""


@dataclass(frozen=True)
class CufPrepareHostCode(Pass):
    """Keep host code out of device memory, and give each `allocate` its allocator."""

    name = "cuf-prepare-host-code"

    def run(self, module: builtin.Module, report: Report) -> None:
        for function in ops_in(module.entry_block, func.Func):
            may_be_on_device = "acc.routine_info" in function.attributes
            if may_be_on_device or procedure_kind(function) in DEVICE_PROCEDURES:
                continue
            for declare in filter(_is_in_device_memory, find(function, fir.Declare)):
                transfer_host_accesses(declare.result, report)
                _initialize_from_host(declare.result)
            for free in find(function, fir.Freemem):
                _free_by_allocator(free)
            # A descriptor forgets its allocator in `nullify`, and a component's may have none.
            for allocate in find(function, cuf.Allocate):
                if number := _ALLOCATORS.get(allocate.data_attr or ""):
                    runtime.call(Builder.before(allocate), "choose_allocator", allocate.box, number)


def _is_in_device_memory(declare: fir.Declare) -> bool:
    """Flang also calls `device` the host's temporary for such a variable in an expression."""
    if declare.data_attr not in ("device", "constant") or runs_on_device(declare):
        return False
    storage = sources.trace(declare.memref, sources.Via.VIEW)[-1]
    return defining_op(storage, fir.Alloca, fir.Allocmem) is None


def _initialize_from_host(variable: Value) -> None:
    """Flang's runtime would store a derived type's default values itself."""
    for part in parts_of(variable):
        for call in users(part, fir.Call):
            is_initialize = fir.callee_name(call) == f"{fortran.RUNTIME_PREFIX}Initialize"
            if is_initialize and not runs_on_device(call):
                runtime.call(Builder.before(call), "initialize", *call.args)
                erase(call)


def _free_by_allocator(free: fir.Freemem) -> None:
    """Flang gives the data of an `intent(out)` allocatable to C's `free`, wherever it is."""
    load = defining_op(sources.trace(free.heapref, sources.Via.VIEW)[-1], fir.Load)
    declare = defining_op(load.memref, fir.Declare) if load else None
    if declare is None or not declare.data_attr or runs_on_device(free):
        return
    cuf.Deallocate.create(
        Builder.before(free), declare.result, data_attr=declare.data_attr, result_type=types.I32
    )
    # The descriptor that Flang stores next has no allocator.
    stores = [store for store in users(declare.result, fir.Store) if store.block == free.block]
    erase(free, *(each for each in stores if free.operation.is_before_in_block(each.operation)))
