"""The pass `acc-count-loops`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, cf, fir, fortran, func
from flang_passes import Builder, Pass, Report, Value
from flang_passes import add_argument, defining_op, enclosing, erase, erase_blocks, find, is_a
from flang_passes import is_defined_inside, is_effect_free, is_trivially_dead, known_integer
from flang_passes import last_op, move_before, ops_in, users, walk
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.loops import drop_tiles


@dataclass(frozen=True)
class AccCountLoops(Pass):
    """Give an induction variable to each OpenACC loop that has a jump, and may run in parallel.

    Flang writes such a loop as branches around a count that runs down, which nothing can share.
    """

    name = "acc-count-loops"

    device_type: DeviceType = "none"
    """Prefer the clauses that follow `device_type` with this name."""

    def run(self, function: func.Func, report: Report) -> None:
        for loop in find(function, acc.Loop):
            if loop.step or not len(loop.region.blocks):
                continue
            mode = Clauses(loop, self.device_type).mode()
            if mode == "seq" or (mode == "auto" and enclosing(loop, acc.Kernels) is None):
                continue
            if (control := _control_of(loop)) is None or (setup := _setup(loop, control)) is None:
                report.missed(loop, "its iterations cannot be counted before it starts")
                continue
            _add_induction_variable(loop, control, setup)
            report.count("loops counted")


class _Control(NamedTuple):
    """The ops by which Flang runs a DO loop with a jump."""

    set_count: fir.Store
    set_variable: fir.Store
    test: cf.CondBr
    count_down: fir.Store
    advance: fir.Store
    step: int | Value


def _control_of(loop: acc.Loop) -> _Control | None:
    """None unless it is a DO loop that only ends when its count is used up."""
    start = cf.Br.of(last_op(loop.entry_block))
    test = None if start is None else cf.CondBr.of(last_op(start.dest))
    if start is None or test is None or len(start.dest.predecessors) != 2:
        return None
    ends = [end.block for end in map(last_op, loop.region) if end and acc.Yield.of(end)]
    ends = [block for block in ends if not _stops_program(block)]
    if ends != [test.false_dest] or len(test.false_dest.predecessors) != 1:
        return None
    comparison = defining_op(test.condition, arith.Cmpi)
    count = None if comparison is None else defining_op(comparison.lhs, fir.Load)
    # Unlike the variables of a DO WHILE, the count is never declared.
    if count is None or users(count.memref, fir.AnyDeclare) or len(ops_in(test.false_dest)) != 1:
        return None
    (latch,) = (block for block in start.dest.predecessors if block != loop.entry_block)
    first, last = ops_in(loop.entry_block, fir.Store)[-2:], ops_in(latch, fir.Store)[-2:]
    addresses = [store.memref for store in last]
    if len(last) != 2 or [store.memref for store in first] != addresses:
        return None
    increment = defining_op(last[1].value, arith.Addi)
    step = None if increment is None else _step(increment.rhs, loop)
    if step is None or addresses[0] != count.memref:
        return None
    return _Control(first[0], first[1], test, last[0], last[1], step)


def _stops_program(block: ir.Block) -> bool:
    """Flang leaves the loop after a STOP, although the call never returns."""
    callees = map(fir.callee_name, ops_in(block)[-2:-1])
    return any(name in ("_FortranAStopStatement", "_FortranAStopStatementText") for name in callees)


def _step(value: Value, loop: acc.Loop) -> int | Value | None:
    """Each iteration ends by loading the step from a slot, or by making its constant anew."""
    while (parentheses := defining_op(value, "hlfir.no_reassoc", "fir.no_reassoc")) is not None:
        value = parentheses.operands[0]
    if (load := defining_op(value, fir.Load)) is None:
        return known_integer(value)
    stores = users(load.memref, fir.Store)
    return stores[0].value if len(stores) == 1 and stores[0].block == loop.entry_block else None


def _setup(loop: acc.Loop, control: _Control) -> list[ir.Operation] | None:
    """The ops that work out the bounds, to go in front of the loop. None if they cannot."""
    own = {*loop.private_operands, *loop.firstprivate_operands, *loop.reduction_operands}
    found = []
    for op in ops_in(loop.entry_block)[:-1]:
        if op in (control.set_count.operation, control.set_variable.operation):
            continue
        is_temporary = is_a(op, fir.Alloca) and any(
            user.block != loop.entry_block for user in users(op.result)
        )
        if not is_temporary and own.isdisjoint(v for inner in walk(op) for v in inner.operands):
            found.append(op)
        elif is_a(op, fir.Alloca, fir.AnyDeclare, fir.Store, fir.Load) or is_effect_free(op):
            own.update(op.results)
        else:
            return None
    bounds = control.set_count.value, control.set_variable.value, control.step
    return found if own.isdisjoint(each for each in bounds if not isinstance(each, int)) else None


def _add_induction_variable(loop: acc.Loop, control: _Control, setup: list[ir.Operation]) -> None:
    for op in setup:
        move_before(op, loop)
    first, variable = control.set_variable.value, control.set_variable.memref
    math = fortran.Arithmetic(Builder.before(loop), first.type, may_wrap=True)
    trips = math.maximum(math.term(control.set_count.value), 0)
    final = math.add(first, math.multiply(trips, control.step))
    loop.lowerbound, loop.step = [first], [math.value(control.step)]
    loop.upperbound = [math.value(math.subtract(final, control.step))]
    loop.inclusive_upperbound, loop.unstructured = [True], False
    if not is_defined_inside(variable, loop) and variable not in loop.private_operands:
        fir.store(Builder.after(loop), math.value(final), variable)
    # The inner loops of a nest stay branches.
    loop.collapse = loop.collapse_device_type = None
    drop_tiles(loop)

    control.set_variable.value = add_argument(loop.entry_block, first.type)
    test, latch = control.test, control.advance.block
    for block, next_block in (loop.entry_block, test.true_dest), (latch, test.false_dest):
        branch = ops_in(block)[-1]
        cf.Br.create(Builder.before(branch), dest=next_block)
        erase(branch)
    erase(control.set_count, control.count_down, control.advance)
    erase_blocks(test.block)
    for op in reversed(ops_in(latch)):
        if is_trivially_dead(op):
            erase(op)
