"""Functions as NVPTX needs them. Flang takes them for code that one thread runs alone."""

from __future__ import annotations

from typing import Any

from mlir import ir

from flang_passes import builtin, fir, fortran, func, gpu
from flang_passes import Builder
from flang_passes import call_graph, callee, erase, find, get_attribute, move_blocks, ops_in
from flang_passes import set_attribute, symbol_name, walk
from flang_passes.backends.gpu.device import intrinsics

_OF_THE_INTERFACE = ("fir.proc_attrs", "fir.bindc_name")


def replace_gpu_functions(module: builtin.Module) -> None:
    on_host = {function.sym_name: function for function in ops_in(module.entry_block, func.Func)}
    for old in find(module, gpu.Func):
        twin = on_host.get(old.sym_name)
        is_alike = twin is not None and twin.function_type == old.function_type
        _replace_by_function(old, twin if twin is not None and is_alike else old)


def mark_for_threads(module: builtin.Module) -> None:
    unit = ir.UnitAttr.get(module.operation.context)
    meeting = _where_threads_meet(module)
    for function in ops_in(module.entry_block, func.Func):
        if function.operation in meeting:
            # Or else LLVM would copy a call with a barrier in it into both arms of a branch.
            set_attribute(function, "convergent", unit)
        if len(function.body.blocks):
            _limit_noalias(function, unit, threads_meet=function.operation in meeting)


def _replace_by_function(old: gpu.Func, source: func.AnyFunction) -> None:
    """`source` has what Flang said of the procedure, such as that it is `bind(c)`."""
    builder, name = Builder.before(old), old.sym_name
    old.sym_name = f"{name}.old"
    new = func.Func.create(
        builder,
        sym_name=name,
        function_type=old.function_type,
        arg_attrs=source.attributes.get("arg_attrs"),
    )
    for key in _OF_THE_INTERFACE:
        set_attribute(new, key, source.attributes.get(key))
    move_blocks(old.body, new.body)
    for end in find(new, gpu.Return):
        func.Return.create(Builder.before(end), end.operands_)
        erase(end)
    if "gpu.kernel" in old.attributes:
        convention = ir.Attribute.parse("#llvm.cconv<ptx_kernelcc>", builder.context)
        set_attribute(new, "CConv", convention)
    # The second is CUDA Fortran's `launch_bounds`.
    if block := old.known_block_size or get_attribute(old, "nvvm.maxntid"):
        most_threads = ",".join(map(str, block))
        set_attribute(new, "passthrough", [["nvvm.maxntid", most_threads]])
    erase(old)


def _where_threads_meet(module: builtin.Module) -> set[ir.Operation]:
    """The functions that may reach a barrier or a shuffle, here or in another file."""
    functions = ops_in(module.entry_block, "func.func")
    direct = {function for function in functions if _may_meet_by_itself(function)}
    calls = call_graph(module)
    return {each for each in functions if not direct.isdisjoint(calls.reachable(each))}


def _may_meet_by_itself(function: ir.Operation) -> bool:
    if not len(function.regions[0].blocks):
        name = symbol_name(function) or ""
        return "fir.runtime" not in function.attributes and not name.startswith(
            (fortran.RUNTIME_PREFIX, "llvm.")
        )
    has_indirect_call = any(callee(call) is None for call in find(function, fir.Call, fir.Dispatch))
    return has_indirect_call or any(map(intrinsics.is_collective, walk(function)))


def _limit_noalias(function: func.Func, unit: ir.Attribute, *, threads_meet: bool) -> None:
    """Flang makes each address `noalias`, unless it is an asynchronous argument or a target.

    That is wrong across a barrier, after which another thread's stores must be seen. And only for
    a dummy argument of the source does Fortran promise it at all.
    """
    # As Python values, unit attributes would come back as booleans.
    given = function.attributes.get("arg_attrs")
    arguments: list[dict[str, Any]] = [{} for _ in function.entry_block.arguments]
    for attributes, own in zip(arguments, ir.ArrayAttr(given) if given else (), strict=False):
        entries = map(ir.DictAttr(own).__getitem__, range(len(ir.DictAttr(own))))
        attributes.update((each.name, each.attr) for each in entries)
    for attributes in arguments:
        if threads_meet:
            attributes.pop("llvm.noalias", None)
        if threads_meet or "fir.bindc_name" not in attributes:
            attributes["fir.asynchronous"] = unit
    function.arg_attrs = arguments or None
