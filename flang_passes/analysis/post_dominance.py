"""Which ops are on every path that leads on from which others."""

from __future__ import annotations

from mlir import ir

from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import ancestor_in, operands_first


class PostDominance:
    """Worked out as it is asked for, one block at a time. It holds until a branch changes."""

    def __init__(self) -> None:
        self._bypassing: dict[ir.Block, set[ir.Block]] = {}

    def post_dominates(self, later: AnyOp, op: AnyOp) -> bool:
        """Whether every way from `op` out of the region of `later` leads through `later`."""
        block = later.operation.block
        if (outer := ancestor_in(block.region, op)) is None:
            return False
        if outer.block == block:
            return not later.operation.is_before_in_block(outer)
        if block not in self._bypassing:
            self._bypassing[block] = _blocks_that_can_bypass(block)
        return outer.block not in self._bypassing[block]


def _blocks_that_can_bypass(avoided: ir.Block) -> set[ir.Block]:
    exits = [block for block in avoided.region if not len(block.successors)]
    reached = operands_first(exits, lambda block: () if block == avoided else block.predecessors)
    return set(reached) - {avoided}
