"""The tuple in which an internal procedure gets the variables of its host."""

from __future__ import annotations

from flang_passes.dialects import fir, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.sources import is_address
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import defining_op, users


def is_capture(op: AnyOp) -> bool:
    """Whether it stores a variable's address or descriptor in such a tuple."""
    store = fir.Store.of(op)
    member = store and is_address(store.value) and defining_op(store.memref, fir.CoordinateOf)
    return bool(member and isinstance(types.pointee(type_of(member.ref)), types.Tuple))


def captured_in(argument: Value) -> list[Value]:
    """The variables that a call can reach through this argument, if it is a tuple of its caller."""
    slot = defining_op(argument, fir.Alloca)
    if slot is None or not isinstance(slot.in_type, types.Tuple):
        return []
    members = (member.result for member in users(argument, fir.CoordinateOf))
    stores = (store for member in members for store in users(member, fir.Store))
    return [store.value for store in stores if is_capture(store)]
