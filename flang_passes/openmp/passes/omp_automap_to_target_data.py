"""The pass `omp-automap-to-target-data`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from mlir import ir

from flang_passes.dialects import arith, fir, omp
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, find, has_uses, users
from flang_passes.openmp.utils.bounds import bounds_of_storage
from flang_passes.openmp.utils.declare_target import declare_target
from flang_passes.openmp.utils.maps import create_map
from flang_passes.pass_manager.base import Pass, Report

_ALLOCATE = re.compile(r"_FortranA(Allocatable|Pointer)Allocate(Source)?")
_DEALLOCATE = re.compile(r"_FortranA(Allocatable|Pointer)Deallocate(Polymorphic)?")


@dataclass(frozen=True)
class OmpAutomapToTargetData(Pass):
    """Map each `automap` variable where it is allocated, and unmap it where it is deallocated."""

    name = "omp-automap-to-target-data"

    def run(self, module: ir.Operation, report: Report) -> None:
        automapped = {op.sym_name for op in find(module, fir.Global) if _is_automapped(op)}
        for address in find(module, fir.AddressOf) if automapped else ():
            if (name := address.symbol.name) not in automapped:
                continue
            declared = [v for op in users(address.result, fir.AnyDeclare) for v in op.results]
            for variable in address.result, *declared:
                entries, exits = _allocations(variable), _deallocations(variable)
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
