"""DO loops as Flang writes them when there is a jump in them: with a count that runs down."""

from __future__ import annotations

from typing import NamedTuple

from mlir import ir

from flang_passes import arith, cf, fir, fortran, scf
from flang_passes import Builder, IRMapping, Value
from flang_passes import clone, defining_op, is_a, is_effect_free, last_op, operands_first, ops_in
from flang_passes import regions, users


class BranchLoop(NamedTuple):
    start: cf.Br
    """The branch to the first test, when the count and the DO variable have been set."""
    repeat: ir.Operation
    """The branch back to the test, when both have been updated."""
    count: Value
    variable: Value
    """Both are addresses."""
    step: Value
    """As the end of an iteration computes it."""

    def trips_left(self, builder: Builder) -> fortran.Term:
        math = fortran.Arithmetic(builder)
        return math.maximum(math.term(fir.load(builder, self.count)), 0)

    def skip(self, builder: Builder, trips: fortran.Term, *, then_run: fortran.Term) -> None:
        """Move the DO variable on by some trips, and set how many are left."""
        mapping: IRMapping = {}
        for op in _computation(self.step, self.repeat.block):
            clone(op, builder.point, mapping)
        math, value = fortran.Arithmetic(builder), fir.load(builder, self.variable)
        step = math.term(mapping.get(self.step, self.step))
        moved = math.add(math.term(value), math.multiply(trips, step))
        fir.store(builder, fortran.Arithmetic(builder, value.type).value(moved), self.variable)
        count_type = fir.load(builder, self.count).type
        fir.store(builder, fortran.Arithmetic(builder, count_type).value(then_run), self.count)


def _computation(value: Value, block: ir.Block) -> list[ir.Operation]:
    """The ops of a block that a value is computed by."""

    def sources(values: list[Value]) -> list[ir.Operation]:
        return [op for op in map(defining_op, values) if op is not None and op.block == block]

    return operands_first(sources([value]), lambda op: sources(list(op.operands)))


def branch_loop(region: scf.ExecuteRegion) -> BranchLoop | None:
    """None unless the region is such a loop, which only ends when its count is used up."""
    start = cf.Br.of(last_op(region.entry_block))
    test = None if start is None else cf.CondBr.of(last_op(start.dest))
    if start is None or test is None or len(start.dest.predecessors) != 2:
        return None
    ends = [end for end in map(last_op, regions(region)[0]) if scf.Yield.of(end)]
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
    if not all(is_a(op, fir.Load) or is_effect_free(op) for op in _computation(advance.rhs, latch)):
        return None
    return BranchLoop(start, ops_in(latch)[-1], count.memref, stores[1].memref, advance.rhs)
