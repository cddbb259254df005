"""Moving procedures to a GPU module, and following and redirecting the references to them."""

from __future__ import annotations

from collections.abc import Container, Mapping

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import builtin, func, gpu
from flang_passes.dialects.ods.attribute_values import get_attribute, set_attribute, to_attribute
from flang_passes.dialects.ods.build import Builder, add_block
from flang_passes.ir.blocks import move_blocks
from flang_passes.ir.cloning import clone_region
from flang_passes.ir.editing import erase
from flang_passes.ir.errors import Error, position_of
from flang_passes.ir.handles import AnyOp, Kind
from flang_passes.ir.symbols import Symbol
from flang_passes.ir.traversal import find, last_op

CALLS = ("fir.call", "func.call", "llvm.call", "llvm.invoke", "cuf.kernel_launch")

# The attribute in which an op may name a procedure.
_REFERENCES = {
    **dict.fromkeys(CALLS, "callee"),
    "fir.address_of": "symbol",
    "func.constant": "value",
    "llvm.mlir.addressof": "global_name",
}


def find_gpu_module(module: AnyOp, name: str) -> gpu.Module | None:
    if (found := symbols(module).lookup(module, name)) is None:
        return None
    if (device := gpu.Module.of(found)) is None:
        raise Error(f"'{name}' must be a 'gpu.module'", position_of(found.location))
    return device


def gpu_module(module: builtin.Module, name: str) -> gpu.Module:
    """The GPU module of this name, which is added if there is none."""
    if (device := find_gpu_module(module, name)) is None:
        builder = Builder.at_end(module.entry_block)
        set_attribute(module, "gpu.container_module", to_attribute(True, builder.context, "unit"))
        device = gpu.Module.create(builder, sym_name=name)
        add_block(device.body_region)
    return device


def gpu_function(builder: Builder, function: func.Func, name: str, *, move: bool) -> gpu.Func:
    """A `gpu.func` with a function's body, or with a copy of it, and none of its attributes."""
    new = gpu.Func.create(
        builder,
        sym_name=name,
        function_type=function.function_type,
        attributes={"workgroup_attributions": 0},
    )
    if move:
        move_blocks(function.body, new.body)
    else:
        clone_region(function.body, new.body)
    for argument in new.entry_block.arguments:
        argument.set_location(function.location)
    for block in new.body:
        if (end := func.Return.of(last_op(block))) is not None:
            gpu.Return.create(Builder.before(end), end.operands_)
            erase(end)
    return new


def procedure_references(
    code: AnyOp, skip: Container[Kind] = ()
) -> list[tuple[ir.Operation, Symbol]]:
    """Each direct call, and each op that takes the address of a symbol, with what it names."""
    named = (
        (op, get_attribute(op, _REFERENCES[op.name])) for op in find(code, *_REFERENCES, skip=skip)
    )
    return [(op, symbol) for op, symbol in named if symbol is not None]


def redirect_references(code: AnyOp, names: Mapping[str, str], skip: Container[Kind] = ()) -> None:
    """Make the `procedure_references` to each key refer to its value."""
    for op, symbol in procedure_references(code, skip) if names else ():
        if len(symbol.path) == 1 and symbol.name in names:
            set_attribute(op, _REFERENCES[op.name], Symbol((names[symbol.name],)))
