"""Kernels that take words, and the calls of the runtime that launch them."""

from __future__ import annotations

from flang_passes import builtin, cuf, fir, fortran, func, gpu, types
from flang_passes import Builder, InvalidOperation, Report, Value
from flang_passes import add_argument, defining_op, erase, erase_arguments, find, ops_in
from flang_passes import replace_uses, symbols
from flang_passes.backends.gpu.cuda_fortran import runtime
from flang_passes.backends.gpu.cuda_fortran.to_runtime.parameters import Words, parameters_of
from flang_passes.backends.gpu.host import calls
from flang_passes.cuda.utils.device import DEVICE_MODULE, find_device_module, runs_on_device


def lower(module: builtin.Module, report: Report) -> None:
    if (code := find_device_module(module)) is None:
        return
    for launch in find(module, gpu.LaunchFunc):
        if launch.kernel.path[0] == DEVICE_MODULE:
            _lower_launch(launch, stub_of(module, launch.kernel.name))
            report.count("launches lowered")
    for kernel in ops_in(code.entry_block, gpu.Func):
        if "gpu.kernel" in kernel.attributes:
            _take_words(kernel, stub_of(module, kernel.sym_name))
    # Other files define these.
    erase(*(f for f in ops_in(code.entry_block, func.Func) if "gpu.kernel" in f.attributes))


def stub_of(module: builtin.Module, kernel: str) -> func.Func:
    if (stub := symbols(module).lookup(module, kernel, func.Func)) is None:
        raise InvalidOperation(module, f"has no host function for the kernel '{kernel}'")
    return stub


def address_of(builder: Builder, stub: func.Func) -> Value:
    """The runtime knows a kernel by this."""
    type = stub.function_type
    return fir.AddressOf.create(builder, symbol=stub.sym_name, result_type=type).result


def _lower_launch(launch: gpu.LaunchFunc, stub: func.Func) -> None:
    if runs_on_device(launch):
        raise InvalidOperation(launch, "is in device code, which cannot launch a kernel")
    if launch.cluster_size_x is not None:
        raise InvalidOperation(launch, "has 'cluster_dims', which the runtime does not support")
    builder, parameters = Builder.before(launch), parameters_of(stub)
    count = sum(len(parameter.words) for parameter in parameters)
    buffer, at = Words(builder, count), 0
    for parameter, value in zip(parameters, launch.kernel_operands, strict=True):
        parameter.send(builder, fir.convert(builder, value, parameter.type), buffer, at)
        at += len(parameter.words)

    grid = launch.grid_size_x, launch.grid_size_y, launch.grid_size_z
    block = launch.block_size_x, launch.block_size_y, launch.block_size_z
    sizes = Words(builder, len(grid + block))
    for index, size in enumerate(grid + block):
        sizes.store(index, fir.convert(builder, size, types.I64))
    casts = [cast for t in launch.async_dependencies if (cast := defining_op(t, cuf.StreamCast))]
    stream = casts[0].stream if casts else runtime.no_stream(builder)
    how = sizes.address(0), stream, launch.dynamic_shared_memory_size or 0
    where = calls.word(builder, calls.position(builder)), address_of(builder, stub)
    runtime.call(builder, "launch", *where, *how, count, buffer.address(0))
    erase(launch, *casts)


def _take_words(kernel: gpu.Func, stub: func.Func) -> None:
    entry, parameters = kernel.entry_block, parameters_of(stub)
    builder, old = Builder.at_start(entry, kernel.location), list(entry.arguments)
    for parameter, argument in zip(parameters, old, strict=True):
        words = [add_argument(entry, type, kernel.location) for type in parameter.words]
        replace_uses(argument, parameter.receive(builder, words))
    erase_arguments(entry, old)
    inputs = [argument.type for argument in entry.arguments]
    kernel.function_type = fortran.function_type(kernel.context, inputs, [])
