"""`sum`, `maxval` and the like of a whole array, as loops with a reduction."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, memory, types
from flang_passes import Builder, Declined, Value
from flang_passes import enclosing, optional_operand, replace, replace_uses, to_attribute, type_of
from flang_passes.openacc.passes.acc_parallelize_kernels import elements
from flang_passes.openacc.utils.new_reductions import reduce_in
from flang_passes.openacc.utils.reduction_values import (
    can_reduce,
    combine,
    identity,
    rules_out_infinities,
)

_OPERATORS = {
    "hlfir.sum": "add",
    "hlfir.product": "mul",
    "hlfir.maxval": "max",
    "hlfir.minval": "min",
    "hlfir.count": "add",
    "hlfir.any": "lor",
    "hlfir.all": "land",
    "hlfir.dot_product": "add",
}
_WITH_MASK = ("hlfir.sum", "hlfir.product", "hlfir.maxval", "hlfir.minval")
_SERIAL_ROUTINES = ("Norm2", "Findloc", "IAll", "IAny", "IParity", "Parity")


def is_reduction(op: ir.Operation) -> bool:
    """With `dim`, one that gives an array is an operand of an assignment, whose loop applies it."""
    return _is_serial(op) or (op.name in _OPERATORS and not elements.shape_of(op.result))


def expand(op: ir.Operation) -> acc.Loop:
    if _is_serial(op):
        raise Declined("no reduction clause does the same")
    builder, type = Builder.before(op), type_of(op.result)
    operator = "lor" if _is_logical_product(op) else _OPERATORS[op.name]
    arrays = list(op.operands)[: 2 if op.name == "hlfir.dot_product" else 1]
    mask = optional_operand(op, "mask") if op.name in _WITH_MASK else None
    elements.check_numeric(*arrays, op.result)
    if not can_reduce(operator, type) or not elements.shape_of(arrays[0]) or _may_be_absent(mask):
        raise Declined("no reduction clause does the same")

    # As Flang's runtime does, add single precision in double, so that a long sum keeps its digits.
    wide = types.F64 if operator == "add" and type == types.Float("f32", 32) else type
    total = fir.alloca(builder, wide)
    finite = rules_out_infinities(enclosing(op, acc.ComputeConstruct) or op)
    start = identity(builder, operator, wide, finite=finite)
    fir.store(builder, start, total)
    loop, inside, subscripts = elements.loop_over(builder, elements.extents_of(builder, arrays[0]))
    if mask is not None:
        is_chosen = fir.convert(inside, elements.element(inside, mask, subscripts), types.I1)
        inside = Builder.at_start(fir.if_then(inside, is_chosen).entry_block)
    term = _term(inside, op, [elements.element(inside, a, subscripts) for a in arrays], wide)
    # With the total on the right, `max` and `min` pass over a NaN, as the intrinsics do.
    fir.store(inside, combine(inside, operator, term, fir.load(inside, total)), total)
    elements.inline_elementals(loop)
    reduce_in(loop, [total], operator)

    result = fir.convert(builder, fir.load(builder, total), type)
    if operator in ("max", "min") and isinstance(type, types.Float):
        _ask_again_if_unchanged(op, result, start)
    else:
        operands = elements.elementals_behind(*op.operands)
        replace(op, result)
        elements.erase_unused(operands)
    return loop


def _is_serial(op: ir.Operation) -> bool:
    routine = (fir.callee_name(op) or "").removeprefix(fortran.RUNTIME_PREFIX)
    return routine.startswith(_SERIAL_ROUTINES)


def _is_logical_product(op: ir.Operation) -> bool:
    return op.name == "hlfir.dot_product" and type_of(op.result).name == "!fir.logical"


def _may_be_absent(mask: Value | None) -> bool:
    return mask is not None and memory.Accesses().locate(mask).is_optional


def _term(builder: Builder, op: ir.Operation, values: list[Value], type: types.Type) -> Value:
    """What one element, or one pair, adds to the result."""
    if op.name == "hlfir.count":
        is_true = fir.convert(builder, values[0], types.I1)
        one, zero = (arith.constant(builder, number, type) for number in (1, 0))
        return arith.Select.create(builder, is_true, one, zero).result
    first, *second = (fir.convert(builder, value, type) for value in values)
    if second and type.name == "complex":
        first = _conjugate(builder, first)
    product = "land" if _is_logical_product(op) else "mul"
    return combine(builder, product, first, second[0]) if second else first


def _conjugate(builder: Builder, number: Value) -> Value:
    coor = [to_attribute(1, builder.context, "index")]
    part = ir.ComplexType(number.type).element_type
    imaginary = fir.ExtractValue.create(builder, number, coor=coor, result_type=part).result
    negated = arith.Negf.create(builder, imaginary).result
    return fir.InsertValue.create(builder, number, negated, coor=coor).result


def _ask_again_if_unchanged(op: ir.Operation, result: Value, start: Value) -> None:
    """The intrinsic tells an empty array from one of infinities and from one of NaNs."""
    builder = Builder.before(op)
    choice = fir.if_then(builder, arith.compare(builder, "oeq", result, start), [result.type])
    replace_uses(op.result, choice.result)
    again, otherwise = (Builder.at_end(region.blocks[0]) for region in choice.regions)
    elements.move_with_operands(op, Builder.before(fir.Result.create(again, [op.result])))
    fir.Result.create(otherwise, [result])
