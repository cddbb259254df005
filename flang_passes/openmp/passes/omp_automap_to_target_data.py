"""The pass `omp-automap-to-target-data`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from mlir import ir

from flang_passes import arith, builtin, fir, fortran, hlfir, omp, types
from flang_passes import Builder, Pass, Report, Value
from flang_passes import defining_op, find, has_uses, users
from flang_passes.openmp.utils.bounds import bounds_of_storage
from flang_passes.openmp.utils.declare_target import declare_target
from flang_passes.openmp.utils.maps import create_map

_ALLOCATE = re.compile(r"_FortranA(Allocatable|Pointer)Allocate(Source)?")
_DEALLOCATE = re.compile(r"_FortranA(Allocatable|Pointer)Deallocate(Polymorphic)?")


@dataclass(frozen=True)
class OmpAutomapToTargetData(Pass):
    """Map each `automap` variable where it is allocated, and unmap it where it is deallocated."""

    name = "omp-automap-to-target-data"

    reallocation: bool = False
    """Also follow assignments, `move_alloc` and calls, which LLVM 22 does not."""

    def run(self, module: builtin.Module, report: Report) -> None:
        automapped = {op.sym_name for op in find(module, fir.Global) if _is_automapped(op)}
        if not automapped:
            return
        for address in find(module, fir.AddressOf):
            if (name := address.symbol.name) not in automapped:
                continue
            declared = [v for op in users(address.result, fir.AnyDeclare) for v in op.results]
            for variable in address.result, *declared:
                entries, exits = _allocations(variable), _deallocations(variable)
                reallocations = _reallocations(variable) if self.reallocation else []
                for op in reallocations:
                    _remap_if_moved(op, variable, name)
                    report.passed(
                        op, f"mapped {fir.describe(variable)} anew if this reallocates it"
                    )
                    report.count("reallocations mapped")
                for builder in entries:
                    entry = omp.TargetEnterData.create(
                        builder, map_vars=[_map(builder, variable, "to", name)]
                    )
                    report.passed(entry, f"mapped {fir.describe(variable)} once it is allocated")
                    report.count("allocations mapped")
                for builder in exits:
                    exit = omp.TargetExitData.create(
                        builder, map_vars=[_map(builder, variable, "del", name)]
                    )
                    report.passed(exit, f"unmapped {fir.describe(variable)} before it is freed")
                    report.count("deallocations unmapped")


def _is_automapped(variable: fir.Global) -> bool:
    clauses = declare_target(variable)
    return clauses is not None and clauses.automap and clauses.device_type != "host"


def _allocations(variable: Value) -> list[Builder]:
    """A place after each `allocate` statement of a variable, which is reached if that succeeds."""
    places = []
    for store in users(variable, fir.Store):
        box = defining_op(store.value, fir.Embox)
        if box and defining_op(box.memref, fir.Allocmem):
            places.append(Builder.after(store))
    for call in _runtime_calls(variable, _ALLOCATE):
        builder = Builder.after(call)
        # Without `stat=`, a failure stops the program.
        if call.results and has_uses(status := call.result):
            succeeded = arith.compare(
                builder, "eq", status, arith.constant(builder, 0, status.type)
            )
            builder = Builder.at_start(fir.if_then(builder, succeeded).entry_block)
        places.append(builder)
    return places


def _deallocations(variable: Value) -> list[Builder]:
    """A place before each `deallocate` statement of a variable."""
    places = [
        Builder.after(load)
        for load in users(variable, fir.Load)
        if any(users(data.result, fir.Freemem) for data in users(load.result, fir.BoxAddr))
    ]
    return places + [Builder.before(call) for call in _runtime_calls(variable, _DEALLOCATE)]


def _reallocations(variable: Value) -> list[ir.Operation]:
    """The ops that may allocate or free a variable without a statement for that."""
    assignments = [op for op in users(variable, hlfir.Assign) if op.realloc and op.lhs == variable]
    moves = [
        call
        for convert in users(variable, fir.Convert)
        for call in users(convert.result, fir.Call)
        if call.callee == "_FortranAMoveAlloc"
    ]
    calls = [*users(variable, fir.Call), *users(variable, fir.Dispatch)]
    return [op.operation for op in (*assignments, *moves, *calls)]


def _remap_if_moved(op: ir.Operation, variable: Value, name: str) -> None:
    old_address, old_size = _data_of(Builder.before(op), variable)
    after = Builder.after(op)
    address, size = _data_of(after, variable)
    moved = arith.compare(after, "ne", address, old_address)
    resized = arith.compare(after, "ne", size, old_size)
    changed = fir.if_then(after, arith.Ori.create(after, moved, resized).result)
    builder = Builder.at_start(changed.entry_block)
    # The descriptor of the old data is gone, but its first byte finds the mapping.
    leaving = _unless_null(builder, old_address)
    first_byte = fir.convert(leaving, old_address, types.reference_to(types.I8))
    unmap = create_map(leaving, first_byte, ["del"], name=name)
    omp.TargetExitData.create(leaving, map_vars=[unmap.result])
    entering = _unless_null(builder, address)
    omp.TargetEnterData.create(entering, map_vars=[_map(entering, variable, "to", name)])


def _data_of(builder: Builder, variable: Value) -> tuple[Value, Value]:
    """The address of an allocatable's data as an integer, and its size in bytes."""
    box = fir.load(builder, variable)
    size = fir.BoxElesize.create(builder, box).result
    for dimension in fortran.dimensions_of(builder, box):
        size = arith.Muli.create(builder, size, dimension.extent).result
    return fir.convert(builder, fortran.address_in(builder, box), types.I64), size


def _unless_null(builder: Builder, address: Value) -> Builder:
    is_set = arith.compare(builder, "ne", address, arith.constant(builder, 0, types.I64))
    return Builder.at_start(fir.if_then(builder, is_set).entry_block)


def _runtime_calls(variable: Value, routines: re.Pattern[str]) -> list[fir.Call]:
    """The calls of these routines that have the variable as their first argument."""
    return [
        call
        for convert in users(variable, fir.Convert)
        for call in users(convert.result, fir.Call)
        if routines.fullmatch(fir.callee_name(call) or "") and call.args[0] == convert.result
    ]


def _map(builder: Builder, variable: Value, flag: str, name: str) -> Value:
    bounds = bounds_of_storage(builder, variable)
    return create_map(builder, variable, [flag], capture="ByCopy", bounds=bounds, name=name).result
