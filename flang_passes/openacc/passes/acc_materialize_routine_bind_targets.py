"""The pass `acc-materialize-routine-bind-targets`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import SYMBOL_TABLES, Builder, InvalidOperation, Pass, Report
from flang_passes import func, get_attribute, llvm, symbols
from flang_passes.openacc.utils.device_clauses import DeviceType
from flang_passes.openacc.utils.routines import bound_calls


@dataclass(frozen=True)
class AccMaterializeRoutineBindTargets(Pass):
    """Declare the functions that `acc-bind-routine` will make a module's device code call."""

    name = "acc-materialize-routine-bind-targets"
    anchor = None

    device_type: DeviceType = "none"
    """Clauses after `device_type` with this name are preferred to the general ones."""

    def run(self, table: ir.Operation, report: Report) -> None:
        if table.name not in SYMBOL_TABLES:
            message = "root operation must have the SymbolTable trait"
            raise InvalidOperation(table, message, prefix=False)
        for _, function, (binding, *others) in bound_calls(table, self.device_type, SYMBOL_TABLES):
            if others or binding is None or symbols(table).lookup(table, binding.name) is not None:
                continue
            kind = llvm.Func if isinstance(function, llvm.Func) else func.Func
            kind.create(
                Builder.at_end(table.regions[0].blocks[0], function.location),
                sym_name=binding.name,
                function_type=get_attribute(function, "function_type"),
                sym_visibility="private",
            )
            report.passed(function, f"'{binding.name}' is declared for '{function.sym_name}'")
            report.count("functions declared")
