"""Proving that an `index` value is a constant."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import arith
from flang_passes.dialects.sizes import memref_shape
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, operands_first

_Sum = dict[Value | None, int]
"""A factor for each value that nothing is known about. None is the key of the constant term."""

_ARITHMETIC = tuple(f"arith.{name}" for name in "addi subi muli floordivsi minsi maxsi".split())
_FOLLOWED = (*_ARITHMETIC, "arith.select", "memref.dim")


def proven_constant(value: Value) -> int | None:
    """The only number that a value can be, such as 4 for `(n + 4) - n`; else None."""

    def operands(result: Value) -> list[Value]:
        op = defining_op(result, *_FOLLOWED)
        return [] if op is None else list(op.operands)

    sums: dict[Value, _Sum] = {}
    for current in operands_first([value], operands):
        inputs = [sums.get(operand, {operand: 1}) for operand in operands(current)]
        found = _evaluate(current, inputs)
        sums[current] = {current: 1} if found is None else _wrapped(found)
    return _constant(sums[value])


def _evaluate(value: Value, inputs: list[_Sum]) -> _Sum | None:
    if (op := defining_op(value, *_FOLLOWED)) is None:
        number = arith.constant_value(value)
        return None if number is None else {None: number}
    left, right = inputs[-2:]
    a, b = _constant(left), _constant(right)
    match op.name:
        case "arith.addi" | "arith.subi":
            sign = 1 if op.name == "arith.addi" else -1
            return {key: left.get(key, 0) + sign * right.get(key, 0) for key in left | right}
        case "arith.muli" if a is not None:
            return {key: a * factor for key, factor in right.items()}
        case "arith.muli" if b is not None:
            return {key: b * factor for key, factor in left.items()}
        case "arith.floordivsi" if a is not None and b:
            return {None: a // b}
        case "arith.minsi" | "arith.maxsi" if a is not None and b is not None:
            return {None: min(a, b) if op.name == "arith.minsi" else max(a, b)}
        case "arith.select" if (condition := _constant(inputs[0])) is not None:
            return left if condition else right
        case "arith.select" if left == right:
            return left
        case "memref.dim" if isinstance(memref := op.operands[0].type, ir.MemRefType):
            extent = dict(enumerate(memref_shape(memref))).get(-1 if b is None else b)
            return None if extent is None else {None: extent}
    return None


def _wrapped(terms: _Sum) -> _Sum:
    """As 64-bit arithmetic leaves it, and without the terms that cancelled."""
    wrapped = {key: (factor + (1 << 63)) % (1 << 64) - (1 << 63) for key, factor in terms.items()}
    return {key: factor for key, factor in wrapped.items() if factor}


def _constant(terms: _Sum) -> int | None:
    return terms.get(None, 0) if len(terms) == (None in terms) else None
