"""Which globals and functions exist on an OpenACC device."""

from __future__ import annotations

from mlir import ir

from flang_passes import AnyOp, acc, fir, func, is_a, memref, symbols

ADDRESS_OPS = ("fir.address_of", "memref.get_global")


def addressed_symbol(op: AnyOp) -> ir.Operation | None:
    """The global or the function whose address an op gives. None for any other op."""
    if (address := fir.AddressOf.of(op)) is not None:
        return symbols(op).lookup(op, address.symbol)
    if (access := memref.GetGlobal.of(op)) is not None:
        return symbols(op).lookup(op, access.name_)
    return None


def is_constant_global(op: AnyOp) -> bool:
    variable = fir.Global.of(op) or memref.Global.of(op)
    return variable is not None and variable.constant


def is_on_device(symbol: AnyOp) -> bool:
    """Whether device code may name a global, a function or a recipe as it stands."""
    attributes = symbol.operation.attributes
    if (function := func.AnyFunction.of(symbol)) is not None:
        is_intrinsic = function.sym_name.startswith("llvm.") and not len(function.body.blocks)
        if is_intrinsic or "acc.routine_info" in attributes:
            return True
    return "acc.declare" in attributes or is_a(symbol, acc.Recipe)
