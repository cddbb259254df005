"""The pass `acc-emit-remarks-loop`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, arith, func, scf
from flang_passes import Pass, Report
from flang_passes import find, get_attribute, has_trait, is_a, walk
from flang_passes.openacc.utils.dimensions import ParDim, launch_widths, par_dims
from flang_passes.openacc.utils.policy import DEFAULT_POLICY
from flang_passes.openacc.utils.remarks import emit_remark
from flang_passes.openacc.utils.routines import SPECIALIZED

_NOT_PARALLELIZED = "Loop is not parallelized: complex control flow prevents parallelization"


@dataclass(frozen=True)
class AccEmitRemarksLoop(Pass):
    """Say in remarks how each loop of a compute region is spread over the GPU."""

    name = "acc-emit-remarks-loop"

    gpu_dim_separator: str = "."
    """What stands between `threadidx` or `blockidx` and the axis."""

    def run(self, function: func.Func, report: Report) -> None:
        is_routine = SPECIALIZED in function.attributes
        for region in find(function, acc.ComputeRegion, post_order=True):
            if not is_routine and region.origin not in acc.COMPUTE_CONSTRUCTS:
                continue
            # A routine runs with the widths of its caller.
            widths = {} if is_routine else _constant_widths(region)
            for op in walk(region, post_order=True):
                if "acc.unstructured_independent_loop" in op.attributes:
                    emit_remark(report, op, self.name, _NOT_PARALLELIZED)
                elif (dims := _dims_of_loop(op)) is not None:
                    emit_remark(report, op, self.name, self._describe(op, dims, widths))

    def _describe(self, loop: ir.Operation, dims: list[ParDim], widths: dict[ParDim, int]) -> str:
        levels = (_level(dim) + (f"({widths[dim]})" if dim in widths else "") for dim in dims)
        text = f"!$acc loop {', '.join(levels)}"
        if (collapsed := get_attribute(loop, "acc.collapse_count") or 1) > 1:
            text += f" collapse({collapsed})"
        separator = f"idx{self.gpu_dim_separator or '.'}"
        axes = [str(dim).replace("_", separator) for dim in dims if dim is not ParDim.SEQUENTIAL]
        return f"{text} ! {' '.join(axes)}" if axes else text


def _constant_widths(region: acc.ComputeRegion) -> dict[ParDim, int]:
    return {
        dim: number
        for dim, width in launch_widths(region).items()
        if width is not None and dim is not ParDim.SEQUENTIAL
        if (number := arith.constant_value(width)) is not None
    }


def _dims_of_loop(op: ir.Operation) -> list[ParDim] | None:
    dims = par_dims(op) if has_trait(op, "LoopLikeOpInterface") else None
    return [ParDim.SEQUENTIAL] if dims is None and is_a(op, scf.For) else dims


def _level(dim: ParDim) -> str:
    if DEFAULT_POLICY.is_gang(dim):
        return "gang"
    if DEFAULT_POLICY.is_worker(dim):
        return "worker"
    return "vector" if DEFAULT_POLICY.is_vector(dim) else str(dim)
