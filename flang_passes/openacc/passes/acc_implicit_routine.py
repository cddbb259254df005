"""The pass `acc-implicit-routine`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from mlir import ir

from flang_passes import acc, fir, fortran, func
from flang_passes import AnyOp, Attribute, Builder, Pass, Report, Symbol
from flang_passes import callee, find, set_attribute, symbols
from flang_passes.openacc.utils.device_clauses import DeviceType
from flang_passes.openacc.utils.device_symbols import is_on_device
from flang_passes.openacc.utils.routines import binding_of


@dataclass(frozen=True)
class AccImplicitRoutine(Pass):
    """Make an `acc.routine` of each function that OpenACC's device code calls, at any depth."""

    name = "acc-implicit-routine"

    device_type: DeviceType = "none"
    """A routine that is bound to another name on this type of device is not looked into."""
    type_bound: bool = False
    """Also the procedures of this module that a type-bound call may reach."""

    def run(self, module: ir.Operation, report: Report) -> None:
        marker = _Marker(module, report, type_bound=self.type_bound)
        for construct in find(module, acc.ComputeConstruct):
            marker.mark_callees(construct)
        for routine in find(module, acc.Routine):
            function = symbols(module).lookup(routine, routine.func_name, func.AnyFunction)
            if binding_of(routine, self.device_type):
                report.missed(routine, f"'{routine.func_name.name}' is bound to another function")
            elif function is not None:
                reached = [function]
                for caller in reached:
                    reached += marker.mark_callees(caller)


class _Marker:
    def __init__(self, module: ir.Operation, report: Report, *, type_bound: bool) -> None:
        self._module, self._report, self._type_bound = module, report, type_bound
        self._symbols = symbols(module)
        names = (f"acc_routine_{number}" for number in count(len(find(module, acc.Routine))))
        self._free_names = (name for name in names if self._symbols.lookup(module, name) is None)

    def mark_callees(self, code: AnyOp) -> list[func.AnyFunction]:
        """Make a routine of each function that the code calls. Returns the new routines."""
        marked = []
        for call, function in self._callees(code):
            if not is_on_device(function):
                self._mark(function)
                self._report.passed(call, f"'{function.sym_name}' becomes a routine")
                marked.append(function)
        return marked

    def _callees(self, code: AnyOp) -> Iterator[tuple[AnyOp, func.AnyFunction]]:
        for call in find(code, *fortran.CALLS):
            if (name := callee(call)) is None:
                self._report.missed(call, "the callee is only known at run time")
            elif (function := self._symbols.lookup(call, name, func.AnyFunction)) is not None:
                yield call, function
        for dispatch in find(code, fir.Dispatch) if self._type_bound else ():
            procedures = fortran.bound_procedures(dispatch)
            yield from ((dispatch, each) for each in procedures if len(each.body.blocks))

    def _mark(self, function: func.AnyFunction) -> None:
        name = next(self._free_names)
        builder = Builder.before(function)
        acc.Routine.create(builder, sym_name=name, func_name=function.sym_name, implicit=True)
        info = Attribute("acc.routine_info", {"accRoutines": [Symbol((name,))]})
        set_attribute(function, "acc.routine_info", info)
        self._report.count("routines added")
