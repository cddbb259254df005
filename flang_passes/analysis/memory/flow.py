"""Which reads may see a value from before some point, since nothing has overwritten it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set

from mlir import ir

from flang_passes.analysis.memory.access import Access
from flang_passes.analysis.memory.locations import Location, may_overlap
from flang_passes.ir.traversal import entry_block, last_op, ops_in

Old = frozenset[Location]
"""The locations that may still have their old values."""

_CHOICES = ("fir.if", "scf.if")
_RUN_ONCE = frozenset(
    """scf.execute_region acc.data acc.host_data acc.kernels acc.serial acc.parallel
    acc.kernel_environment acc.compute_region acc.atomic.capture acc.reduction_init
    acc.reduction_combine_region fir.do_concurrent""".split()
)


def reads_of_old_values(
    region: ir.Region,
    accesses_of: Callable[[ir.Operation], list[Access]],
    at_entry: Set[Location] = frozenset(),
    after: Mapping[ir.Operation, Set[Location]] = {},
) -> tuple[list[Access], Old]:
    """The reads that may see an old value, and the locations that may keep theirs to the end.

    A value is old if it is in one of the locations `at_entry` when the region starts, or in one of
    `after[op]` when that op ends.
    """
    if not at_entry and not any(after.values()):
        return [], frozenset()
    flow = _Flow(accesses_of, after)
    left = flow.through_region(region, frozenset(at_entry))
    return list(flow.reads), left


class _Flow:
    def __init__(
        self,
        accesses_of: Callable[[ir.Operation], list[Access]],
        after: Mapping[ir.Operation, Set[Location]],
    ) -> None:
        self._accesses_of, self._after = accesses_of, after
        self.reads: dict[Access, None] = {}

    def through_region(self, region: ir.Region, old: Old) -> Old:
        if (entry := entry_block(region)) is None:
            return old
        at_start, pending = {entry: old}, [entry]
        at_exit: Old = frozenset()
        while pending:
            block = pending.pop()
            old = at_start[block]
            for op in ops_in(block):
                old = self._through_op(op, old)
            end = last_op(block)
            if end is None or not (len(end.successors) or end.name == "fir.unreachable"):
                at_exit |= old
            for successor in () if end is None else end.successors:
                if successor not in at_start or not old <= at_start[successor]:
                    at_start[successor] = at_start.get(successor, old) | old
                    pending.append(successor)
        return at_exit

    def _through_op(self, op: ir.Operation, old: Old) -> Old:
        for access in self._accesses_of(op) if old else ():
            if access.reads and any(may_overlap(access.location, each) for each in old):
                self.reads[access] = None
            if access.overwrites:
                old = frozenset(each for each in old if not access.location.covers(each))
        if len(op.regions):
            old = self._through_regions(op, old)
        return old | self._after[op] if op in self._after else old

    def _through_regions(self, op: ir.Operation, old: Old) -> Old:
        if op.name in _CHOICES:
            then, otherwise = (self.through_region(region, old) for region in op.regions)
            return then | otherwise
        if op.name in _RUN_ONCE or _is_loop_of_branches(op):
            return self.through_region(op.regions[0], old)
        # Any other op may run its regions any number of times, in any order.
        while True:
            more = old.union(*(self.through_region(region, old) for region in op.regions))
            if more == old:
                return old
            old = more


def _is_loop_of_branches(op: ir.Operation) -> bool:
    body = entry_block(op.regions[0]) if op.name == "acc.loop" else None
    return body is not None and not len(body.arguments)
