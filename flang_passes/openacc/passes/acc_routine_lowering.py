"""The pass `acc-routine-lowering`."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

from flang_passes import acc, builtin, fir, func
from flang_passes import Attribute, Builder, InvalidOperation, Pass, Report, Symbol
from flang_passes import clone, clone_without_regions, entry_block, erase, last_op
from flang_passes import move_before, ops_in, set_attribute, symbols
from flang_passes.openacc.utils.compute_region import build_compute_region
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.policy import DEFAULT_POLICY, ParLevel
from flang_passes.openacc.utils.routines import ROUTINE_INFO, SPECIALIZED, binding_of


@dataclass(frozen=True)
class AccRoutineLowering(Pass):
    """Give each `acc.routine` a device copy of its function, as one `acc.compute_region`."""

    name = "acc-routine-lowering"

    device_type: DeviceType = "none"
    """Clauses after `device_type` with this name are preferred to the general ones."""

    def run(self, module: builtin.Module, report: Report) -> None:
        table, numbers = symbols(module), count()
        for routine, function in self._routines_to_copy(module, report):
            # One count for all functions, as in MLIR's symbol table.
            names = (f"{function.sym_name}_{number}" for number in numbers)
            name = next(name for name in names if table.lookup(module, name) is None)
            level = Clauses(routine, self.device_type).routine_level()
            copy = _device_copy(Builder.at_end(module.entry_block), function, name, level)
            parameters = {
                "routine": Symbol((routine.sym_name,)),
                "level": str(level),
                "funcName": function.sym_name,
            }
            set_attribute(copy, SPECIALIZED, Attribute(SPECIALIZED, parameters))
            routine.func_name = name
            move_before(routine, copy)
            report.passed(function, f"'{function.sym_name}' has a device copy for '{level}'")
            report.count("routines copied")

    def _routines_to_copy(
        self, module: builtin.Module, report: Report
    ) -> list[tuple[acc.Routine, func.Func]]:
        found = []
        for routine in ops_in(module.entry_block, acc.Routine):
            name = routine.func_name.name
            if binding_of(routine, self.device_type):
                report.missed(routine, f"'{name}' is bound to another function")
            elif (function := symbols(module).lookup(module, name, func.Func)) is None:
                message = "acc routine function not found in symbol table"
                raise InvalidOperation(routine.operation, message, prefix=False)
            elif entry_block(function.body) is not None and SPECIALIZED not in function.attributes:
                found.append((routine, function))
        return found


def _device_copy(outside: Builder, function: func.Func, name: str, level: ParLevel) -> func.Func:
    copy = func.Func(clone_without_regions(function, outside.point))
    copy.sym_name = name
    set_attribute(copy, ROUTINE_INFO, None)

    source = clone(function, outside.point)
    ends = _make_all_ends_return(source)
    builder = Builder.in_new_block(copy.body, function.function_type.inputs)
    width = acc.ParWidth.create(builder, par_dim=str(DEFAULT_POLICY.map(level)))
    if ends:
        output = ends[0].operands_
    else:  # It loops for ever.
        output = _return_anything(Builder.in_new_block(source.body), source).operands_
    region = build_compute_region(
        builder,
        source.body,
        origin="acc.routine",
        launch_args=[width.result],
        input_args=list(builder.block.arguments),
        input_args_to_map=list(source.entry_block.arguments),
        output=output,
    )
    func.Return.create(builder, region.results)
    erase(source)
    return copy


def _make_all_ends_return(function: func.Func) -> list[func.Return]:
    """A compute region must yield its results on every way out, even on that after a `stop`."""
    ends = []
    for end in filter(None, map(last_op, function.body)):
        if (found := func.Return.of(end)) is not None:
            ends.append(found)
        elif not len(end.successors):
            ends.append(_return_anything(Builder.before(end), function))
            erase(end)
    return ends


def _return_anything(builder: Builder, function: func.Func) -> func.Return:
    results = function.function_type.results
    values = [fir.Undefined.create(builder, result_type=type).result for type in results]
    return func.Return.create(builder, values)
