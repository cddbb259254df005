"""The pass `acc-outline-kernels`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from math import prod

from mlir import ir

from flang_passes import acc, arith, builtin, fir, fortran, func, gpu, memory, openacc, types
from flang_passes import Builder, Pass, Report, Symbol, Value
from flang_passes import ancestors, clone, defining_op, enclosing, erase, find, has_uses
from flang_passes import is_constant, is_trivially_dead, memref_shape, move_body, move_to, position
from flang_passes import replace, replace_uses, set_attribute, symbol_references, symbols, type_of
from flang_passes import clone_without_regions, users, values_from_above, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_outline_kernels.arguments import (
    Argument,
    aliasing_of,
    attributes_of,
    plan_argument,
)
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.device_memory import borrow, bytes_of, inner_environment
from flang_passes.openacc.utils.private_storage import private_base_type
from flang_passes.openacc.utils.routines import GPU_MODULE

_DIMS = [ParDim[f"{level}_{axis}"] for level in ("BLOCK", "THREAD") for axis in "XYZ"]
_MOST_ARGUMENT_WORDS = 480
"""A kernel's arguments may take 4096 bytes."""


@dataclass(frozen=True)
class AccOutlineKernels(Pass):
    """Make each `gpu.launch` a kernel in the GPU module, and a `gpu.launch_func`.

    The arguments are numbers and addresses, so no descriptor is copied to the device for a launch.
    """

    name = "acc-outline-kernels"

    def run(self, module: builtin.Module, report: Report) -> None:
        launches = find(module, gpu.Launch)
        if not launches and not find(module, gpu.Module):
            return
        device = fortran.gpu_module(module, GPU_MODULE)
        for launch in launches:
            _adopt_initial_values(launch)
            _allocate_private_storage(launch)
            _outline(launch, device)
            report.count("kernels outlined")
        for hint in find(device, acc.Cache):
            replace(hint, fir.convert(Builder.before(hint), hint.var, hint.result.type))
        erase(*(bounds for bounds in find(device, acc.Bounds) if not has_uses(bounds.result)))
        erase(*(handle for handle in find(module, acc.Privatize) if not has_uses(handle.result)))
        _copy_missing_symbols(module, device)


def _sizes(launch: gpu.Launch) -> list[Value]:
    grid = launch.grid_size_x, launch.grid_size_y, launch.grid_size_z
    return [*grid, launch.block_size_x, launch.block_size_y, launch.block_size_z]


def _adopt_initial_values(launch: gpu.Launch) -> None:
    """The map of a `firstprivate` variable belongs to no op, but must outlast the launch."""
    environments = list(filter(None, map(acc.KernelEnvironment.of, ancestors(launch))))
    for value in values_from_above(launch.body) if environments else ():
        entry = defining_op(value, acc.MapInfo)
        if entry and "private" in entry.map_flags and not users(value, acc.KernelEnvironment):
            outermost = environments[-1]
            outermost.data_clause_operands = [*outermost.data_clause_operands, value]


def _allocate_private_storage(launch: gpu.Launch) -> None:
    """Each buffer that the kernel takes slices of becomes a map of fresh device memory."""
    math, buffers = fortran.Arithmetic(Builder.before(launch)), []
    sizes = dict(zip(_DIMS, _sizes(launch), strict=True))
    for view in find(launch, acc.UnwrapPrivate):
        if (handle := defining_op(view.handle, acc.Privatize)) is None:
            continue
        type = openacc.private_base_memref_type(private_base_type(view.handle), view.operation)
        size = bytes_of(type_of(type.element_type), view) * prod(filter(None, memref_shape(type)))
        copies = (sizes[dim] for dim in openacc.par_dims(handle) or ())
        buffers.append(
            borrow(math.builder, reduce(math.multiply, (*handle.dynamic_sizes, *copies), size))
        )
        replace(view, fir.convert(Builder.before(view), buffers[-1], view.result.type))
    if buffers:
        environment = inner_environment(math.builder, launch, buffers)
        move_to(launch, Builder.at_end(environment.entry_block).point)


