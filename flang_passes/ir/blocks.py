"""Splitting, joining and moving blocks."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.ir import Value, bindings, listeners
from flang_passes.ir.editing import (
    check_live,
    check_placed,
    erase_blocks,
    move_to,
    move_to_end,
    replace_uses,
)
from flang_passes.ir.errors import EditError
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import next_op, ops_in, owner_of, parent_of


def split_block(op: AnyOp) -> ir.Block:
    """Move an op and those after it to a new block, which follows. The old one needs an end."""
    tail = [check_placed(op)]
    while (following := next_op(tail[-1])) is not None:
        tail.append(following)
    new = tail[0].block.create_after()
    listeners.note_modified(owner_of(new))
    for moved in tail:
        move_to_end(moved, new)
    return new


def inline_block(
    block: ir.Block, point: ir.InsertionPoint, arguments: Sequence[Value] = ()
) -> None:
    """Move all ops of a block, its terminator too, to a point, and erase the block.

    These values take the place of its arguments. Nothing may branch to it.
    """
    destination = (point.ref_operation or point).block
    check_live(owner_of(block).context, block, destination, *arguments)
    if len(block.arguments) != len(arguments):
        raise EditError(f"the block has {len(block.arguments)} arguments, not {len(arguments)}")
    if len(block.predecessors):
        raise EditError("cannot inline a block that another block still branches to")
    if destination == block or _holds(block, owner_of(destination)):
        raise EditError("cannot inline a block into itself")
    for parameter, argument in zip(block.arguments, arguments, strict=True):
        replace_uses(parameter, argument)
    for op in ops_in(block):
        move_to(op, point)
    erase_blocks(block)


def move_block(block: ir.Block, destination: ir.Region | ir.Block) -> None:
    """Move a block to the end of a region, or before another block."""
    old, new = owner_of(block), owner_of(destination)
    check_live(old.context, block, destination)
    if block == destination:
        return
    if _holds(block, new):
        raise EditError(f"cannot move a region of '{old.name}' into itself")
    ops = ops_in(block)
    for op in ops:
        for listener in listeners.to_tell(op):
            listener.before_leave(op, old)
    if isinstance(destination, ir.Block):
        bindings.move_block_before(block, destination)
    else:
        block.append_to(destination)
    for op in ops:
        listeners.note_moved(op)
    listeners.note_modified(old)
    listeners.note_modified(new)


def move_blocks(source: ir.Region, destination: ir.Region | ir.Block) -> None:
    """Move all blocks of a region to the end of another, or before a block."""
    check_live(owner_of(source).context, source, destination)
    if source == destination:
        return
    blocks, new = list(source), owner_of(destination)
    if any(_holds(block, new) for block in blocks):
        raise EditError(f"cannot move a region of '{owner_of(source).name}' into itself")
    for block in blocks:
        move_block(block, destination)


def _holds(block: ir.Block, op: ir.Operation) -> bool:
    owner = owner_of(block)
    # Stopping beside the block's owner keeps the move of each body in a deep nest cheap.
    beside = None if parent_of(owner) is None else owner.block
    while (parent := parent_of(op)) is not None and op.block != beside:
        if op.block == block:
            return True
        op = parent
    return False
