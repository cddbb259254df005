"""Private scalars that are read but never set.

Their value is undefined in OpenACC. NVIDIA's compiler gives them the value from outside, and
programs count on that, above all for the index of an enclosing loop.
"""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, fir, memory, types
from flang_passes import Report, Value
from flang_passes import ancestors, defining_op, find, is_a, is_inside, type_of, users
from flang_passes.openacc.passes.acc_repair_frontend.do_variables import do_variables_of
from flang_passes.openacc.utils.recipe_clauses import drop_private


def drop_unset_privates(outermost: acc.PrivatizingConstruct, report: Report) -> None:
    # Inner ones first: a read of the inner copy then becomes a read of the outer one.
    for construct in find(outermost, acc.PrivatizingConstruct, post_order=True):
        for value in construct.private_operands:
            clause = defining_op(value, acc.Private)
            if clause is not None and _is_only_read(clause, construct):
                problem = "is private, but is read and never set here"
                report.warning(clause, f"{fir.describe(value)} {problem}; it keeps its outer value")
                report.count("private clauses dropped")
                drop_private(clause, construct)


def _is_only_read(clause: acc.Private, construct: acc.PrivatizingConstruct) -> bool:
    if clause.implicit or clause.bounds or not types.is_trivial(types.pointee(type_of(clause.var))):
        return False
    if users(clause.result, acc.PrivatizingConstruct) != [construct]:
        return False
    # An inner `private` neither reads nor writes this copy.
    accesses = [
        op
        for op in _users_through_declares(clause.result)
        if is_inside(op, construct) and not is_a(op, acc.Private)
    ]
    if not accesses:
        return False
    return all(is_a(op, fir.Load) for op in accesses) or _is_index_around(clause.var, construct)


def _users_through_declares(variable: Value) -> list[ir.Operation]:
    found = []
    for op in users(variable):
        if is_a(op, fir.AnyDeclare):
            found += [user for result in op.results for user in _users_through_declares(result)]
        else:
            found.append(op)
    return found


def _is_index_around(variable: Value, construct: acc.PrivatizingConstruct) -> bool:
    """Fortran lets nothing change the index of a running loop, not even a call that is given it."""
    places = memory.Places()
    indices = (index for loop in ancestors(construct) for index in do_variables_of(loop))
    return any(places.are_same(places.of(variable), places.of(index)) for index in indices)
