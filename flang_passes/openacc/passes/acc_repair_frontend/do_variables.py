"""The value that the variable of a sequential DO loop has after the loop.

OpenACC makes it private to the thread, and Flang to the loop, so what follows would not see it.
"""

from __future__ import annotations

from collections.abc import Hashable

from flang_passes.analysis.places import Places, is_variable
from flang_passes.dialects import acc, fir, hlfir
from flang_passes.dialects.ods.build import Builder
from flang_passes.fortran.arithmetic import Arithmetic, convert
from flang_passes.ir import Value
from flang_passes.ir.cloning import clone
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import (
    ancestors,
    defining_op,
    find,
    is_a,
    is_defined_inside,
    next_op,
    users,
    walk,
)
from flang_passes.pass_manager.base import Report


def keep_final_values(construct: acc.ComputeConstruct, report: Report) -> None:
    clauses = {loop: c for loop in find(construct, acc.Loop) if (c := _forgotten_variable(loop))}
    if not clauses:
        return
    places = Places()

    def binding(variable: Value) -> Hashable:
        place = places.of(variable)
        return place.root, place.clause

    # Going backwards, these are the variables that are read further on.
    read: set[Hashable] = set()
    wanted: list[acc.Loop] = []
    for op in reversed(walk(construct)):
        loop = acc.Loop.of(op)
        if loop is not None and loop in clauses and binding(clauses[loop].var) in read:
            wanted.append(loop)
        read.update(map(binding, _variables_read(op)))
    for loop in wanted:
        _store_final_value(loop, clauses[loop])
        report.passed(loop, f"{fir.describe(clauses[loop].var)} keeps its value after the loop")
        report.count("final values stored")


def _forgotten_variable(loop: acc.Loop) -> acc.Private | None:
    """The clause of a sequential loop's variable, unless that is assigned right after the loop."""
    if loop.independent or loop.combined or len(loop.step) != 1 or not loop.inclusive_upperbound:
        return None
    stores = users(loop.entry_block.arguments[0], fir.Store)
    clause = defining_op(fir.original_def(stores[-1].memref), acc.Private) if stores else None
    if clause is None or not clause.implicit or clause.result not in loop.private_operands:
        return None
    following = next_op(loop)
    return None if following and fir.is_store_to(following, clause.var) else clause


def _variables_read(op: AnyOp) -> list[Value]:
    if is_a(op, acc.DataClause, acc.PrivatizingConstruct, fir.AnyDeclare, fir.Store):
        return []
    assignment = hlfir.Assign.of(op)
    return list(filter(is_variable, [assignment.rhs] if assignment else op.operation.operands))


def _store_final_value(loop: acc.Loop, clause: acc.Private) -> None:
    builder = Builder.before(loop)
    math = Arithmetic(builder)
    first, last, step = (math.term(v[0]) for v in (loop.lowerbound, loop.upperbound, loop.step))
    trips = math.maximum(math.divide(math.add(math.subtract(last, first), step), step), 0)
    final = math.value(math.add(first, math.multiply(trips, step)))
    final = convert(builder, final, loop.entry_block.arguments[0].type)
    fir.store(Builder.after(loop), final, clause.var)

    # The iterations of a parallel loop around it must not share the variable.
    shared = next((op for op in map(acc.Loop.of, ancestors(loop)) if op and op.independent), None)
    if shared is not None and not is_defined_inside(clause.var, shared):
        owned = (defining_op(value, acc.Private) for value in shared.private_operands)
        if not any(other and other.var == clause.var for other in owned):
            shared.private_operands += [clone(clause, Builder.before(shared).point).result]
