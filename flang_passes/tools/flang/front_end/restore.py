"""A pass that finishes, on the IR, those workarounds that the source cannot hold alone."""

from __future__ import annotations

import fnmatch
from dataclasses import dataclass

from mlir import ir

from flang_passes import (
    Attribute,
    Pass,
    Report,
    Symbol,
    acc,
    defining_op,
    enclosing,
    erase,
    find,
    fir,
    func,
    hlfir,
    inline_body,
    set_attribute,
    sources,
    symbols,
)
from flang_passes.tools.flang.front_end.workarounds.other_files import ROUTINE_PREFIX

_DATA_CLAUSES = {"device_resident": "acc_declare_device_resident", "link": "acc_declare_link"}


@dataclass(frozen=True)
class AccRestoreSource(Pass):
    """Give the IR what the source said, and Flang 22's front end could not take or forgot."""

    name = "acc-restore-source"

    declared: tuple[str, ...] = ()
    """Variables of other files' modules, each as `PATTERN:CLAUSE`, for example `*MmEx:create`."""

    def run(self, module: ir.Operation, report: Report) -> None:
        for parallel in find(module, acc.Parallel):
            if enclosing(parallel, acc.Kernels) and not len(parallel.operation.operands):
                inline_body(parallel, branches=True)
        for routine in find(module, acc.Routine):
            _hand_on(routine)
        declares = {each.uniq_name: each for each in find(module, hlfir.Declare)}
        for declared in self.declared:
            pattern, clause = declared.split(":")
            for name in fnmatch.filter(declares, pattern):
                _mark_declared(declares[name], clause)


def _hand_on(routine: acc.Routine) -> None:
    """From the empty subroutine that holds it to the procedure that it is meant for."""
    if not routine.func_name.name.startswith(f"_QP{ROUTINE_PREFIX}"):
        return
    table = symbols(routine)
    holder = table.lookup(routine, routine.func_name, func.Func)
    assert holder is not None
    name = Symbol((holder.sym_name.replace(ROUTINE_PREFIX, "", 1),))
    function = table.lookup(routine, name, func.Func)
    if function is None or "acc.routine_info" in function.operation.attributes:
        erase(routine)
    else:
        routine.func_name = name
        set_attribute(function, "acc.routine_info", holder.operation.attributes["acc.routine_info"])
    erase(holder)


def _mark_declared(declare: hlfir.Declare, clause: str) -> None:
    """The mark goes on the variable's global, which may be a common block."""
    data_clause = _DATA_CLAUSES.get(clause, f"acc_{clause}")
    mark = Attribute("acc.declare", {"dataClause": data_clause, "implicit": False})
    address = defining_op(sources.trace(declare.memref)[-1], fir.AddressOf)
    if address and (variable := symbols(declare).lookup(declare, address.symbol)):
        set_attribute(variable, "acc.declare", mark)
