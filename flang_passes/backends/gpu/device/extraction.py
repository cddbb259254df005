"""Puts the contents of the GPU modules in the place of the host's code."""

from __future__ import annotations

from collections.abc import Iterator

from mlir import ir

from flang_passes import builtin, fir, fortran, func, gpu, types
from flang_passes import Builder, declare_function
from flang_passes import discardable_attributes, erase, find, move_to_end, ops_in, remove_attribute
from flang_passes import replace, set_attribute, symbol_name, symbol_references, type_of, walk
from flang_passes.backends.gpu.image import STAND_IN_SUFFIX

_FOR_ANY_TARGET = ("fir.defaultkind", "fir.kindmap", "llvm.ident")
"""Attributes of the module. Without the others, Flang takes the target from its command line."""


def keep_device_code(module: builtin.Module) -> None:
    devices = ops_in(module.entry_block, gpu.Module)
    code = [op for device in devices for op in ops_in(device.entry_block)]
    on_host = {symbol_name(op): op for op in ops_in(module.entry_block, "fir.global")}
    on_device = {symbol_name(op) for op in code}
    on_host = {name: op for name, op in on_host.items() if name not in on_device}

    needed = [name for each in _records_in(code) for name in fortran.type_descriptor_names(each)]
    kept = ops_in(module.entry_block, "fir.type_info")
    while needed:
        if (description := on_host.pop(needed.pop(), None)) is not None:
            kept.append(description)
            needed += [symbol.name for op in walk(description) for symbol in symbol_references(op)]

    # Flang gives an address its memory's address space only if it has lowered the global before.
    for op in sorted(code, key=lambda each: each.name != "fir.global"):
        move_to_end(op, module.entry_block)
    erase(*set(ops_in(module.entry_block)).difference(code, kept))
    _replace_host_procedures(module)
    for name in discardable_attributes(module):
        if name not in _FOR_ANY_TARGET:
            remove_attribute(module, name)


def _records_in(code: list[ir.Operation]) -> set[str]:
    """The derived types that the code uses. Flang refers to their descriptions as it lowers."""
    used = {result.type for top in code for op in walk(top) for result in op.results}
    return {record.symbol for type in used for record in _record_behind(type_of(type))}


def _record_behind(type: types.Type) -> Iterator[types.Record]:
    while (inner := types.element_type(types.unwrap_ref(type))) != type:
        type = inner
    if isinstance(type, types.Record):
        yield type


def _replace_host_procedures(module: builtin.Module) -> None:
    """A type's description lists its bound procedures. Each that this file lacks gets a stand-in.

    The link step puts the procedure back if another file has it.
    """
    on_device = {f.sym_name for f in ops_in(module.entry_block, func.Func) if len(f.body.blocks)}
    for variable in ops_in(module.entry_block, fir.Global):
        for address in find(variable, fir.AddressOf):
            name, builder = address.symbol.name, Builder.before(address)
            if isinstance(type_of(address.result), types.Function) and name not in on_device:
                stand_in = _stand_in(variable, name)
                new = fir.AddressOf.create(
                    builder, symbol=stand_in.sym_name, result_type=stand_in.function_type
                )
                replace(address, fir.convert(builder, new.result, address.result.type))


def _stand_in(description: fir.Global, name: str) -> func.Func:
    function = declare_function(description, name + STAND_IN_SUFFIX)
    if len(function.body.blocks):
        return function
    linkage = ir.Attribute.parse("#llvm.linkage<internal>", function.operation.context)
    set_attribute(function, "llvm.linkage", linkage)
    body = Builder.before(func.Return.create(Builder.in_new_block(function.body)))
    spelled = fortran.source_name(name, any_entity=True)
    message = f"device code calls '{spelled}' through its type, but that is no device routine"
    fortran.call_runtime(body, "ReportFatalUserError", message)
    return function
