"""`maxloc` and `minloc`: one loop finds the extreme, and another the first element that has it."""

from __future__ import annotations

from collections.abc import Callable

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, memory, types
from flang_passes import Builder, Declined, Value
from flang_passes import enclosing, is_a, optional_operand, replace_uses
from flang_passes.openacc.passes.acc_parallelize_kernels import elements
from flang_passes.openacc.utils.iterations import iteration_number
from flang_passes.openacc.utils.new_reductions import reduce_in
from flang_passes.openacc.utils.reduction_values import (
    can_reduce,
    combine,
    identity,
    rules_out_infinities,
)


def is_search(op: ir.Operation) -> bool:
    return is_a(op, hlfir.Maxloc, hlfir.Minloc)


def expand(op: ir.Operation) -> acc.Loop:
    array, builder = op.operands[0], Builder.before(op)
    operator, type = "max" if is_a(op, hlfir.Maxloc) else "min", elements.element_type(array)
    elements.check_numeric(array)
    if not (_is_plain(op) and can_reduce(operator, type)):
        raise Declined("no reduction clause does the same")
    extents = elements.extents_of(builder, array)

    def position_if_extreme(inside: Builder, loop: acc.Loop, element: Value) -> Value:
        predicate = "oeq" if isinstance(type, types.Float) else "eq"
        is_extreme = arith.compare(inside, predicate, element, extreme)
        position = fortran.Arithmetic(inside).value(iteration_number(inside, loop))
        position = fir.convert(inside, position, types.I64)
        return arith.Select.create(inside, is_extreme, position, nowhere).result

    nowhere = identity(builder, "min", types.I64)
    loop, extreme = _reduce(op, extents, operator, type, lambda inside, loop, element: element)
    _, first = _reduce(op, extents, "min", types.I64, position_if_extreme)
    _replace(op, first, arith.compare(builder, "eq", first, nowhere), extents)
    return loop


def _is_plain(op: ir.Operation) -> bool:
    """Whether it searches all of an array of known rank, from the front."""
    mask, rank = optional_operand(op, "mask"), len(elements.shape_of(op.operands[0]))
    may_lack_mask = mask is not None and memory.Accesses().locate(mask).is_optional
    is_whole = rank == 1 or (rank > 1 and optional_operand(op, "dim") is None)
    return is_whole and not may_lack_mask and optional_operand(op, "back") is None


def _reduce(
    op: ir.Operation,
    extents: list[Value],
    operator: str,
    type: types.Type,
    term_of: Callable[[Builder, acc.Loop, Value], Value],
) -> tuple[acc.Loop, Value]:
    """A loop over the elements that the mask lets through, and its result."""
    builder = Builder.before(op)
    finite = rules_out_infinities(enclosing(op, acc.ComputeConstruct) or op)
    total = fir.alloca(builder, type)
    fir.store(builder, identity(builder, operator, type, finite=finite), total)
    loop, inside, subscripts = elements.loop_over(builder, extents)
    if (mask := optional_operand(op, "mask")) is not None:
        is_chosen = fir.convert(inside, elements.element(inside, mask, subscripts), types.I1)
        inside = Builder.at_start(fir.if_then(inside, is_chosen).entry_block)
    term = term_of(inside, loop, elements.element(inside, op.operands[0], subscripts))
    fir.store(inside, combine(inside, operator, term, fir.load(inside, total)), total)
    elements.inline_elementals(loop)
    reduce_in(loop, [total], operator)
    return loop, fir.load(builder, total)


def _replace(op: ir.Operation, position: Value, is_missing: Value, extents: list[Value]) -> None:
    """Turn a position into subscripts. If there are only NaNs or no elements, the op answers."""
    builder, index = Builder.before(op), elements.element_type(op.result)
    shape = elements.shape_of(op.result)
    answer = fir.alloca(builder, types.Array(shape, index) if shape else index)
    choice = fir.if_then(builder, is_missing, otherwise=True)
    if shape:
        result = hlfir.AsExpr.create(builder, answer, result_type=op.result.type).result
    else:
        result = fir.load(builder, answer)
    replace_uses(op.result, result)

    again, found = (Builder.at_start(region.blocks[0]) for region in choice.regions)
    assignment = hlfir.Assign.create(again, op.result, answer)
    if shape:
        hlfir.Destroy.create(again, op.result)
    elements.move_with_operands(op, Builder.before(assignment))

    math = fortran.Arithmetic(found)
    rest = math.term(position)
    for number, extent in enumerate(map(math.term, extents), 1):
        subscript = math.value(math.add(math.remainder(rest, extent), 1))
        place = elements.element_address(found, answer, [math.value(number)]) if shape else answer
        fir.store(found, fir.convert(found, subscript, index), place)
        rest = math.divide(rest, extent)
