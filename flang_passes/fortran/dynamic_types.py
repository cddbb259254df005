"""What a polymorphic value may be, of the derived types that a module knows."""

from __future__ import annotations

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import fir, func, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import enclosing, find, ops_in


def possible_types(user: AnyOp, type: types.Type) -> list[fir.TypeInfo]:
    """The declared type of a `!fir.class` and its extensions. Empty for any other type."""
    if not types.is_class(types.pointee(type)):
        return []
    if (module := enclosing(user, "builtin.module")) is None:
        return []
    declared = types.declared_type(type)
    infos = {info.type: info for info in ops_in(module.regions[0].blocks[0], fir.TypeInfo)}

    def extends(each: types.Type | None) -> bool:
        return each == declared or (each in infos and extends(infos[each].parent_type))

    is_unlimited = not isinstance(declared, types.Record)
    return [info for each, info in infos.items() if is_unlimited or extends(each)]


def bound_procedures(call: fir.Dispatch) -> list[func.Func]:
    """Those that a type-bound call may reach. A type of another file may add more."""
    found = (
        symbols(info).lookup(info, entry.proc, func.Func)
        for info in possible_types(call, type_of(call.object))
        for entry in find(info, fir.DtEntry)
        if entry.method == call.method and not entry.deferred
    )
    return list(dict.fromkeys(filter(None, found)))
