"""The constructor, and host code that Flang builds as if it were plain Fortran."""

from __future__ import annotations

from typing import Any

from flang_passes import arith, builtin, cuf, fir, fortran, func, gpu, sources, types
from flang_passes import Builder, Value
from flang_passes import defining_op, erase, find, ops_in, remove_attribute, replace, symbols
from flang_passes import to_attribute, type_of, walk
from flang_passes.backends.gpu.cuda_fortran import runtime
from flang_passes.backends.gpu.cuda_fortran.to_runtime import launches
from flang_passes.backends.gpu.host import calls

_OTHER_NAMES = {
    # Flang puts each descriptor of what routines of these two names give in managed memory, and
    # never frees that. No launch needs it here.
    f"{fortran.RUNTIME_PREFIX}CUFMemAlloc": runtime.name_of("allocate"),
    f"{fortran.RUNTIME_PREFIX}CUFAllocDescriptor": runtime.name_of("allocate_descriptor"),
    # These two would pack a section of device data on the host.
    f"{fortran.RUNTIME_PREFIX}CopyInAssign": runtime.name_of("copy_in"),
    f"{fortran.RUNTIME_PREFIX}CopyOutAssign": runtime.name_of("copy_out"),
}
_WHOLE_ASSIGNMENTS = (
    f"{fortran.RUNTIME_PREFIX}CUFDataTransferDescDesc",
    f"{fortran.RUNTIME_PREFIX}CUFDataTransferGlobalDescDesc",
)
_MEMORY = "cuf.data_attr"


def register(module: builtin.Module) -> None:
    """The image stands for the handle of a registered module, since it is loaded on first use."""
    for kernel in find(module, cuf.RegisterKernel):
        builder, name = Builder.before(kernel), kernel.name_.name
        address = launches.address_of(builder, launches.stub_of(module, name))
        text = fortran.string_literal(builder, name + "\0")
        runtime.call(builder, "register_kernel", kernel.module_ptr, address, text)
        erase(kernel)
    for handle in find(module, cuf.RegisterModule):
        builder = Builder.before(handle)
        replace(handle, fir.convert(builder, calls.image(builder), handle.result.type))
    for call in find(module, fir.Call):
        if fir.callee_name(call) == f"{fortran.RUNTIME_PREFIX}CUFRegisterVariable":
            address = sources.trace(call.args[1], sources.Via.CAST)[-1]
            if types.is_box_address(type_of(address)):
                runtime.call(Builder.after(call), "register_descriptor", address)


def assign_deferred_lengths(module: builtin.Module) -> None:
    """A descriptor does not tell the runtime that its strings take the length of the source's."""
    for call in find(module, fir.Call):
        if fir.callee_name(call) in _WHOLE_ASSIGNMENTS and _has_deferred_length(call.args[0]):
            runtime.call(Builder.before(call), "assign_with_length", *call.args)
            erase(call)


def _has_deferred_length(argument: Value) -> bool:
    variable = defining_op(argument, fir.Convert)
    address = variable.value if variable else argument
    box = types.pointee(type_of(address))
    element = types.element_type(types.unwrap_ref(box))
    declare = defining_op(address, fir.Declare)
    is_open = isinstance(element, types.Character) and element.length is None
    return is_open and types.is_allocatable(box) and not (declare and declare.typeparams)


def make_plain(module: builtin.Module) -> None:
    for variable in ops_in(module.entry_block, fir.Global):
        variable.data_attr = None
    for function in ops_in(module.entry_block, func.Func):
        if any(_MEMORY in each for each in function.arg_attrs or ()):
            function.arg_attrs = [_for_host(each, function) for each in function.arg_attrs or ()]
        if "cuf.proc_attr" in function.attributes:
            remove_attribute(function, "cuf.proc_attr")
            _drop_thread_indices(function)
    fortran.redirect_references(module, _OTHER_NAMES, skip=[gpu.Module])
    for old, new in _OTHER_NAMES.items():
        if (declaration := symbols(module).lookup(module, old, func.Func)) is not None:
            declaration.sym_name = new


def _for_host(attributes: dict[str, Any], function: func.Func) -> dict[str, Any]:
    """A kernel or a copy may change the argument during any call, so it must not be `noalias`."""
    if _MEMORY not in attributes:
        return attributes
    others = {name: value for name, value in attributes.items() if name != _MEMORY}
    return {**others, "fir.asynchronous": to_attribute(True, function.context, "unit")}


def _drop_thread_indices(function: func.Func) -> None:
    """The host's copy of a `host, device` procedure may name `threadIdx` under `on_device()`."""
    for op in walk(function):
        if op.name.startswith("nvvm.read."):
            replace(op, arith.constant(Builder.before(op), 0, op.result.type))
