"""The starting value and the step of each of OpenACC's reduction operators, on Fortran's types."""

from __future__ import annotations

from mlir import ir

from flang_passes import arith, fir, types
from flang_passes import AnyOp, Builder, Value
from flang_passes import find_with_attribute, get_attribute, to_attribute, to_type, type_of

_EXPONENT_BITS = {"f16": 5, "bf16": 8, "f32": 8, "f64": 11, "f80": 15, "f128": 15}
_ORDERS = {"max": "gt", "min": "lt"}
# For each category of type, the op of each operator, or the predicate of its comparison.
_INTEGER = {"add": "addi", "mul": "muli", "iand": "andi", "ior": "ori", "xor": "xori", **_ORDERS}
_REAL = {"add": "addf", "mul": "mulf", **_ORDERS}
_COMPLEX = {"add": "addc", "mul": "mulc"}
_LOGICAL = {"land": "andi", "lor": "ori", "eqv": "eq", "neqv": "ne"}


def can_reduce(operator: str, type: types.Type) -> bool:
    if isinstance(type, types.Integer):
        return operator in _INTEGER and not type.sign
    if isinstance(type, types.Float):
        return operator in _REAL and type.keyword in _EXPONENT_BITS
    return operator in {"complex": _COMPLEX, "!fir.logical": _LOGICAL}.get(type.name, ())


def _real_from_bits(type: ir.Type, magnitude: int, *, negative: bool) -> ir.Attribute:
    # Python's floats cannot hold the extremes of the wide types.
    sign = 1 << (ir.FloatType(type).width - 1) if negative else 0
    return ir.Attribute.parse(f"0x{sign | magnitude:X} : {type}", type.context)


def is_smallest_negative(number: ir.Attribute) -> bool:
    """Whether it is the negative real that is nearest to zero."""
    is_real = isinstance(number, ir.FloatAttr) and str(number.type) in _EXPONENT_BITS
    return is_real and number == _real_from_bits(number.type, 1, negative=True)


def extreme(type: ir.Type, operator: str, *, finite: bool) -> ir.Attribute:
    """The real from which a `max` or a `min` starts: an infinity, or else Fortran's `huge`."""
    width = ir.FloatType(type).width
    all_ones, last_exponent_bit = (1 << (width - 1)) - 1, width - 1 - _EXPONENT_BITS[str(type)]
    if finite:
        magnitude = all_ones - (1 << last_exponent_bit)
    else:
        # Only the 80-bit format stores the leading bit of its significand.
        lowest_one = last_exponent_bit - (str(type) == "f80")
        magnitude = all_ones >> lowest_one << lowest_one
    return _real_from_bits(type, magnitude, negative=operator == "max")


def rules_out_infinities(root: AnyOp) -> bool:
    """Whether the code in an op promises to meet no infinity, as it does under `-ffast-math`."""
    flags = (get_attribute(op, "fastmath") for op in find_with_attribute(root, "fastmath"))
    return any(not {"fast", "ninf"}.isdisjoint(each or ()) for each in flags)


def identity(builder: Builder, operator: str, type: types.Type, *, finite: bool = False) -> Value:
    """The value that a private copy starts with. `finite` is for code without infinities."""
    if type.name == "!fir.logical":
        truth = arith.constant(builder, operator in ("land", "eqv"), types.I1)
        return fir.convert(builder, truth, type)
    if isinstance(type, types.Wrapper):
        number = fir.Undefined.create(builder, result_type=type).result
        for position, part_operator in enumerate((operator, "add")):
            part = identity(builder, part_operator, type.element)
            coor = [to_attribute(position, builder.context, "index")]
            number = fir.InsertValue.create(builder, number, part, coor=coor).result
        return number
    if operator not in _ORDERS:
        return arith.constant(builder, {"mul": 1, "iand": -1}.get(operator, 0), type)
    if isinstance(type, types.Integer):
        largest = (1 << (type.width - 1)) - 1
        return arith.constant(builder, largest if operator == "min" else -largest - 1, type)
    start = extreme(to_type(type, builder.context), operator, finite=finite)
    return arith.Constant.create(builder, value=start).result


def combine(builder: Builder, operator: str, left: Value, right: Value) -> Value:
    builder, type = builder.with_fastmath("none"), type_of(left)
    if operator in _ORDERS:
        prefix = "s" if isinstance(type, types.Integer) else "o"
        keeps_left = arith.compare(builder, prefix + _ORDERS[operator], left, right)
        return arith.Select.create(builder, keeps_left, left, right).result
    if operator in _LOGICAL:
        left, right = (fir.convert(builder, value, types.I1) for value in (left, right))
        if operator in ("eqv", "neqv"):
            truth = arith.compare(builder, _LOGICAL[operator], left, right)
        else:
            name = f"arith.{_LOGICAL[operator]}"
            truth = builder.create(name, [left, right], results=[types.I1]).result
        return fir.convert(builder, truth, type)
    if type.name == "complex":
        name = f"fir.{_COMPLEX[operator]}"
    else:
        name = f"arith.{(_INTEGER if isinstance(type, types.Integer) else _REAL)[operator]}"
    return builder.create(name, [left, right], results=[type]).result
