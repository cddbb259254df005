"""What is known of an integer value: the constant that it is, its size, or a sum of others."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import arith
from flang_passes.dialects.sizes import memref_shape
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, operands_first

Sum = dict[Value | None, int]
"""A factor for each value that nothing is known about. None is the key of the constant term."""

INDEX_WIDTH = 64
_CASTS = ("arith.index_cast", "arith.extsi", "arith.trunci", "fir.convert")
_ARITHMETIC = tuple(f"arith.{name}" for name in "addi subi muli floordivsi minsi maxsi".split())
_FOLLOWED = (*_ARITHMETIC, "arith.select", "memref.dim")


def known_integer(term: int | Value) -> int | None:
    """The number that a constant, or a cast of one, stands for."""
    if isinstance(term, int):
        return term
    narrowest = width_of(term.type)
    seen: set[Value] = set()  # A chain can be a cycle in unreachable code.
    # Casts disagree on the sign of an `i1`.
    while is_signless(term.type) and width_of(term.type) > 1 and term not in seen:
        seen.add(term)
        narrowest = min(narrowest, width_of(term.type))
        if (cast := defining_op(term)) is None or cast.name not in _CASTS:
            number = arith.constant_value(term)
            return None if number is None else wrap(number, narrowest)
        term = cast.operands[0]
    return None


def magnitude(value: Value) -> int:
    """The largest absolute value that an integer can have."""
    if (number := known_integer(value)) is not None:
        return abs(number)
    narrowest, *_ = operands_first([value], lambda wide: filter(None, [widened_from(wide)]))
    return 1 << (width_of(narrowest.type) - 1)


def wrap(number: int, width: int = INDEX_WIDTH) -> int:
    """A number as a signed integer of this many bits holds it."""
    half = 1 << (width - 1)
    return (number + half) % (2 * half) - half


def proven_constant(value: Value) -> int | None:
    """The only number that a value can be, such as 4 for `(n + 4) - n`; else None."""
    return constant_of(linear_sum(value))


def linear_sum(value: Value, *, as_subscript: bool = False) -> Sum:
    """A value in terms of those that it is computed from.

    Fortran does not let a subscript overflow, so `as_subscript` also looks through widening casts.
    """

    def operands(result: Value) -> list[Value]:
        op = defining_op(result, *_FOLLOWED)
        if op is None and as_subscript and (narrow := widened_from(result)) is not None:
            return [narrow]
        return [] if op is None else list(op.operands)

    sums: dict[Value, Sum] = {}
    for current in operands_first([value], operands):
        inputs = [sums.get(operand, {operand: 1}) for operand in operands(current)]
        found = inputs[0] if len(inputs) == 1 else _evaluate(current, inputs)
        sums[current] = {current: 1} if found is None else _wrapped(found)
    return sums[value]


def widened_from(value: Value) -> Value | None:
    """The operand of the cast that made an integer, if the cast keeps every signed value."""
    if (cast := defining_op(value, *_CASTS)) is None:
        return None
    (source,) = cast.operands
    # Casts disagree on the sign of an `i1`.
    keeps_value = is_signless(source.type) and 1 < width_of(source.type) <= width_of(value.type)
    return source if keeps_value and is_signless(value.type) else None


def width_of(type: ir.Type) -> int:
    return type.width if isinstance(type, ir.IntegerType) else INDEX_WIDTH


def is_signless(type: ir.Type) -> bool:
    return isinstance(type, ir.IndexType) or (isinstance(type, ir.IntegerType) and type.is_signless)


def difference(left: Sum, right: Sum) -> Sum:
    return _wrapped({key: left.get(key, 0) - right.get(key, 0) for key in left | right})


def _evaluate(value: Value, inputs: list[Sum]) -> Sum | None:
    if (op := defining_op(value, *_FOLLOWED)) is None:
        number = arith.constant_value(value)
        return None if number is None else {None: number}
    left, right = inputs[-2:]
    a, b = constant_of(left), constant_of(right)
    match op.name:
        case "arith.addi" | "arith.subi":
            return difference(left, right if op.name == "arith.subi" else difference({}, right))
        case "arith.muli" if a is not None:
            return {key: a * factor for key, factor in right.items()}
        case "arith.muli" if b is not None:
            return {key: b * factor for key, factor in left.items()}
        case "arith.floordivsi" if a is not None and b:
            return {None: a // b}
        case "arith.minsi" | "arith.maxsi" if a is not None and b is not None:
            return {None: min(a, b) if op.name == "arith.minsi" else max(a, b)}
        case "arith.select" if (condition := constant_of(inputs[0])) is not None:
            return left if condition else right
        case "arith.select" if left == right:
            return left
        case "memref.dim" if isinstance(memref := op.operands[0].type, ir.MemRefType):
            extent = dict(enumerate(memref_shape(memref))).get(-1 if b is None else b)
            return None if extent is None else {None: extent}
    return None


def _wrapped(terms: Sum) -> Sum:
    """As 64-bit arithmetic leaves it, and without the terms that cancelled."""
    wrapped = {key: wrap(factor) for key, factor in terms.items()}
    return {key: factor for key, factor in wrapped.items() if factor}


def constant_of(terms: Sum) -> int | None:
    """The number that a sum is, if it has no unknown term."""
    return terms.get(None, 0) if len(terms) == (None in terms) else None
