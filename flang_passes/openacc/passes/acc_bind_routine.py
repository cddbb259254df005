"""The pass `acc-bind-routine`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import Diagnostic, Pass, Report
from flang_passes import nearest_table, position_of, set_attribute, symbol_name, symbols
from flang_passes.openacc.utils.device_clauses import DeviceType
from flang_passes.openacc.utils.routines import bound_calls


@dataclass(frozen=True)
class AccBindRoutine(Pass):
    """Make device code call the name in a routine's `bind` clause."""

    name = "acc-bind-routine"
    anchor = None

    device_type: DeviceType = "none"
    """Clauses after `device_type` with this name are preferred to the general ones."""

    def run(self, root: ir.Operation, report: Report) -> None:
        for call, function, (binding, *others) in bound_calls(root, self.device_type):
            if others or binding is None:
                report.error(call, "not yet implemented: multiple `acc routine`s")
            elif binding.is_string and symbols(call).lookup(call, binding.name) is None:
                report.diagnostics.append(self._not_declared(call, binding.name))
            else:
                set_attribute(call, "callee", binding.name)
                report.passed(call, f"'{binding.name}' is called for '{function.sym_name}'")
                report.count("calls redirected")

    def _not_declared(self, call: ir.Operation, name: str) -> Diagnostic:
        table = nearest_table(call)
        assert table is not None
        where = f"'{table.name}'" + (f" @{own}" if (own := symbol_name(table)) else "")
        needed = f"acc-materialize-routine-bind-targets{{device-type={self.device_type}}}"
        advice = f"run {needed} on this {where} before acc-bind-routine"
        return Diagnostic(
            "error",
            f"string-bound ACC routine target '{name}' selected for device type"
            f" '{self.device_type}' was not materialized in the enclosing {where}",
            position_of(call.location),
            (Diagnostic("note", advice, position_of(table.location)),),
        )
