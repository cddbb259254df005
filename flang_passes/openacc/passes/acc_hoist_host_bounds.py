"""The pass `acc-hoist-host-bounds`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, fortran, func, types
from flang_passes import Builder, IRMapping, Pass, Report, Value
from flang_passes import callee, clone, defining_op, find, is_defined_inside, ops_in
from flang_passes import replace, symbols, type_of
from flang_passes.openacc.utils.device_symbols import is_on_device

_Call = fir.Call | fir.Dispatch


@dataclass(frozen=True)
class AccHoistHostBounds(Pass):
    """Call a pure function in a combined construct's bounds on the host, if only the host has it.

    Programs for NVIDIA's compiler have loops such as `do i = 1, grid%cells()`.
    """

    name = "acc-hoist-host-bounds"

    def run(self, module: ir.Operation, report: Report) -> None:
        for construct in find(module, acc.ComputeConstruct):
            if "combined" not in construct.attributes:
                continue
            # Here, all that stands before the loop computes its bounds.
            calls: list[_Call] = ops_in(construct.entry_block, fir.Call, fir.Dispatch)
            for call in calls:
                if _is_for_host_only(call) and _hoist(call, construct):
                    report.passed(
                        construct, "the host computes a bound of the loop, since no routine does"
                    )


def _is_for_host_only(call: _Call) -> bool:
    gives_integer = [isinstance(type_of(each), types.Integer) for each in call.results] == [True]
    if not gives_integer or "pure" not in (call.procedure_attrs or ()):
        return False
    if isinstance(call, fir.Dispatch):
        targets = fortran.bound_procedures(call)
    elif (name := callee(call)) and (function := symbols(call).lookup(call, name, func.Func)):
        targets = [function]
    else:
        return False
    return not any(is_on_device(each) or len(each.body.blocks) for each in targets)


def _hoist(call: _Call, construct: acc.ComputeConstruct) -> bool:
    on_host = {value: _on_host(value, construct) for value in call.operation.operands}
    if any(is_defined_inside(value, construct) for value in on_host.values()):
        return False
    replace(call, clone(call, Builder.before(construct).point, IRMapping(on_host)).results)
    return True


def _on_host(value: Value, construct: acc.ComputeConstruct) -> Value:
    """The host's variable for one that a data clause has mapped. Any other value is itself."""
    declare = defining_op(value, fir.AnyDeclare)
    is_local = declare is not None and is_defined_inside(value, construct)
    clause = defining_op(declare.memref if declare and is_local else value, acc.DataEntry)
    return clause.var if clause is not None and clause.var.type == value.type else value
