"""Which procedures a call through a type's binding may reach."""

from __future__ import annotations

from flang_passes import Symbol, builtin, enclosing, find, fir, ops_in, type_of, types


def declared_type(call: fir.Dispatch) -> types.Type:
    return types.element_type(types.unwrap_ref(type_of(call.object)))


def bound_procedures(call: fir.Dispatch) -> list[Symbol]:
    """Those of the declared type, and of each extension of it that the module knows."""
    module = enclosing(call, builtin.Module)
    infos = {info.type: info for info in ops_in(module.entry_block, fir.TypeInfo)} if module else {}

    def extends(type: types.Type | None) -> bool:
        return type == declared_type(call) or (type in infos and extends(infos[type].parent_type))

    return [
        entry.proc
        for type, info in infos.items()
        if extends(type)
        for entry in find(info, fir.DtEntry)
        if entry.method == call.method
    ]
