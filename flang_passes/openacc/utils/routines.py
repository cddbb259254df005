"""What `!$acc routine` says of a function, and the module that its device code goes to."""

from __future__ import annotations

from typing import NamedTuple

from mlir import ir

from flang_passes import acc, fortran, func
from flang_passes import OFFLOAD_REGIONS, AnyOp, Symbol
from flang_passes import ancestors, callee, enclosing, find, get_attribute, symbols
from flang_passes.openacc.utils.device_clauses import Binding, Clauses, DeviceType

GPU_MODULE = "acc_gpu_module"
ROUTINE_INFO = "acc.routine_info"
SPECIALIZED = "acc.specialized_routine"

DEVICE_REGIONS = (*OFFLOAD_REGIONS, "acc.compute_region", "gpu.launch")
"""The ops whose region runs on a device, before and after their lowering."""


def binding_of(routine: acc.Routine, device: DeviceType) -> Binding | None:
    return Clauses(routine, device).binding()


def host_name(function: AnyOp) -> str | None:
    """The name of the function of which this is the device copy. None if it is no such copy."""
    specialized = get_attribute(function, SPECIALIZED)
    return None if specialized is None else str(specialized.parameters["funcName"])


def lookup_outwards(user: AnyOp, reference: Symbol) -> ir.Operation | None:
    """Code that was copied to a GPU module may still name what only the module around it has."""
    found = symbols(user).lookup(user, reference)
    if found is None and (module := enclosing(user, "builtin.module")) is not None:
        return symbols(user).lookup(module, reference.name)
    return found


def routines_of(function: AnyOp) -> list[acc.Routine]:
    if (specialized := get_attribute(function, SPECIALIZED)) is not None:
        references = [specialized.parameters["routine"]]
    else:
        references = getattr(get_attribute(function, ROUTINE_INFO), "value", [])
    found = (acc.Routine.of(lookup_outwards(function, reference)) for reference in references)
    return [routine for routine in found if routine is not None]


class BoundCall(NamedTuple):
    call: ir.Operation
    function: func.AnyFunction
    bindings: list[Binding | None]
    """What the function's directives say, each answer once. More than one is a contradiction."""


def bound_calls(root: AnyOp, device: DeviceType, skip: tuple[str, ...] = ()) -> list[BoundCall]:
    """The calls in device code to a routine with a `bind` clause."""
    found = []
    for call in find(root, *fortran.CALLS, skip=skip):
        if (name := callee(call)) is None or not _is_device_code(call):
            continue
        if (function := func.AnyFunction.of(lookup_outwards(call, name))) is not None:
            bindings = dict.fromkeys(binding_of(r, device) for r in routines_of(function))
            if any(bindings):
                found.append(BoundCall(call, function, list(bindings)))
    return found


def _is_device_code(op: ir.Operation) -> bool:
    return any(outer.name in (*DEVICE_REGIONS, "gpu.func") for outer in ancestors(op))
