"""The threads that run a compute region together.

All threads of a gang run the code outside their loops alike, each with its own copy of the private
variables. There they are *idle*: one of them would be enough.
"""

from __future__ import annotations

from itertools import takewhile

from mlir import ir

from flang_passes import acc, func, openacc, scf
from flang_passes import AnyOp, Builder, Value
from flang_passes import ancestors, enclosing, known_integer, set_attribute
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.dimensions import ParDim
from flang_passes.openacc.utils.routine_dims import called_dim, dims_from, specialized_dim

LANES, WORKERS = ParDim.THREAD_X, ParDim.THREAD_Y
THREADS = frozenset((LANES, WORKERS))

COUNTED_GANGS = "acc.counted_gangs"
"""Marks a compute region whose program can tell how many gangs run it."""
ALL_THREADS = "acc.all_threads"
"""Marks an op that every thread must run as it is, and that has its own barriers."""


def mark(op: AnyOp, name: str) -> None:
    set_attribute(op, name, ir.UnitAttr.get(op.operation.context))


def loop_dims(op: AnyOp) -> set[ParDim]:
    """Those that share the iterations of an `scf.parallel`. Empty for any other op."""
    dims = openacc.par_dims(op) if scf.Parallel.of(op) else None
    return set(dims or ()) - {ParDim.SEQUENTIAL}


def threads_of_callee(op: ir.Operation) -> set[ParDim]:
    """The threads that must all make a call, since the routine shares its work among them."""
    level = called_dim(op)
    return set() if level is None else set(THREADS.intersection(dims_from(level)))


class Team:
    def __init__(self, region: acc.ComputeRegion) -> None:
        self.region = region
        function = enclosing(region, func.AnyFunction)
        self.routine_level = None if function is None else specialized_dim(function)
        self._widths = openacc.launch_widths(region)
        dims = list(self._widths) if self.routine_level is None else dims_from(self.routine_level)
        self.gangs = [dim for dim in dims if dim.is_block]
        self.threads = THREADS.intersection(dims)

    @property
    def is_routine(self) -> bool:
        return self.routine_level is not None

    def width(self, dim: ParDim) -> int | None:
        """None in a routine, and if it is no constant."""
        if self.is_routine:
            return None
        width: Value | int | None = self._widths.get(dim, 1)
        return None if width is None else known_integer(width)

    def ops_around(self, op: AnyOp) -> list[ir.Operation]:
        return list(takewhile(lambda outer: outer != self.region.operation, ancestors(op)))

    def idle_at(self, op: AnyOp) -> frozenset[ParDim]:
        return self.threads.difference(*map(loop_dims, self.ops_around(op)))

    def active(self, idle: frozenset[ParDim]) -> list[ParDim]:
        """The other dimensions, from high rank to low."""
        return sorted([*self.gangs, *(self.threads - idle)], key=lambda dim: -dim.value)

    def wait(self, builder: Builder, idle: frozenset[ParDim]) -> None:
        """A barrier for the threads that run the same code."""
        if not idle:
            return
        if WORKERS in idle or self.width(WORKERS) == 1:
            gpu_threads.block_barrier(builder)
        else:
            gpu_threads.barrier_for_row_of(builder, self.width(LANES))
