"""The values and symbols that device code may use without a data clause."""

from __future__ import annotations

from mlir import ir

from flang_passes import fir, func, memref, sources
from flang_passes import Value
from flang_passes import defining_op, get_attribute, is_a, owner_of
from flang_passes.openacc.utils.device_symbols import addressed_symbol, is_on_device
from flang_passes.openacc.utils.routines import SPECIALIZED

_REACHED_BY_DEVICE = ("device", "managed", "constant", "shared", "unified")
_SAME_VARIABLE = sources.Via.VIEW | sources.Via.LOAD | sources.Via.ARGUMENT


def is_device_value(value: Value) -> bool:
    """Whether its type, or an attribute of CUDA Fortran, puts a variable where the device is."""
    return memory_of(value) in _REACHED_BY_DEVICE


def memory_of(value: Value) -> str | None:
    """CUDA Fortran's word for where a variable is, such as `managed`. None for the host."""
    for source in sources.trace(value, _SAME_VARIABLE):
        if _is_in_gpu_space(source.type):
            return "device"
        if (op := defining_op(source)) is None:
            return _argument_memory(source)
        if stated := _stated_memory(addressed_symbol(op) or op):
            return stated
    return None


def is_valid_on_device(symbol: ir.Operation) -> bool:
    """Whether device code may name a global, a function or a recipe."""
    if is_on_device(symbol) or is_a(symbol, fir.Local, fir.DeclareReduction):
        return True
    if not is_a(symbol, func.AnyFunction):
        return _stated_memory(symbol) in _REACHED_BY_DEVICE
    kind = getattr(get_attribute(symbol, "cuf.proc_attr"), "value", "host")
    return kind != "host" or any(mark in symbol.attributes for mark in ("fir.runtime", SPECIALIZED))


def _stated_memory(op: ir.Operation) -> str | None:
    if is_a(op, memref.Global):
        return "device" if _is_in_gpu_space(ir.TypeAttr(op.attributes["type"]).value) else None
    stated = get_attribute(op, "data_attr") or get_attribute(op, "cuf.data_attr")
    return stated and str(getattr(stated, "value", stated))


def _is_in_gpu_space(type: ir.Type) -> bool:
    is_memref = isinstance(type, ir.MemRefType | ir.UnrankedMemRefType)
    return is_memref and str(type.memory_space).startswith("#gpu.address_space")  # type: ignore[attr-defined]


def _argument_memory(argument: Value) -> str | None:
    function = func.AnyFunction.of(owner_of(argument))
    if function is None or not function.arg_attrs or argument.owner != function.entry_block:
        return None
    own = function.arg_attrs[ir.BlockArgument(argument).arg_number]
    return getattr(own.get("cuf.data_attr"), "value", None)
