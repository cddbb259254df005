"""The variables that an internal procedure shares with its host.

Flang puts their addresses in one tuple, on entry to the host, and passes that to each call. A call
in a construct would reach the originals: neither private copies, nor anything on a device.
"""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, func, memory, sources, types
from flang_passes import Builder, Report, Value
from flang_passes import callee, defining_op, enclosing, find, get_attribute, has_uses
from flang_passes import is_defined_inside, is_effect_free, operands_first, ops_in, replace_uses
from flang_passes import symbols, type_of, users


def capture_at_each_call(construct: acc.PrivatizingConstruct, report: Report) -> None:
    """Give each call a tuple of its own. The construct then uses those variables like any other."""
    for call in find(construct, fir.Call):
        procedure, caller = _procedure_of(call), enclosing(call, func.Func)
        if procedure is None or caller is None or is_defined_inside(call.args[-1], construct):
            continue
        old = call.args[-1]
        builder, tuple_type = Builder.before(call), types.pointee(type_of(old))
        new = fortran.spill(builder, fir.ZeroBits.create(builder, result_type=tuple_type).result)
        used = _used_names(procedure)
        variables = {each.uniq_name: each for each in ops_in(caller.entry_block, fir.AnyDeclare)}
        for name, member in _members(procedure).items():
            if name in used:
                _capture(builder, variables[name], new, member)
        replace_uses(old, new, within=[call])
        report.count("calls given their host's variables")


def _procedure_of(call: fir.Call) -> func.Func | None:
    """The internal procedure that it calls, if that takes a tuple."""
    name = callee(call.operation)
    procedure = None if name is None else symbols(call).lookup(call, name, func.Func)
    arguments = (procedure and procedure.arg_attrs) or ()
    return procedure if any("fir.host_assoc" in each for each in arguments) else None


def _members(procedure: func.Func) -> dict[str, fir.CoordinateOf]:
    """The place of each variable in the host's tuple, by its unique name."""
    name = get_attribute(procedure, "fir.host_symbol")
    host = symbols(procedure).lookup(procedure, name, func.Func)
    members: dict[str, fir.CoordinateOf] = {}
    for store in filter(memory.is_capture, find(host, fir.Store) if host else ()):
        declares = (defining_op(value, fir.AnyDeclare) for value in sources.trace(store.value))
        declare = next(filter(None, declares), None)
        if declare and (member := defining_op(store.memref, fir.CoordinateOf)):
            members.setdefault(declare.uniq_name, member)
    return members


def _used_names(procedure: func.Func) -> set[str]:
    """An internal procedure declares all variables of the tuple, also those that it never uses."""
    reached = [procedure]
    for each in reached:
        callees = filter(None, map(_procedure_of, find(each, fir.Call)))
        reached += [other for other in dict.fromkeys(callees) if other not in reached]
    declares = (op for each in reached for op in ops_in(each.entry_block, fir.AnyDeclare))
    return {declare.uniq_name for declare in declares if _is_used(declare)}


def _is_used(declare: fir.AnyDeclare) -> bool:
    """An inquiry such as `lbound` does not use the declaration, but what that is made from."""

    def inputs(op: ir.Operation) -> list[ir.Operation]:
        found = filter(None, map(defining_op, op.operands))
        return [each for each in found if len(each.operands)]

    unpacking = set(operands_first([declare.operation], inputs))
    others = (u for op in unpacking for r in op.results for u in users(r) if u not in unpacking)
    return any(not is_effect_free(op) or any(map(has_uses, op.results)) for op in others)


def _capture(builder: Builder, variable: fir.AnyDeclare, new: Value, old: fir.CoordinateOf) -> None:
    position = arith.constant(builder, arith.constant_value(old.coor[0]) or 0, types.I32)
    member = fir.CoordinateOf.create(
        builder, new, [position], base_type=new.type, result_type=old.result.type
    ).result
    wanted = types.pointee(type_of(member))
    if isinstance(wanted, types.Box) and "optional" in (variable.fortran_attrs or ()):
        # The tuple's null descriptor stands for an absent argument.
        choice = fir.if_then(builder, fir.IsPresent.create(builder, variable.results[-1]).result)
        builder = Builder.at_start(choice.then_region.blocks[0], builder.location)
    fir.store(builder, _in_form(builder, variable, wanted), member)


def _in_form(builder: Builder, variable: fir.AnyDeclare, wanted: types.Type) -> Value:
    """An address, a descriptor with the variable's lower bounds, or an address and a length."""
    value = variable.results[-1]
    if types.is_boxchar(wanted):
        return fir.Emboxchar.create(
            builder, value, variable.typeparams[0], result_type=wanted
        ).result
    if not isinstance(wanted, types.Box):
        return fir.convert(builder, value, wanted)
    if isinstance(type_of(value), types.Box):
        return fir.Rebox.create(builder, value, variable.shape, result_type=wanted).result
    element = types.element_type(types.pointee(type_of(value)))
    is_open = isinstance(element, types.Character) and element.length is None
    lengths = variable.typeparams if is_open else []
    return fir.Embox.create(
        builder, value, variable.shape, typeparams=lengths, result_type=wanted
    ).result
