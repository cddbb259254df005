"""Calls of the C library, and of the regions of a privatizer."""

from __future__ import annotations

from mlir import ir

from flang_passes import llvm, omp, types
from flang_passes import Builder, Error, Value
from flang_passes import clone_region, erase, last_op, position_of, symbols, type_of


def call_library(builder: Builder, name: str, argument: Value, result: types.Type) -> llvm.Call:
    type, module = types.llvm_function([type_of(argument)], result), builder.symbol_table
    if not _exists(module, name, type):
        start = Builder.at_start(module.regions[0].blocks[0])
        llvm.Func.create(start, sym_name=name, function_type=type)
    return _call(builder, name, [argument], result)


def call_region(builder: Builder, name: str, region: ir.Region, *arguments: Value) -> llvm.Call:
    """A region may have several blocks, so it becomes a function that LLVM will inline.

    `init` and `copy` have two arguments, and give a value of their type. `dealloc` gives none.
    """
    result = type_of(arguments[0]) if len(arguments) > 1 else types.LLVM_VOID
    type, module = types.llvm_function(list(map(type_of, arguments)), result), builder.symbol_table
    if not _exists(module, name, type):
        end = Builder.at_end(module.regions[0].blocks[0], builder.location)
        function = llvm.Func.create(end, sym_name=name, function_type=type, always_inline=True)
        for block in clone_region(region, function.body):
            if (old := omp.Yield.of(last_op(block))) is not None:
                llvm.Return.create(Builder.before(old), *old.operands)
                erase(old)
    return _call(builder, name, list(arguments), result)


def _exists(module: ir.Operation, name: str, type: types.Type) -> bool:
    if (existing := symbols(module).lookup(module, name)) is None:
        return False
    if (function := llvm.Func.of(existing)) is None or function.function_type != type:
        raise Error(f"'{name}' must be of type '{type}'", position_of(existing.location))
    return True


def _call(builder: Builder, name: str, arguments: list[Value], result: types.Type) -> llvm.Call:
    results = [] if result == types.LLVM_VOID else [result]
    return llvm.Call.create(
        builder, arguments, callee=name, op_bundle_sizes=[], result_types=results
    )
