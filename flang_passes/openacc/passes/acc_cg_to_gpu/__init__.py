"""The pass `acc-cg-to-gpu`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import Builder, Error, Pass, Report, acc, arith, find, position_of, replace
from flang_passes.openacc.passes.acc_cg_to_gpu import launches, loops, predication, reductions
from flang_passes.openacc.passes.acc_cg_to_gpu.barriers import place_loop_barriers
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import Kernel, Target, Unsupported
from flang_passes.openacc.passes.acc_cg_to_gpu.private_storage import PrivateStorage
from flang_passes.openacc.utils.device_clauses import DeviceType


@dataclass(frozen=True)
class AccCgToGpu(Pass):
    """Turn each compute region into a `gpu.launch`, or in a `gpu.func` into plain GPU code.

    Marked loops become block and thread numbers. Private storage, predicate regions and reductions
    are lowered, and barriers are placed.
    """

    name = "acc-cg-to-gpu"
    anchor = None

    device_type: DeviceType = "none"
    """The type of GPU. Only `nvidia` has a barrier for a worker that is wider than a subgroup."""
    max_workgroup_shared_memory: int = 49152
    """The bytes of shared memory that a block's private variables may take."""
    max_thread_private_stack: int = 16384
    """A thread's private variable goes on its stack if it has fewer bytes than this."""
    subgroup_size: int = 32
    """The threads of a warp."""

    def run(self, op: ir.Operation, report: Report) -> None:
        regions = find(op, acc.ComputeRegion)
        self._check_options(op)
        target = Target(
            self.device_type,
            self.max_workgroup_shared_memory,
            self.max_thread_private_stack,
            self.subgroup_size,
        )
        for region in regions:
            loops.check_loops(region)
        for region in regions:
            try:
                _lower(Kernel(region, target, report))
            except Unsupported as problem:
                report.error(problem.op, f"not yet implemented: {problem}")
                illegal = "'acc.compute_region' that was explicitly marked illegal"
                return report.error(region, f"failed to legalize operation {illegal}")
            report.count("compute regions lowered")
        for width in find(op, acc.ParWidth):
            given = width.launch_arg
            replace(width, arith.constant(Builder.before(width), 1) if given is None else given)

    def _check_options(self, op: ir.Operation) -> None:
        problem = None
        if self.device_type in ("host", "multicore"):
            problem = f"only supports GPU device types, not '{self.device_type}'"
        elif self.subgroup_size < 1 or self.subgroup_size.bit_count() != 1:
            problem = f"needs a power of two for 'subgroup-size', not {self.subgroup_size}"
        if problem:
            raise Error(f"'{self.name}' {problem}", position_of(op.location))


def _lower(kernel: Kernel) -> None:
    """The region is edited in place, so all that goes by its loops and handles comes first."""
    launches.open_launch(kernel)
    storage = PrivateStorage(kernel)
    predicates = predication.plan(kernel)
    reducer = reductions.Reducer(kernel)
    place_loop_barriers(kernel, {p.region.operation: p.activity.inactive for p in predicates})

    storage.materialize()
    for predicate in predicates:
        predication.lower(kernel, predicate)
    reducer.lower()
    loops.dissolve(kernel)
    storage.report_placement()
    launches.close_launch(kernel)
    reducer.reuse_reduced_values()
    storage.erase_unused_handles()
    launches.align_rows(kernel)