def _outline(launch: gpu.Launch, device: gpu.Module) -> None:
    start = Builder.at_start(launch.entry_block)
    for value in values_from_above(launch.body):
        if (source := defining_op(value)) is not None and is_constant(source):
            replace_uses(value, clone(source, start.point).result, inside=launch)
    accesses, inputs = memory.Accesses(), values_from_above(launch.body)
    plans = [plan_argument(value, launch, accesses, by_value=True) for value in inputs]
    if sum(len(plan.types) for plan in plans) > _MOST_ARGUMENT_WORDS:
        plans = [plan_argument(value, launch, accesses, by_value=False) for value in inputs]

    sizes = _sizes(launch)
    block_shape = list(map(arith.constant_value, sizes[3:]))
    kernel = _new_kernel(launch, device, plans, block_shape)
    aliasing = aliasing_of(inputs, launch, accesses)
    attributes = [
        each for pair in zip(plans, aliasing, strict=True) for each in attributes_of(*pair)
    ]
    if any(attributes):
        set_attribute(kernel, "arg_attrs", ir.ArrayAttr.get(list(map(ir.DictAttr.get, attributes))))
    inside = Builder.in_new_block(kernel.body, kernel.function_type.inputs)
    parameters = iter(inside.block.arguments)
    for plan, kind in zip(plans, aliasing, strict=True):
        value = plan.receive(inside, [next(parameters) for _ in plan.types], kind)
        replace_uses(plan.value, value, inside=launch)
    registers = [
        get(inside, dim) for get in (gpu_threads.position, gpu_threads.width) for dim in _DIMS
    ]
    move_body(launch.entry_block, inside, registers)
    gpu.Return.create(inside)
    for query in find(kernel, gpu.BlockDim):
        if (width := block_shape["xyz".index(query.dimension)]) is not None:
            replace(query, arith.constant(Builder.before(query), width))
    for op in reversed(walk(kernel)[1:]):
        if op.name.startswith(("gpu.", "arith.")) and len(op.results) and is_trivially_dead(op):
            erase(op)

    builder = Builder.before(launch)
    grid_x, grid_y, grid_z, x, y, z = sizes
    gpu.LaunchFunc.create(
        builder,
        *(grid_x, grid_y, grid_z, x, y, z),
        kernel_operands=[value for plan in plans for value in plan.send(builder)],
        kernel=Symbol((device.sym_name, kernel.sym_name)),
    )
    erase(launch)


def _new_kernel(
    launch: gpu.Launch, device: gpu.Module, arguments: list[Argument], shape: list[int | None]
) -> gpu.Func:
    function, place = enclosing(launch, func.AnyFunction), position(launch)
    parts = [function.sym_name if function else "acc", *([str(place.line)] if place else []), "gpu"]
    kernel = gpu.Func.create(
        Builder.at_end(device.entry_block, launch.location),
        sym_name=symbols(device).unique_name(device, "_".join(parts)),
        function_type=types.Function(tuple(t for each in arguments for t in each.types), ()),
        known_block_size=None if None in shape else list(filter(None, shape)),
        attributes={"gpu.kernel": ir.UnitAttr.get(launch.context), "workgroup_attributions": 0},
    )
    return kernel


def _copy_missing_symbols(module: builtin.Module, device: gpu.Module) -> None:
    """Such as the routines of the runtime. `offload-target-verifier` has allowed them all."""
    table, pending = symbols(module), [device.operation]
    for scope in pending:
        for op in walk(scope):
            for reference in [] if op.name == "fir.use_stmt" else symbol_references(op):
                if table.lookup(op, reference) is not None:
                    continue
                original = table.lookup(module, reference, func.Func) or table.lookup(
                    module, reference, fir.Global
                )
                end = Builder.at_end(device.entry_block).point
                if isinstance(original, func.Func) and enclosing(op, fir.Global):
                    # A type's description names all its procedures, the host's too.
                    func.Func(clone_without_regions(original, end)).sym_visibility = "private"
                elif original is not None:
                    pending.append(clone(original, end).operation)
