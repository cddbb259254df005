"""Puts the contents of the GPU modules in the place of the host's code."""

from __future__ import annotations

from collections.abc import Iterator

from mlir import ir

from flang_passes import builtin, fir, fortran, gpu, types
from flang_passes import Builder
from flang_passes import discardable_attributes, erase, find, move_to_end, ops_in, remove_attribute
from flang_passes import replace, symbol_name, symbol_references, type_of, walk

_FOR_ANY_TARGET = ("fir.defaultkind", "fir.kindmap", "llvm.ident")
"""Attributes of the module. Without the others, Flang takes the target from its command line."""


def keep_device_code(module: builtin.Module) -> None:
    devices = ops_in(module.entry_block, gpu.Module)
    code = [op for device in devices for op in ops_in(device.entry_block)]
    on_host = {symbol_name(op): op for op in ops_in(module.entry_block, "fir.global")}
    on_device = {symbol_name(op) for op in code}
    on_host = {name: op for name, op in on_host.items() if name not in on_device}

    records = _records_in(code)
    needed = [name for record in records for name in fortran.type_descriptor_names(record)]
    kept = [op for op in ops_in(module.entry_block, "fir.type_info") if symbol_name(op) in records]
    while needed:
        if (description := on_host.pop(needed.pop(), None)) is not None:
            kept.append(description)
            needed += [symbol.name for op in walk(description) for symbol in symbol_references(op)]

    # Flang gives an address its memory's address space only if it has lowered the global before.
    for op in sorted(code, key=lambda each: each.name != "fir.global"):
        move_to_end(op, module.entry_block)
    erase(*set(ops_in(module.entry_block)).difference(code, kept))
    _drop_host_procedures(module, on_device)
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


def _drop_host_procedures(module: builtin.Module, on_device: set[str | None]) -> None:
    """A type's description lists its bound procedures. Those that a device lacks become null."""
    for variable in ops_in(module.entry_block, fir.Global):
        for address in find(variable, fir.AddressOf):
            is_procedure = isinstance(type_of(address.result), types.Function)
            if is_procedure and address.symbol.name not in on_device:
                null = fir.ZeroBits.create(Builder.before(address), result_type=address.result.type)
                replace(address, null.result)
