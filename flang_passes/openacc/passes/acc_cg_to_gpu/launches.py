"""The `gpu.launch` that takes a compute region's place, and the shape of its blocks."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import acc, arith, fir, fortran, gpu, types
from flang_passes import Builder, InvalidOperation, Value
from flang_passes import defining_op, find, known_integer, move_body, move_to, replace, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import (
    BLOCK_DIMS,
    THREAD_DIMS,
    Kernel,
    X,
    Y,
    dims_of,
)
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.routine_dims import called_functions

_DIMS = BLOCK_DIMS + THREAD_DIMS
_TOKEN = "!gpu.async.token"


def new_launch(builder: Builder, sizes: Sequence[Value], waits_for: Sequence[Value]) -> gpu.Launch:
    """An empty launch. `sizes` has those of the grid, and then those of a block."""
    grid_x, grid_y, grid_z, x, y, z = sizes
    results = [_TOKEN] if waits_for else []
    launch = gpu.Launch.create(
        builder, grid_x, grid_y, grid_z, x, y, z, waits_for, result_types=results
    )
    gpu.Terminator.create(Builder.in_new_block(launch.body, [types.INDEX] * 2 * len(_DIMS)))
    return launch


def open_launch(kernel: Kernel) -> None:
    """Move the region into its launch. A device routine has none, and asks for its position."""
    region = kernel.region
    if kernel.device_function is not None:
        builder = Builder.at_start(region.block, region.location)
        kernel.positions = {dim: gpu_threads.position(builder, dim) for dim in _DIMS}
        kernel.sizes = {dim: gpu_threads.width(builder, dim) for dim in _DIMS}
        return
    if len(region.results):
        raise InvalidOperation(region, "with results cannot become a 'gpu.launch'")
    builder = Builder.before(region)
    one = arith.constant(builder, 1)
    sizes = [one if (size := kernel.widths.get(dim)) is None else size for dim in _DIMS]
    _report_sizes(kernel, sizes)
    launch = kernel.launch = new_launch(builder, sizes, [region.stream] if region.stream else [])
    launch.function, launch.module = region.kernel_func_name, region.kernel_module_name
    arguments = list(launch.entry_block.arguments)
    kernel.positions = dict(zip(_DIMS, arguments, strict=False))
    kernel.sizes = dict(zip(_DIMS, arguments[len(_DIMS) :], strict=True))
    move_to(region, Builder.at_start(launch.entry_block).point)


def close_launch(kernel: Kernel) -> None:
    """Replace the region by its code."""
    region, sizes = kernel.region, kernel.sizes
    builder = Builder.before(region)
    if kernel.launch is not None:
        start = Builder.at_start(kernel.launch.entry_block)
        sizes = {dim: gpu_threads.width(start, dim) for dim in _DIMS}
    widths = filter(None, (defining_op(value, acc.ParWidth) for value in region.launch_args))
    # The width of `sequential` has no register, and becomes a constant with the other widths.
    arguments = [sizes.get(ParDim[width.par_dim.upper()], width.result) for width in widths]
    replace(region, move_body(region.entry_block, builder, [*arguments, *region.input_args]))


def _text(size: Value) -> str:
    number = known_integer(size)
    return fir.variable_name(size) or "(*)" if number is None else str(number)


def _report_sizes(kernel: Kernel, sizes: list[Value]) -> None:
    device = kernel.target.device_type
    label = "GPU" if device in ("none", "star", "default") else f"{device.upper()} GPU"
    serial = "serial " if all(known_integer(size) == 1 for size in sizes) else ""
    grid, block = ("x".join(map(_text, part)) for part in (sizes[:3], sizes[3:]))
    message = f"Generating {serial}{label} code with gridDim={grid} blockDim={block}"
    kernel.remark(kernel.region, message)


def align_rows(kernel: Kernel) -> None:
    """Widen each row to whole subgroups if shuffles or barriers need that, at the cost of rows."""
    if (launch := kernel.launch) is None or kernel.has_one_lane_per_worker:
        return
    old = launch.block_size_x, launch.block_size_y, launch.block_size_z
    x, y, z = map(arith.constant_value, old)
    subgroup, has_one_row = kernel.target.subgroup_size, y == z == 1
    reduced = _reduced_dims(launch)
    along_rows = X in reduced and not has_one_row
    shuffles = along_rows or (Y in reduced and not kernel.reduces_only_across_workers)
    is_part_of_subgroup = has_one_row and x is not None and 1 < x < subgroup
    if not (shuffles or kernel.needs_aligned_rows) or is_part_of_subgroup:
        return

    cause = "Shuffle reduction" if along_rows or Y in reduced else "ThreadY barrier"
    lanes, rows = _text(old[0]), _text(old[1])
    kernel.remark(
        launch,
        f"{cause} is generated while adjusting the number of threads into groups of {subgroup}.\n"
        f"\tblockDim.x: `{lanes}` to `(({lanes} + {subgroup - 1}) / {subgroup}) * {subgroup}`\n"
        f"\tblockDim.y: `{rows}` to `max(1, (new-blockDim.x * {rows}) / new-blockDim.x)`",
    )
    builder = Builder.before(launch)
    if x is None or y is None or z is None:
        new = _aligned_at_run_time(builder, old, subgroup)
    else:
        new_x = fortran.align_up(x, subgroup)
        new_y = max(1, x * y // new_x)
        new_z = max(1, x * y * z // (new_x * new_y))
        new = [arith.constant(builder, size) for size in (new_x, new_y, new_z)]
    launch.block_size_x, launch.block_size_y, launch.block_size_z = new


def _reduced_dims(launch: gpu.Launch) -> set[ParDim]:
    """Those of the launch's own reductions, and of the routines that it calls."""
    scopes = [launch.operation, *(f for op in walk(launch) for f in called_functions(op))]
    return {dim for scope in scopes for op in find(scope, gpu.AllReduce) for dim in dims_of(op)}


def _aligned_at_run_time(builder: Builder, sizes: Sequence[Value], subgroup: int) -> list[Value]:
    def times(left: Value, right: Value) -> Value:
        return arith.Muli.create(builder, left, right).result

    def over(left: Value, right: Value) -> Value:
        return arith.Divui.create(builder, left, right).result

    x, y, z = sizes
    in_plane = times(x, y)
    in_block = times(in_plane, z)
    spare, unit = arith.constant(builder, subgroup - 1), arith.constant(builder, subgroup)
    x = times(over(arith.Addi.create(builder, x, spare).result, unit), unit)
    rows, one = over(in_plane, x), arith.constant(builder, 1)
    y = arith.Maxui.create(builder, one, rows).result
    return [x, y, arith.Maxui.create(builder, one, over(in_block, times(x, y))).result]
