"""The GPU dimension that a routine's level stands for."""

from __future__ import annotations

from mlir import ir

from flang_passes import func
from flang_passes import AnyOp, callee, enclosing, get_attribute, symbols
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.dimensions import ParDim
from flang_passes.openacc.utils.policy import DEFAULT_POLICY, ParLevel
from flang_passes.openacc.utils.routines import routines_of


def specialized_dim(function: AnyOp) -> ParDim | None:
    """None unless the function is the device's copy of a routine."""
    marker = get_attribute(function, "acc.specialized_routine")
    level = None if marker is None else ParLevel[marker.parameters["level"].upper()]
    return None if level is None else DEFAULT_POLICY.map(level)


def called_functions(call: ir.Operation) -> list[ir.Operation]:
    """What a call's name means where the call is, and in the host's module. Empty for other ops."""
    if (name := callee(call)) is None or call.name == "gpu.launch_func":
        return []
    scopes = filter(None, (call, enclosing(call, "builtin.module")))
    found = (symbols(call).lookup(scope, name.name, func.AnyFunction) for scope in scopes)
    return list(dict.fromkeys(function.operation for function in found if function))


def called_dim(call: ir.Operation, device: DeviceType = "nvidia") -> ParDim | None:
    """The level of the routine that an op calls. None if it calls no routine."""
    for function in called_functions(call):
        if (dim := specialized_dim(function)) is not None:
            return dim
        for routine in routines_of(function):
            return DEFAULT_POLICY.map(Clauses(routine, device).routine_level())
    return None


def dims_from(dim: ParDim) -> list[ParDim]:
    """A routine's dimension and all below it, from high rank to low."""
    return [ParDim(rank) for rank in range(dim.value, 0, -1)]
