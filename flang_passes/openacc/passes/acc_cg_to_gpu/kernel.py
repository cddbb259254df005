"""What all steps know of the compute region that they lower."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from math import prod
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, fortran, func, gpu, openacc, scf
from flang_passes import AnyOp, Builder, Report, Value
from flang_passes import ancestors, enclosing, find, get_attribute, known_integer, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.device_clauses import DeviceType
from flang_passes.openacc.utils.remarks import emit_remark
from flang_passes.openacc.utils.routine_dims import called_dim, specialized_dim

X, Y, Z = THREAD_DIMS = (ParDim.THREAD_X, ParDim.THREAD_Y, ParDim.THREAD_Z)
BLOCK_DIMS = (ParDim.BLOCK_X, ParDim.BLOCK_Y, ParDim.BLOCK_Z)
_MOST_THREADS = 1024


class Target(NamedTuple):
    device_type: DeviceType
    shared_memory_bytes: int
    stack_bytes: int
    subgroup_size: int


class Unsupported(Exception):
    """The region cannot be lowered because of this op."""

    def __init__(self, op: AnyOp, what: str) -> None:
        super().__init__(what)
        self.op = op


def dims_of(op: AnyOp) -> list[ParDim]:
    dims = openacc.par_dims(op)
    if dims is None and (older := get_attribute(op, "acc.par_dims")) is not None:
        return [ParDim[word.upper()] for word in older.value]  # From before the op had a clause.
    return dims or []


def has_block(dims: Iterable[ParDim]) -> bool:
    return any(dim.is_block for dim in dims)


def is_sequential(loop: AnyOp) -> bool:
    """Whether it is a loop that stays one."""
    is_marked = scf.Parallel.of(loop) and dims_of(loop) == [ParDim.SEQUENTIAL]
    return bool(is_marked or scf.For.of(loop))


def calls_lane_routine(op: AnyOp) -> bool:
    """Whether a `worker` or `vector` routine is called in it. All threads must come to that."""
    return any(called_dim(inner) in (X, Y) for inner in walk(op))


class Kernel:
    def __init__(self, region: acc.ComputeRegion, target: Target, report: Report) -> None:
        self.region, self.target, self.report = region, target, report
        self.widths = openacc.launch_widths(region)
        self.launch_dims: list[ParDim] = [
            dim for dim in self.widths if dim is not ParDim.SEQUENTIAL
        ]
        self.device_function = enclosing(region, gpu.Func)
        function = enclosing(region, func.AnyFunction)
        self.routine_dim = None if function is None else specialized_dim(function)

        self.launch: gpu.Launch | None = None
        self.positions: dict[ParDim, Value] = {}
        self.sizes: dict[ParDim, Value] = {}
        """Both are filled in when the launch is made."""
        self.needs_aligned_rows = False
        """Whether there is a barrier that takes each row to be whole subgroups."""

        self.scalar_reduction_dims = self._dims_of_all(acc.ReductionAccumulate)
        self._array_reduction_dims = self._dims_of_all(acc.ReductionAccumulateArray)

    def _dims_of_all(
        self, kind: type[acc.ReductionAccumulate | acc.ReductionAccumulateArray]
    ) -> set[ParDim]:
        return {dim for op in find(self.region, kind) for dim in dims_of(op)}

    def constant_width(self, dim: ParDim) -> int | None:
        width = self.widths.get(dim)
        return None if width is None else arith.constant_value(width)

    def most_threads(self, dim: ParDim) -> int:
        """The width of a block, if it is a constant. Else the most that it can be."""
        if self.device_function is not None:
            return _MOST_THREADS
        return 1 if self.widths.get(dim) is None else self.constant_width(dim) or _MOST_THREADS

    @cached_property
    def has_one_thread(self) -> bool:
        widths = map(self.constant_width, THREAD_DIMS + BLOCK_DIMS)
        return ParDim.SEQUENTIAL in self.widths or all(width == 1 for width in widths)

    @cached_property
    def may_have_several_blocks(self) -> bool:
        widths = (width for dim, width in self.widths.items() if dim.is_block)
        return any(width is None or known_integer(width) != 1 for width in widths)

    @property
    def has_one_lane_per_worker(self) -> bool:
        """Whether the block is several workers of one thread, all in one subgroup."""
        return self._workers_fit_subgroup and self.most_threads(X) == 1

    @property
    def reduces_only_across_workers(self) -> bool:
        """If so, a row may lie anywhere in a subgroup, since nothing is shuffled along it."""
        is_only_y = Y in self.scalar_reduction_dims and X not in self.scalar_reduction_dims
        rows_tile_subgroup = self.target.subgroup_size % self.most_threads(X) == 0
        has_array = not all(dim.is_block for dim in self._array_reduction_dims)
        return is_only_y and not has_array and self._workers_fit_subgroup and rows_tile_subgroup

    @property
    def _workers_fit_subgroup(self) -> bool:
        return self.most_threads(Z) == 1 and 1 < self.most_threads(Y) <= self.target.subgroup_size

    def ops_around(self, op: AnyOp) -> list[ir.Operation]:
        """From the inside out, up to the region."""
        return list(takewhile(lambda outer: outer != self.region.operation, ancestors(op)))

    def parallel_loops_around(self, op: AnyOp) -> list[ir.Operation]:
        return [outer for outer in self.ops_around(op) if scf.Parallel.of(outer)]

    def is_first(self, builder: Builder, dims: Iterable[ParDim]) -> Value | None:
        """Whether this is the first thread along each dimension. None if there are none."""
        return gpu_threads.are_zero(builder, (self.positions[dim] for dim in dims))

    def size_of(self, type: ir.Type) -> fortran.Size | None:
        layout = openacc.data_layout(self.region.operation)
        return None if layout is None else layout.size_of(type)

    def element_bytes(self, type: ir.MemRefType, op: AnyOp) -> int:
        if (size := self.size_of(type.element_type)) is None:
            problem = f"element size computation for unsupported type: {type.element_type}"
            raise Unsupported(op, problem)
        return size.bytes

    def fits_stack(self, type: ir.MemRefType, op: AnyOp) -> bool:
        if not type.has_static_shape:
            return False
        return self.element_bytes(type, op) * prod(type.shape) < self.target.stack_bytes

    def remark(self, op: AnyOp, message: str) -> None:
        emit_remark(self.report, op, "acc-cg-to-gpu", message)

    def not_implemented(self, op: AnyOp, what: str) -> None:
        """An error after which the rest of the region can still be lowered."""
        self.report.error(op, f"not yet implemented: {what}")
