"""The GPU module, and its shared and managed variables."""

from __future__ import annotations

import re

from mlir import ir

from flang_passes import builtin, cuf, fir, fortran, gpu, types
from flang_passes import Builder, Error
from flang_passes import enclosing, erase, find, get_attribute, is_a, move_to_end, ops_in
from flang_passes import position_of, replace, symbol_name, symbols, users
from flang_passes.cuda.passes.cuf_compute_shared_memory import global_of
from flang_passes.cuda.utils.device import find_device_module, is_managed_data, is_only_declared
from flang_passes.openacc.utils.routines import GPU_MODULE

_MODULE_VARIABLE = re.compile(r"_QM[a-z][^A-Z]*E[a-z][^A-Z]*")


def check_variables(module: builtin.Module) -> None:
    """A kernel would see only the initial value of a host's variable."""
    code = find_device_module(module)
    for address in find(code, fir.AddressOf) if code else ():
        variable = symbols(address).lookup(address, address.symbol, fir.Global)
        if is_only_declared(address):
            erase(*users(address.result), address)
        elif variable is not None and _is_on_host(variable):
            message = f"device code uses the host's variable '{fir.source_name(variable.sym_name)}'"
            declares = users(address.result, fir.Declare)
            uses = [use for declare in declares for use in users(declare.result)]
            advice = "give it the attribute 'device', 'managed' or 'constant'"
            raise Error(f"{message}; {advice}", position_of([*uses, address][0].location))


def _is_on_host(variable: fir.Global) -> bool:
    is_on_device = variable.data_attr or variable.constant or "acc.declare" in variable.attributes
    return not is_on_device and _MODULE_VARIABLE.fullmatch(variable.sym_name) is not None


def merge_gpu_modules(module: builtin.Module) -> gpu.Module | None:
    """Move CUDA Fortran's device code to OpenACC's module. None if there is no device code."""
    own = find_device_module(module)
    if own is not None and ops_in(own.entry_block):
        merged = fortran.gpu_module(module, GPU_MODULE)
        theirs = {symbol_name(op): op for op in ops_in(merged.entry_block)}
        for op in ops_in(own.entry_block):
            twin = theirs.get(symbol_name(op))
            if twin is None or _is_preferred(op, twin):
                erase(*filter(None, [twin]))
                move_to_end(op, merged.entry_block)
    erase(*filter(None, [own]))
    return fortran.find_gpu_module(module, GPU_MODULE)


def _is_preferred(own: ir.Operation, theirs: ir.Operation) -> bool:
    """Each model has the right copy of its own procedures and variables."""
    if is_a(own, fir.Global):
        return get_attribute(own, "data_attr") is not None
    return is_a(own, gpu.Func) or not len(theirs.regions[0].blocks)


def lower_shared_memory(code: gpu.Module) -> None:
    for variable in find(code, cuf.SharedMemory):
        builder, function = Builder.before(variable), enclosing(variable, gpu.Func)
        assert function is not None and variable.offset is not None
        storage = symbols(variable).lookup(variable, global_of(function, variable), fir.Global)
        assert storage is not None
        as_bytes = types.reference_to(types.Array((None,), types.I8))
        start = fir.convert(builder, fir.address_of(builder, storage), as_bytes)
        address = fir.CoordinateOf.create(
            builder,
            start,
            [variable.offset],
            base_type=start.type,
            result_type=types.reference_to(types.I8),
        )
        replace(variable, fir.convert(builder, address.result, variable.ptr.type))


def point_to_managed_variables(code: gpu.Module) -> None:
    """All devices share one copy, which the runtime allocates. Each has a pointer to that."""
    pointers = {}
    for variable in filter(is_managed_data, ops_in(code.entry_block, fir.Global)):
        name, builder = variable.sym_name, Builder.after(variable)
        is_defined = variable.init_val is not None or bool(len(variable.region.blocks))
        variable.sym_name = f"{name}.old"
        pointers[name] = fir.Global.create(
            builder, sym_name=name, symref=name, type=types.heap_of(types.I8), data_attr="device"
        )
        if is_defined:
            inside = Builder.in_new_block(pointers[name].region)
            null = fir.ZeroBits.create(inside, result_type=pointers[name].type)
            fir.HasValue.create(inside, null.result)
        erase(variable)
    for address in find(code, fir.AddressOf) if pointers else ():
        if (pointer := pointers.get(address.symbol.name)) is not None:
            builder = Builder.before(address)
            data = fir.load(builder, fir.address_of(builder, pointer))
            replace(address, fir.convert(builder, data, address.result.type))
