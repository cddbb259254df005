"""Which loops the workers and the vector lanes of a gang share."""

from __future__ import annotations

from mlir import ir

from flang_passes import Report, acc, find, is_defined_inside, memory, openacc, ops_in, scf, walk
from flang_passes.openacc import ParDim
from flang_passes.openacc.utils.gangs.ownership import GangCode, is_plain
from flang_passes.openacc.utils.gpu_team import LANES, WORKERS, loop_dims, threads_of_callee

_NONE: frozenset[ParDim] = frozenset()


class LanePlanner:
    def __init__(
        self, region: acc.ComputeRegion, accesses: memory.Accesses, report: Report
    ) -> None:
        self._region, self._accesses, self._report = region, accesses, report
        self._code = GangCode(accesses, region.operation)
        self._dims: dict[ir.Operation, set[ParDim]] = {}
        self.used: set[ParDim] = set()
        """The dimensions of the region's loops, and of the routines that it calls."""

    def assign(self, available: frozenset[ParDim]) -> dict[ir.Operation, set[ParDim]]:
        """The thread dimensions of each `scf.parallel`."""
        self.used = self._visit_inside(self._region.operation, available) & available
        is_routine = self._region.origin == "acc.routine"
        if WORKERS in (available if is_routine else self.used):
            self._add_workers(self._region.operation)
        return self._dims

    def _visit_inside(self, scope: ir.Operation, free: frozenset[ParDim]) -> set[ParDim]:
        """Gives the dimensions that are used there."""
        used: set[ParDim] = set()
        for op in _children(scope):
            used |= threads_of_callee(op)
            if scf.Parallel.of(op):
                used |= self._visit_loop(op, free)
            elif len(op.regions):
                used |= self._visit_inside(op, free)
        return used

    def _visit_loop(self, loop: ir.Operation, free: frozenset[ParDim]) -> set[ParDim]:
        called = set().union(*map(threads_of_callee, walk(loop)))
        own = (loop_dims(loop) & free) - called
        if own and not self._can_share(loop, is_asked=True):
            own = set()
        below = _NONE if LANES in own else free - own
        inside = self._visit_inside(loop, below)
        is_ours_to_choose = not openacc.par_dims(loop) and LANES in free and not inside
        if is_ours_to_choose and self._can_share(loop, is_asked=False):
            own = {LANES}
        self._dims[loop] = own
        return own | inside

    def _add_workers(self, scope: ir.Operation) -> None:
        """Outside a worker loop, all workers would otherwise repeat a vector loop."""
        for op in _children(scope):
            if dims := self._dims.get(op):
                dims.add(WORKERS)
            else:
                self._add_workers(op)

    def _can_share(self, loop: ir.Operation, *, is_asked: bool) -> bool:
        if (reason := self._obstacle(loop, is_asked)) is not None:
            self._report.missed(loop, f"the threads of a gang do not share the loop: {reason}")
        return reason is None

    def _obstacle(self, loop: ir.Operation, is_asked: bool) -> str | None:
        """The iterations are independent. But they may pass values on in the gang's variables."""
        code = self._code
        inside = code.accesses_in(walk(loop))
        if write := code.shared_temporary(inside):
            return f"its iterations share {write.description}"
        combines = find(loop, acc.ReductionCombineRegion)
        combined = [each for each in self._accesses.inside(*combines) if each.writes]
        writes = {
            access.location.variable(): access
            for access in inside + combined
            if access.writes and is_plain(access) and self._outlives(access.location, loop)
        }
        for variable, write in writes.items():
            if write.location.is_scalar and self._is_carried(loop, write.location):
                return f"one iteration leaves {write.description} for the next"
            if not self._is_read_afterwards(loop, variable):
                continue  # Each thread works on a copy.
            if write.location.is_scalar:
                return f"{write.description} is set in the loop and used after it"
            if not is_asked and (reason := self._conflict(loop, variable)):
                return reason
        return None

    def _outlives(self, location: memory.Location, loop: ir.Operation) -> bool:
        is_own = self._code.is_private(location) and not self._code.is_reduction_copy(location)
        return (
            is_own
            and not isinstance(location.root, str)
            and not is_defined_inside(location.root, loop)
        )

    def _is_carried(self, loop: ir.Operation, location: memory.Location) -> bool:
        reads, _ = memory.reads_of_old_values(loop.regions[0], self._accesses.of, {location})
        return any(read.location.has_root_of(location) for read in reads)

    def _is_read_afterwards(self, loop: ir.Operation, variable: memory.Location) -> bool:
        after = {loop: {variable}}
        reads, _ = memory.reads_of_old_values(self._region.region, self._accesses.of, after=after)
        return any(read.location.has_root_of(variable) for read in reads)

    def _conflict(self, loop: ir.Operation, variable: memory.Location) -> str | None:
        view = scf.Parallel(loop)
        ranges = view.entry_block.arguments, view.lower_bound, view.upper_bound, view.step
        counters = [memory.Counter(*each) for each in zip(*ranges, strict=True)]
        body = memory.LoopBody(loop, counters, self._accesses)
        uses = [access for access in body.shared if access.location.has_root_of(variable)]
        return next((conflict.reason for conflict in memory.conflicts(body, uses)), None)


def _children(op: ir.Operation) -> list[ir.Operation]:
    return [inner for region in op.regions for block in region for inner in ops_in(block)]
