"""The work that gangs can share: loops, and calls of gang routines."""

from __future__ import annotations

from functools import cmp_to_key
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.analysis.calls import callee
from flang_passes.dialects import acc, arith, cf, fir, scf
from flang_passes.dialects.ods import ops
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import (
    ancestor_in,
    defining_op,
    find,
    last_op,
    next_op,
    ops_in,
    users,
)
from flang_passes.openacc.utils.device_clauses import routine_level
from flang_passes.openacc.utils.dimensions import has_par_dims, par_dims
from flang_passes.openacc.utils.policy import GANG_LEVELS

LOOPS = ("scf.parallel", "scf.for", "scf.execute_region")
_UNSTRUCTURED = "acc.unstructured_independent_loop"


def is_gang_routine(function: ir.Operation) -> bool:
    return routine_level(function) in GANG_LEVELS


def called_gang_routine(op: ir.Operation) -> ir.Operation | None:
    function = None if (name := callee(op)) is None else symbols(op).lookup(op, name)
    return function if function is not None and is_gang_routine(function) else None


def is_independent(op: ir.Operation) -> bool:
    return op.name == "scf.parallel" or _UNSTRUCTURED in op.attributes


def has_gang_clause(loop: ir.Operation) -> bool:
    return any(dim.is_block for dim in par_dims(loop) or ())


def asks_for_gangs(piece: ir.Operation) -> bool:
    """Whether the program says that gangs share this work, and we did not choose so."""
    return piece.name not in LOOPS or has_gang_clause(piece)


def children(op: AnyOp) -> list[ir.Operation]:
    return [inner for region in op.operation.regions for b in region for inner in ops_in(b)]


def gang_work(scope: AnyOp) -> list[ir.Operation]:
    """The outermost loops that have a `gang` clause or can be given one, and the gang calls."""
    found = []
    pending = children(scope)[::-1]
    while pending:
        if _is_gang_work(op := pending.pop()):
            found.append(op)
        elif len(op.regions):
            pending += children(op)[::-1]
    return found


def _is_gang_work(op: ir.Operation) -> bool:
    if op.name not in LOOPS:
        return called_gang_routine(op) is not None
    if has_gang_clause(op):
        return True
    return is_independent(op) and not any(map(has_gang_clause, find(op, *LOOPS)))


def can_be_split(loop: ir.Operation) -> bool:
    """Not if it is `auto`, or if its iterations cannot be counted beforehand."""
    if loop.name == "scf.parallel":
        return True
    return is_independent(loop) and branch_loop(scf.ExecuteRegion(loop)) is not None


def with_reductions(loop: ir.Operation) -> list[ir.Operation]:
    """A loop, and the ops around it that make, combine and free the copies of its reductions."""
    following: list[ir.Operation] = []
    op = next_op(loop)
    while op is not None and op.name not in (*LOOPS, "acc.reduction_init"):
        following.append(op)
        op = next_op(op)
    combines = filter(None, map(acc.ReductionCombineRegion.of, following))
    # Those of a compute construct have dimensions.
    copies = (combine.src_var for combine in combines if not has_par_dims(combine.operation))
    members = list(filter(None, map(defining_op, copies)))
    for member in members:
        outer = (ancestor_in(loop.block.region, u) for v in member.results for u in users(v))
        members += [op for op in dict.fromkeys(outer) if op is not None and op not in members]
    before = [op for op in members if op != loop and op.is_before_in_block(loop)]
    before.sort(key=cmp_to_key(lambda one, other: -1 if one.is_before_in_block(other) else 1))
    while following and following[-1] not in members:
        following.pop()
    return [*before, loop, *following]


class BranchLoop(NamedTuple):
    """A DO loop as Flang writes it when there is a jump in it: with a count that runs down."""

    start: cf.Br
    """The branch to the first test, when the count and the DO variable have been set."""
    count: Value
    variable: Value
    """Both are addresses."""
    step: Value


def branch_loop(region: scf.ExecuteRegion) -> BranchLoop | None:
    """None unless the region is such a loop, which only ends when its count is used up."""
    start = cf.Br.of(last_op(region.entry_block))
    test = None if start is None else cf.CondBr.of(last_op(start.dest))
    if start is None or test is None or len(start.dest.predecessors) != 2:
        return None
    ends = [end for end in map(last_op, ops.regions(region)[0]) if scf.Yield.of(end)]
    if [end.block for end in ends if end] != [test.false_dest]:
        return None
    comparison = defining_op(test.condition, arith.Cmpi)
    count = None if comparison is None else defining_op(comparison.lhs, fir.Load)
    if count is None or len(test.false_dest.predecessors) != 1:
        return None
    # Unlike the variables of a DO WHILE, the count is never declared.
    if defining_op(count.memref, fir.Alloca) is None or users(count.memref, fir.AnyDeclare):
        return None
    (latch,) = (block for block in start.dest.predecessors if block != region.entry_block)
    stores = ops_in(latch, fir.Store)[-2:]
    if len(stores) != 2 or stores[0].memref != count.memref:
        return None
    if (advance := defining_op(stores[1].value, arith.Addi)) is None:
        return None
    return BranchLoop(start, count.memref, stores[1].memref, advance.rhs)
