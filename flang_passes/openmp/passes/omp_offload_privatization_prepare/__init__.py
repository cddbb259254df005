"""The pass `omp-offload-privatization-prepare`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mlir import ir

from flang_passes import builtin, fortran, llvm, omp, types
from flang_passes import Builder, InvalidOperation, Pass, Report, Value
from flang_passes import defining_op, entry_block, find, type_of
from flang_passes.openmp.utils.declare_target import is_device_module
from flang_passes.openmp.utils.privatizers import privatized, reads_original

from .calls import call_library, call_region
from .remapping import copy_point, ops_to_remap, remap


@dataclass(frozen=True)
class OmpOffloadPrivatizationPrepare(Pass):
    """Copy the mapped private variables of each `target nowait` to the heap, until it has run."""

    name = "omp-offload-privatization-prepare"

    def run(self, module: builtin.Module, report: Report) -> None:
        if is_device_module(module):
            return
        for target in find(module, omp.Target):
            variables = _variables_to_keep(target, report) if target.nowait else []
            cleanup = None
            for variable in variables:
                heap, copy = _copy_to_heap(target, variable)
                cleanup = cleanup or _task_after(target, heap)
                _free(Builder.at_start(cleanup.entry_block), variable.privatizer, heap, copy)
                report.passed(target, f"the original of '{variable.privatizer.sym_name}' is kept")
                report.count("variables copied")


class _Variable(NamedTuple):
    position: int
    """In the target's `private` clause."""
    privatizer: omp.Private
    address: Value
    type: types.Type
    size: int
    remapped: list[ir.Operation]
    point: ir.Operation
    """The op before which it is copied."""


def _variables_to_keep(target: omp.Target, report: Report) -> list[_Variable]:
    """Those that the task would read after the host may have changed or released them."""
    variables = []
    clause = zip(privatized(target), target.private_maps or [], strict=False)
    for position, ((_, privatizer), index) in enumerate(clause):
        if privatizer is None or index < 0 or not reads_original(privatizer):
            continue
        entry = defining_op(target.map_vars[index], omp.MapInfo)
        if entry is None or entry.map_capture_type == "ByCopy":
            continue
        if type_of(entry.var_ptr) != types.LLVM_PTR:
            report.missed(target, "its variables are not in the LLVM dialect yet")
            continue
        layout = fortran.data_layout(target.operation)
        if layout is None or (size := layout.size_of(entry.var_type)) is None:
            raise InvalidOperation(
                entry.operation, f"has the type '{entry.var_type}' of unknown size"
            )
        ops = ops_to_remap(target, entry)
        point = copy_point(target, ops)
        variables.append(
            _Variable(position, privatizer, entry.var_ptr, entry.var_type, size.stride, ops, point)
        )
    return variables


def _copy_to_heap(target: omp.Target, variable: _Variable) -> tuple[Value, Value]:
    """Gives the memory, and what the privatizer made of it."""
    builder, privatizer = Builder.before(variable.point), variable.privatizer
    # The task frees it, so it must be allocated exactly as often as the target runs.
    origin = defining_op(variable.address)
    early = (
        Builder.before(origin) if origin is not None and origin.block == target.block else builder
    )
    size = llvm.MlirConstant.create(early, value=variable.size, result_type=types.I64).result
    heap = call_library(early, "malloc", size, types.LLVM_PTR).result

    # A string is privatized as its address and length, not as the address of those.
    is_by_value = type_of(target.private_vars[variable.position]) != types.LLVM_PTR

    def as_argument(where: Builder, address: Value) -> Value:
        return (
            llvm.Load.create(where, address, result_type=variable.type).result
            if is_by_value
            else address
        )

    original, copy = as_argument(builder, variable.address), as_argument(builder, heap)
    for name, region in ("init", privatizer.init_region), ("copy", privatizer.copy_region):
        if entry_block(region) is not None:
            copy = call_region(
                builder, f"{privatizer.sym_name}_{name}", region, original, copy
            ).result
    if is_by_value:
        llvm.Store.create(builder, copy, heap)

    remap(target, variable.remapped, variable.address, heap)
    private = target.private_vars
    private[variable.position] = as_argument(Builder.before(target), heap)
    target.private_vars = private
    return heap, copy


def _task_after(target: omp.Target, token: Value) -> omp.Task:
    """An empty task that starts when the target has ended."""
    target.depend_vars += [token]
    target.depend_kinds = [*(target.depend_kinds or ()), "taskdependout"]
    task = omp.Task.create(
        Builder.after(target), depend_vars=[token], depend_kinds=["taskdependin"]
    )
    omp.Terminator.create(Builder.in_new_block(task.region))
    return task


def _free(builder: Builder, privatizer: omp.Private, heap: Value, copy: Value) -> None:
    if entry_block(privatizer.dealloc_region) is not None:
        call_region(builder, f"{privatizer.sym_name}_dealloc", privatizer.dealloc_region, copy)
    call_library(builder, "free", heap, types.LLVM_VOID)
