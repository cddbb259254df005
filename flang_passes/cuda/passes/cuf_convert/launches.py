"""From `cuf.kernel_launch` to `gpu.launch_func`."""

from __future__ import annotations

from flang_passes import arith, builtin, cuf, fir, func, gpu, types
from flang_passes import Builder, InvalidOperation, Rewriter, Symbol, Value
from flang_passes import enclosing, pattern, symbols, to_value
from flang_passes.cuda.passes.cuf_convert.variables import declared_global, device_address
from flang_passes.cuda.utils.device import (
    DEVICE_MODULE,
    find_device_module,
    is_device_variable,
    launch_limits,
    procedure_kind,
    runs_on_device,
    set_procedure_kind,
)


@pattern
def lower_launch(launch: cuf.KernelLaunch, rewriter: Rewriter) -> None:
    name = launch.callee.name
    module = enclosing(launch, builtin.Module) or launch
    if find_device_module(module) is None:
        raise InvalidOperation(launch, "needs a GPU module; run cuf-transform-device-func first")
    stub = symbols(launch).lookup(module, name, func.Func)
    no_bytes = arith.constant(rewriter, 0, types.I32)
    sizes = (
        *(launch.grid_x, launch.grid_y, launch.grid_z),
        *(launch.block_x, launch.block_y, launch.block_z),
    )
    x, y, z, block_x, block_y, block_z = (
        arith.IndexCast.create(rewriter, size, result_type=types.INDEX).result for size in sizes
    )
    dims = launch_limits(stub, "cuf.cluster_dims") if stub else {}
    cluster = [arith.constant(rewriter, to_value(dims[axis])) for axis in "xyz" if dims]
    arguments = [_argument(rewriter, launch, value) for value in launch.args]
    streams = [cuf.StreamCast.create(rewriter, launch.stream).result] if launch.stream else []

    new = gpu.LaunchFunc.create(
        rewriter,
        *(x, y, z),
        *(block_x, block_y, block_z),
        async_dependencies=streams,
        dynamic_shared_memory_size=launch.bytes or no_bytes,
        kernel_operands=arguments,
        kernel=Symbol((DEVICE_MODULE, name)),
    )
    if cluster:
        new.cluster_size_x, new.cluster_size_y, new.cluster_size_z = cluster
    set_procedure_kind(new, (procedure_kind(stub) if stub else None) or "global")
    rewriter.report.passed(launch, f"'{name}' is launched from the GPU module")
    rewriter.report.count("launches converted")
    rewriter.erase(launch)


def _argument(builder: Builder, launch: cuf.KernelLaunch, value: Value) -> Value:
    """The descriptor of a module variable is passed as the device's copy."""
    address = declared_global(value)
    variable = symbols(launch).lookup(launch, address.symbol, fir.Global) if address else None
    if variable is None or not isinstance(variable.type, types.Box):
        return value
    if not is_device_variable(variable) or runs_on_device(launch):
        return value
    return device_address(builder, variable)
