"""The reducer's strategies for regions of several blocks."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from mlir import ir

from flang_passes.dialects.ods import ops
from flang_passes.ir import editing
from flang_passes.ir.blocks import inline_block
from flang_passes.ir.traversal import find, first_op, last_op, ops_in, walk
from flang_passes.rewrite.regions import erase_unreachable_blocks
from flang_passes.tools.opt.debugging.stand_ins import replace_by_stand_ins, stand_in

_BRANCH = "cf.br"


def straightened_regions(root: ir.Operation) -> list[Callable[[], object]]:
    """A region becomes one block, with all of its ops but the branches."""
    regions = (region for op in walk(root) for region in ops.regions(op))
    return [partial(_straighten, region) for region in regions if len(region.blocks) > 1]


def _straighten(region: ir.Region) -> None:
    entry, *others = blocks = list(region)
    ends = [end for block in blocks if (end := last_op(block)) is not None]
    exits, start = [end for end in ends if not len(end.successors)], first_op(entry)
    if not exits or start is None:
        return
    for block in others:
        replace_by_stand_ins(list(block.arguments), start, [])
        for op in ops_in(block):
            editing.move_to_end(op, entry)
    editing.move_to_end(exits[-1], entry)
    editing.erase(*(end for end in ends if end != exits[-1]))
    editing.erase_blocks(*others)


def branches(root: ir.Operation) -> list[Callable[[], object]]:
    """A choice of successors becomes a branch to one of them."""
    choices = [op for op in walk(root) if len(op.successors) > 1]
    return [partial(_branch_to, op, target) for op in choices for target in op.successors]


def _branch_to(op: ir.Operation, target: ir.Block) -> None:
    editing.check_live(op.context, op)
    region, point = op.block.region, ir.InsertionPoint(op)
    arguments = [stand_in(type, op, list(op.operands)) for type in target.arguments.types]
    ir.Operation.create(_BRANCH, [], arguments, successors=[target], loc=op.location, ip=point)
    editing.erase(op)
    erase_unreachable_blocks(region)


def joined_blocks(root: ir.Operation) -> list[Callable[[], object]]:
    """A branch goes, with the block that only it leads to, or that holds nothing else."""
    return [partial(_join, branch) for branch in find(root, _BRANCH)]


def _join(branch: ir.Operation) -> None:
    editing.check_live(branch.context, branch)
    block, target = branch.block, branch.successors[0]
    if block == target:
        return
    if len(target.predecessors) == 1:
        arguments = list(branch.operands)
        editing.erase(branch)
        inline_block(target, ir.InsertionPoint(block), arguments)
    elif first_op(block) == branch and not len(block.arguments) and not len(branch.operands):
        for end in filter(None, map(last_op, list(block.predecessors))):
            for index, successor in enumerate(list(end.successors)):
                if successor == block:
                    end.successors[index] = target
        editing.erase_blocks(block)
