"""How many gangs, workers and vector lanes a launch has.

Loops stride over whatever there is, so a size that is a bad guess costs only time.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, fortran, memory, openacc, scf
from flang_passes import Builder, Report
from flang_passes import add_argument, defining_op, erase, erase_arguments, find, has_uses
from flang_passes import is_inside, known_integer
from flang_passes.openacc import ParDim
from flang_passes.openacc.utils.gpu_team import COUNTED_GANGS, LANES, WORKERS, mark
from flang_passes.openacc.utils.gpu_threads import MOST_ROWS, WARP_SIZE
from flang_passes.openacc.utils.host_values import HostValues

_THREADS, _MOST_THREADS = 128, 1024
_MOST_WIDE_ROWS = 15
"""A row of several warps takes one of 16 barriers, and the block needs one too."""
_GANGS_FOR_UNKNOWN_WORK = 1024
_MOST_GANGS, _MOST_GANGS_THAT_REDUCE = 65535, 2048
"""Each gang ends a reduction with an atomic. 2048 gangs fill the largest GPUs."""


class Launch(NamedTuple):
    region: acc.ComputeRegion
    threads: dict[ir.Operation, set[ParDim]]
    """The thread dimensions of each `scf.parallel`."""
    used: set[ParDim]
    gangs: dict[ir.Operation, set[ParDim]]
    """The dimensions of the gangs that share each loop or call."""
    is_counted: bool
    """Whether there must be just as many gangs as `num_gangs` says."""
    single_writes: Sequence[ir.Operation] = ()


def set_launch_sizes(launch: Launch, accesses: memory.Accesses, report: Report) -> None:
    region, math = launch.region, fortran.Arithmetic(Builder.before(launch.region))
    given = openacc.launch_widths(region)
    for dim, clause in (WORKERS, "num_workers"), (LANES, "vector_length"):
        if (width := given.get(dim)) is not None and known_integer(width) is None:
            report.missed(region, f"'{clause}' is not used: it is not a constant")
    threads = _block_shape(launch, {d: w and known_integer(w) for d, w in given.items()})
    counts = {d: math.maximum(w, 1) for d, w in given.items() if d.is_block and w is not None}
    sizes: dict[ParDim, fortran.Term] = _grid_shape(launch, math, counts, threads, accesses)
    sizes |= {dim: width for dim, width in threads.items() if width > 1}

    old = [defining_op(value) for value in region.launch_args]
    block = region.entry_block
    erase_arguments(block, list(block.arguments)[: len(old)])
    region.launch_args = [
        acc.ParWidth.create(math.builder, math.value(size), par_dim=str(dim)).result
        for dim, size in sizes.items()
    ]
    for _ in sizes:
        add_argument(block, math.type, index=0)
    erase(*(width for width in dict.fromkeys(old) if width and not has_uses(width.result)))
    if launch.is_counted:
        mark(region, COUNTED_GANGS)


def _block_shape(launch: Launch, given: dict[ParDim, int | None]) -> dict[ParDim, int]:
    """A row is one thread or whole warps."""
    has_workers, lanes = WORKERS in launch.used, 1
    if LANES in launch.used:
        usual = WARP_SIZE if has_workers else min(_THREADS, _longest_vector_loop(launch))
        lanes = min(fortran.align_up(max(given.get(LANES) or usual, 1), WARP_SIZE), _MOST_THREADS)
    most = min(_MOST_THREADS // lanes, _MOST_WIDE_ROWS if lanes > WARP_SIZE else MOST_ROWS)
    workers = min(max(given.get(WORKERS) or _THREADS // lanes, 1), most) if has_workers else 1
    return {WORKERS: workers, LANES: lanes}


def _longest_vector_loop(launch: Launch) -> int:
    loops = (scf.Parallel(loop) for loop, dims in launch.threads.items() if LANES in dims)
    trips = ([known_integer(end) for end in loop.upper_bound] for loop in loops)
    return max(
        (_THREADS if None in ends else prod(filter(None, ends)) for ends in trips), default=_THREADS
    )


def _grid_shape(
    launch: Launch,
    math: fortran.Arithmetic,
    counts: dict[ParDim, fortran.Term],
    threads: dict[ParDim, int],
    accesses: memory.Accesses,
) -> dict[ParDim, fortran.Term]:
    if launch.is_counted:
        return counts
    if not launch.gangs:
        return {ParDim.BLOCK_X: 1}
    if any(dims != {ParDim.BLOCK_X} for dims in launch.gangs.values()):
        # Gangs along a dimension that some work does not use would all repeat that work.
        return counts or {ParDim.BLOCK_X: 1}
    if counts:
        return {ParDim.BLOCK_X: reduce(math.multiply, counts.values())}
    host = HostValues(launch.region, accesses, exact=False)
    wanted: fortran.Term = 1
    for piece in launch.gangs:
        loop = scf.Parallel.of(piece)
        if loop is None or not all(map(host.can_compute, loop.upper_bound)):
            wanted = math.maximum(wanted, _GANGS_FOR_UNKNOWN_WORK)
            continue
        ends: list[fortran.Term] = [host.compute(math.builder, end) for end in loop.upper_bound]
        trips = reduce(fortran.Arithmetic(math.builder, may_wrap=True).multiply, ends)
        in_gang = prod(threads[dim] for dim in launch.threads[piece])
        wanted = math.maximum(wanted, math.add(math.divide(math.subtract(trips, 1), in_gang), 1))
    reduces = any(
        not any(is_inside(combine, piece) for piece in launch.gangs)
        for combine in find(launch.region, acc.ReductionCombineRegion)
    )
    return {
        ParDim.BLOCK_X: math.minimum(wanted, _MOST_GANGS_THAT_REDUCE if reduces else _MOST_GANGS)
    }
