"""Calls of the data routines of the module `openacc`."""

from __future__ import annotations

from mlir import ir

from flang_passes import Builder, Value, fir, fortran, sources, types
from flang_passes import defining_op, erase, find, type_of

_DATA_ROUTINES = tuple(
    f"_QPacc_f_{name}" for name in ("attach", "detach", "copyin", "create", "copyout", "delete")
)
_WHOLE = sources.Via.CAST | sources.Via.DESCRIPTOR


def pass_pointers_themselves(module: ir.Operation) -> None:
    """To attach a pointer, a routine needs the address of its descriptor, and not a copy.

    No interface gets that from Flang 22 for every type. Either is one address to the callee.
    """
    for call in find(module, fir.Call):
        name = fir.callee_name(call) or ""
        if not name.startswith(_DATA_ROUTINES) or (pointer := _pointer_in(call.args[0])) is None:
            continue
        builder, arguments = Builder.before(call), [pointer, *call.args[1:]]
        declared, wanted = (
            fortran.function_type(builder.context, [value.type for value in values], [])
            for values in (call.args, arguments)
        )
        routine = fir.AddressOf.create(builder, symbol=name, result_type=declared).result
        builder.create("fir.call", {"args": [fir.convert(builder, routine, wanted), *arguments]})
        erase(call)


def _pointer_in(box: Value) -> Value | None:
    load = defining_op(sources.trace(box, _WHOLE)[-1], fir.Load)
    if load is None:
        return None
    type = type_of(load.result)
    return load.memref if types.is_allocatable(type) or types.is_fortran_pointer(type) else None
