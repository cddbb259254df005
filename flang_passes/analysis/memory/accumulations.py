"""Scalars that some code only accumulates into, which makes them reductions."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.analysis.effects import effects
from flang_passes.analysis.memory.access import Access
from flang_passes.dialects import acc, arith, fir, hlfir, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, is_a, ops_in, users_by_use

_ON_NUMBERS = {
    **dict.fromkeys("arith.addi arith.addf fir.addc complex.add".split(), "add"),
    **dict.fromkeys("arith.muli arith.mulf fir.mulc complex.mul".split(), "mul"),
    **dict.fromkeys("arith.maxsi arith.maxnumf arith.maximumf".split(), "max"),
    **dict.fromkeys("arith.minsi arith.minnumf arith.minimumf".split(), "min"),
    "arith.andi": "iand",
    "arith.ori": "ior",
    "arith.xori": "xor",
}
_SUBTRACTIONS = ("arith.subi", "arith.subf", "fir.subc", "complex.sub")
_ON_LOGICALS = {"arith.andi": "land", "arith.ori": "lor", "eq": "eqv", "ne": "neqv"}
_ORDERS = {"gt": "max", "ge": "max", "lt": "min", "le": "min"}
_OPPOSITE = {"max": "min", "min": "max"}


def reduction_operator(accesses: Sequence[Access]) -> str | None:
    """OpenACC's name of the operator, given all accesses to a scalar in the order of the text."""
    operators: set[str | None] = set()
    remaining = iter(accesses)
    for access in remaining:
        if (clause := acc.Reduction.of(access.op)) is not None and clause.recipe:
            recipe = symbols(clause).lookup(clause, clause.recipe, acc.ReductionRecipe)
            operators.add(recipe.reduction_operator if recipe else None)
            continue
        load, write = fir.Load.of(access.op), next(remaining, None)
        if load is None or write is None or not is_a(write.op, fir.Store, hlfir.Assign):
            return None
        if not write.overwrites:
            return None
        is_plain = load.block == write.op.block
        operators |= (_updates if is_plain else _guarded_update)(load.result, write.op)
    return operators.pop() if len(operators) == 1 else None


def _updates(old: Value, store: ir.Operation) -> set[str | None]:
    """The operators on the way from the old value to the store, where nothing else may see it."""
    value, operators = old, set[str | None]()
    while (uses := users_by_use(value)) != [store]:
        if len(uses) == 2:
            selects = list(filter(None, map(arith.Select.of, uses)))
            if len(selects) != 1:
                return {None}
            operators.add(_selection(selects[0], value))
            value = selects[0].result
        elif len(uses) == 1 and len(uses[0].results) == 1 and uses[0].block == store.block:
            if not _loses_nothing(uses[0], old):
                operators.add(_operator(uses[0], value, old))
            value = uses[0].result
        else:
            return {None}
        if None in operators:
            return {None}
    return operators or {None}


def _loses_nothing(op: ir.Operation, old: Value) -> bool:
    """Whether it is a pair of parentheses, or a conversion to a kind that is no narrower."""
    if op.name != "fir.convert":
        return op.name in ("hlfir.no_reassoc", "fir.no_reassoc")
    own, new = type_of(old), type_of(op.result)
    if own.name == "!fir.logical":
        return new.name == own.name or new == types.I1
    if isinstance(own, types.Integer | types.Float) and isinstance(new, type(own)):
        return new.width >= own.width
    return False


def _operator(op: ir.Operation, value: Value, old: Value) -> str | None:
    if type_of(old).name == "!fir.logical":
        comparison = arith.Cmpi.of(op)
        return _ON_LOGICALS.get(op.name if comparison is None else comparison.predicate)
    if op.name in _SUBTRACTIONS:
        return "add" if op.operands[0] == value else None
    return _ON_NUMBERS.get(op.name)


def _compared(condition: Value, value: Value) -> tuple[str, Value] | None:
    """If a condition holds when a value is the `max` or the `min` of two: which, and the other."""
    test = defining_op(condition, arith.Cmpi) or defining_op(condition, arith.Cmpf)
    if test is None or len(users_by_use(condition)) != 1 or test.predicate[0] not in "so":
        return None
    if (order := _ORDERS.get(test.predicate[1:])) is None or value not in (test.lhs, test.rhs):
        return None
    return (order, test.rhs) if test.lhs == value else (_OPPOSITE[order], test.lhs)


def _selection(select: arith.Select, value: Value) -> str | None:
    if (found := _compared(select.condition, value)) is None:
        return None
    order, other = found
    choices = select.true_value, select.false_value
    return {(value, other): order, (other, value): _OPPOSITE[order]}.get(choices)


def _guarded_update(old: Value, store: ir.Operation) -> set[str | None]:
    """As in `if (x > top) top = x`."""
    branch = fir.If.of(store.parent)
    if branch is None or any(len(ops_in(block)) > 1 for block in branch.else_region):
        return {None}
    found = _compared(branch.condition, old)
    if found is None or len(users_by_use(old)) != 1 or store.block != branch.entry_block:
        return {None}
    order, other = found
    is_alone = all(op == store or _only_reads(op) for op in ops_in(store.block))
    return {_OPPOSITE[order] if is_alone and _are_alike(other, store.operands[0]) else None}


def _only_reads(op: ir.Operation) -> bool:
    found = effects(op)
    return found is not None and all(effect.kind == "read" for effect in found)


def _are_alike(first: Value, second: Value) -> bool:
    """Whether two values are computed in the same way, for code that writes nothing in between."""
    if first == second:
        return True
    one, other = defining_op(first), defining_op(second)
    if one is None or other is None or len(one.regions) or not _only_reads(one):
        return False
    return (
        (one.name, first.type, len(one.operands)) == (other.name, second.type, len(other.operands))
        and ir.OpResult(first).result_number == ir.OpResult(second).result_number
        and dict(one.attributes.items()) == dict(other.attributes.items())
        and all(map(_are_alike, one.operands, other.operands))
    )
