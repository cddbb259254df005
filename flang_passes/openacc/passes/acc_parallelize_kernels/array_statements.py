"""Array assignments and the reduction intrinsics, as independent loops."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from math import prod

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, memory, types
from flang_passes import Builder, Declined, Value
from flang_passes import defining_op, enclosing, erase, is_a, move_to, next_op, type_of
from flang_passes.openacc.passes.acc_parallelize_kernels import (
    deferred,
    elements,
    intrinsics,
    masked,
    positions,
)
from flang_passes.openacc.passes.acc_parallelize_kernels.alias_tests import AliasTest, plan_test
from flang_passes.openacc.utils.new_reductions import loop_body

_FEWEST_ELEMENTS_IN_SERIAL_LOOP = 64


def is_array_statement(op: ir.Operation) -> bool:
    if (assignment := hlfir.Assign.of(op)) is not None:
        return bool(elements.shape_of(assignment.lhs))
    is_masked = is_a(op, hlfir.Where, hlfir.Forall, hlfir.RegionAssign)
    return is_masked or intrinsics.is_reduction(op) or positions.is_search(op)


def expand(statement: ir.Operation) -> acc.Loop:
    """Raises `Declined`, with nothing changed, if the statement must stay as it is."""
    arrays = [shape for shape in map(elements.shape_of, statement.operands) if shape]
    is_tiny = any(0 < prod(n or 0 for n in s) < _FEWEST_ELEMENTS_IN_SERIAL_LOOP for s in arrays)
    if is_tiny and enclosing(statement, acc.Loop) is not None:
        raise Declined("its arrays are small, and a serial loop repeats it")
    with _undone_if_declined(statement):
        if (assignment := hlfir.Assign.of(statement)) is not None:
            return _expand_assignment(assignment)
        if is_a(statement, hlfir.Where, hlfir.Forall):
            return _expand_masked(statement)
        if intrinsics.is_reduction(statement):
            return intrinsics.expand(statement)
        if positions.is_search(statement):
            return positions.expand(statement)
        raise Declined("it has a vector subscript, or a defined assignment")


@contextmanager
def _undone_if_declined(statement: ir.Operation) -> Iterator[None]:
    """A loop is built in front of the statement, so that the analysis of loops can judge it."""
    marker = _mark_before(statement)
    try:
        yield
    except Declined:
        erase(*_ops_between(marker, statement))
        raise
    finally:
        erase(marker)


def _mark_before(statement: ir.Operation) -> ir.Operation:
    """An op that shows where new code starts, with no search through a long block."""
    return fir.Undefined.create(Builder.before(statement), result_type=types.INDEX).operation


def _ops_between(marker: ir.Operation, statement: ir.Operation) -> list[ir.Operation]:
    found = [marker]
    while (op := next_op(found[-1])) is not None and op != statement:
        found.append(op)
    return found[1:]


def _independence(loop: acc.Loop) -> AliasTest | None:
    body = loop_body(loop, memory.Accesses())
    return plan_test(body, body.shared)


def _conditions(loop: acc.Loop, test: AliasTest | None) -> list[Value]:
    return [] if test is None else [test.are_apart(Builder.before(loop))]


def _expand_masked(construct: ir.Operation) -> acc.Loop:
    loop, elementals = masked.as_loop(construct)
    body, conditions = loop_body(loop, memory.Accesses()), []
    try:
        conditions = _conditions(loop, plan_test(body, body.shared))
    except Declined:
        if (assignment := deferred.only_assignment(body)) is None:
            raise
        deferred.defer(loop, assignment)
    _replace_if(construct, [loop.operation], conditions)
    elements.erase_unused(elementals)
    return loop


def _expand_assignment(assignment: hlfir.Assign) -> acc.Loop:
    source, builder = assignment.rhs, Builder.before(assignment)
    elements.check_numeric(source, assignment.lhs)
    if defining_op(source, hlfir.Matmul, hlfir.MatmulTranspose, hlfir.EvalInMem) is not None:
        raise Declined("a function computes the whole array")
    target = fir.load(builder, assignment.lhs) if assignment.realloc else assignment.lhs
    if not elements.shape_of(source):
        source = elements.element(builder, source, ())
    extents = elements.extents_of(builder, target)
    conditions = _needs_no_allocation(builder, target, source) if assignment.realloc else []
    loop = _copy_loop(builder, source, target, extents)
    try:
        conditions += _conditions(loop, _independence(loop))
        code = [loop.operation]
    except Declined:
        erase(loop)
        code = _through_temporary(assignment, source, target, extents)
    _replace_if(assignment.operation, code, conditions)
    return next(filter(None, map(acc.Loop.of, code)))


def _needs_no_allocation(builder: Builder, target: Value, source: Value) -> list[Value]:
    """The conditions under which an allocatable keeps its storage in an assignment."""
    address = fir.convert(builder, fortran.address_in(builder, target), types.INDEX)
    conditions = [arith.compare(builder, "ne", address, arith.constant(builder, 0))]
    wanted = elements.extents_of(builder, source)
    for old, new in zip(elements.extents_of(builder, target), wanted, strict=False):
        conditions.append(arith.compare(builder, "eq", old, fir.convert(builder, new, old.type)))
    return conditions


def _copy_loop(
    builder: Builder, source: Value, target: Value, extents: Sequence[Value]
) -> acc.Loop:
    loop, inside, subscripts = elements.loop_over(builder, extents)
    value = elements.element(inside, source, subscripts)
    value = fir.convert(inside, value, elements.element_type(target))
    hlfir.Assign.create(inside, value, elements.element_address(inside, target, subscripts))
    elements.inline_elementals(loop)
    return loop


def _through_temporary(
    assignment: hlfir.Assign, source: Value, target: Value, extents: list[Value]
) -> list[ir.Operation]:
    """For sides that overlap: one loop fills a temporary, and another copies that."""
    builder, marker = Builder.before(assignment), _mark_before(assignment.operation)
    array = types.Array((None,) * len(extents), elements.element_type(target))
    storage = fir.Allocmem.create(builder, shape=extents, in_type=array).res
    temporary = hlfir.Declare.create(
        builder,
        storage,
        fortran.make_shape(builder, extents=extents),
        uniq_name=".tmp.kernels",
        result_types=[types.box_of(array), type_of(storage)],
    ).results[0]
    if _independence(_copy_loop(builder, source, temporary, extents)) is not None:
        raise Declined("its right side may change memory")
    _copy_loop(builder, temporary, target, extents)
    fir.Freemem.create(builder, storage)
    code = _ops_between(marker, assignment.operation)
    erase(marker)
    return code


def _replace_if(statement: ir.Operation, code: list[ir.Operation], conditions: list[Value]) -> None:
    """Run the code in place of the statement if all conditions hold, and else the statement."""
    elementals = elements.elementals_behind(*statement.operands)
    if not conditions:
        erase(statement)
        elements.erase_unused(elementals)
        return
    builder = Builder.before(statement)
    holds = reduce(lambda one, other: arith.Andi.create(builder, one, other).result, conditions)
    choice = fir.if_then(builder, holds, otherwise=True)
    then = Builder.at_start(choice.entry_block)
    for op in code:
        move_to(op, then.point)
    elements.move_with_operands(statement, Builder.at_start(choice.else_region.blocks[0]))
