"""The part of MLIR's `simplifyRegions` that erases: unreachable blocks, dead ops and arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from mlir import ir

from flang_passes.analysis.effects import is_trivially_dead, would_be_trivially_dead
from flang_passes.ir import Value, editing
from flang_passes.ir.traversal import ancestors, defining_op, operands_first, walk
from flang_passes.rewrite.branches import BRANCHES, Branch, branches_to, stop_passing


def depth_first(region: ir.Region) -> list[ir.Block]:
    """The reachable blocks of a region that has some, in the order of `llvm::depth_first`."""
    found: dict[ir.Block, None] = {}
    pending = [region.blocks[0]]
    while pending:
        if (block := pending.pop()) not in found:
            found[block] = None
            pending += reversed(list(block.successors))
    return list(found)


def erase_unreachable_blocks(region: ir.Region) -> bool:
    reachable = set(depth_first(region))
    unreachable = [block for block in region if block not in reachable]
    editing.erase_blocks(*unreachable)
    return bool(unreachable)


def erase_dead_ops(candidates: Iterable[ir.Operation]) -> bool:
    """Erase those of these ops that are trivially dead, and what only they needed."""
    pending, erased = list(candidates), False
    while pending:
        op = pending.pop()
        if not editing.is_erased(op) and is_trivially_dead(op):
            pending += _needed_by([op])
            editing.erase(op)
            erased = True
    return erased


def _needed_by(ops: Iterable[ir.Operation]) -> list[ir.Operation]:
    used = (value for op in ops for inner in walk(op) for value in inner.operands)
    return [op for op in map(defining_op, used) if op is not None]


def erase_dead_arguments(region: ir.Region) -> bool:
    """Erase the block arguments that nothing with an effect depends on, even round a loop.

    True if an op went with them.
    """
    arguments = [
        argument
        for block in list(region)[1:]
        if len(block.arguments) and branches_to([block])
        for argument in block.arguments
    ]
    live, users = _live_values(arguments)
    dead = {argument for argument in arguments if argument not in live}
    if not dead:
        return False
    doomed = [op for op in users if live.isdisjoint(op.results)]
    blocks = dict.fromkeys(ir.BlockArgument(argument).owner for argument in dead)
    branches = branches_to(blocks) or []
    candidates = _needed_by([*doomed, *(branch.op for branch in branches)])
    stop_passing(branches, dead)
    outermost = set(doomed)
    editing.erase(*(op for op in doomed if outermost.isdisjoint(ancestors(op))))
    for block in blocks:
        editing.erase_arguments(block, dead.intersection(block.arguments))
    return erase_dead_ops(candidates) or bool(doomed)


def _live_values(arguments: list[Value]) -> tuple[set[Value], list[ir.Operation]]:
    """Which of these and of the values made from them are live, and the pure ops that use any."""
    sources: defaultdict[Value, list[Value]] = defaultdict(list)
    pure_users: dict[ir.Operation, None] = {}
    needed: list[Value] = []
    removable = set(arguments)
    seen, pending = set(arguments), list(arguments)
    while pending:
        value = pending.pop()
        for use in value.uses:
            user = use.owner.operation
            fed = (
                Branch(user).argument_fed_by(use.operand_number) if user.name in BRANCHES else None
            )
            if fed is not None and fed in removable:
                sources[fed].append(value)
            elif user in pure_users or would_be_trivially_dead(user):
                pure_users[user] = None
                for result in user.results:
                    sources[result].append(value)
                    if result not in seen:
                        seen.add(result)
                        pending.append(result)
            else:
                needed.append(value)
    return set(operands_first(needed, sources.__getitem__)), list(pure_users)


def drop_redundant_arguments(region: ir.Region) -> bool:
    """Replace each block argument to which every branch passes the same value."""
    dropped = False
    for block in list(region)[1:]:
        if not len(block.arguments) or not (branches := branches_to([block])):
            continue
        redundant: set[Value] = set()
        for index, argument in enumerate(block.arguments):
            edges = (edge for branch in branches for edge in branch.edges() if edge.target == block)
            first, *others = {edge.values[index] for edge in edges}
            if not others:
                editing.replace_uses(argument, first)
                redundant.add(argument)
        if redundant:
            stop_passing(branches, redundant)
            editing.erase_arguments(block, redundant)
            dropped = True
    return dropped
