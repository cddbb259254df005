"""Making a target's maps of a variable describe a copy of it."""

from __future__ import annotations

from mlir import ir

from flang_passes import llvm, omp
from flang_passes import Builder, InvalidOperation, IRMapping, Value
from flang_passes import clone, defining_op, effects, erase, has_uses, is_a, is_effect_free, next_op
from flang_passes import operands_first, owner_of, replace_uses, users


def ops_to_remap(target: omp.Target, entry: omp.MapInfo) -> list[ir.Operation]:
    """The maps of the entry's variable and the ops that give their addresses, operands first."""
    address = entry.var_ptr
    entries = filter(None, (defining_op(value, omp.MapInfo) for value in target.map_vars))
    roots = [other.result for other in (entry, *entries) if other.var_ptr == address]

    def needs(value: Value) -> list[Value]:
        if value == address or (op := defining_op(value)) is None:
            return []
        if (map := omp.MapInfo.of(op)) is None:
            return list(op.operands)
        return [map.var_ptr, *filter(None, [map.var_ptr_ptr]), *map.members]

    derived = {address: None}
    for value in operands_first(roots, needs):
        if any(operand in derived for operand in needs(value)):
            derived[value] = None
    ops = list(dict.fromkeys(map(owner_of, list(derived)[1:])))
    for op in ops:
        _check(op, derived)
    return ops


def _check(op: ir.Operation, derived: dict[Value, None]) -> None:
    if (map := omp.MapInfo.of(op)) is not None:
        if map.var_ptr_ptr is not None and map.var_ptr_ptr not in derived:
            message = "cannot remap private variable address not derived from its descriptor"
            raise InvalidOperation(op, message, prefix=False)
    elif not _can_be_repeated(op):
        message = "cannot safely remap address computation for a deferred target private variable"
        raise InvalidOperation(op, message, prefix=False)


def _can_be_repeated(op: ir.Operation) -> bool:
    if (load := llvm.Load.of(op)) is not None:
        return not load.volatile_ and load.ordering in (None, "not_atomic", 0)
    return not len(op.regions) and is_effect_free(op)


def copy_point(target: omp.Target, ops: list[ir.Operation]) -> ir.Operation:
    """The first of the maps, if only the target uses them and no write follows it.

    Otherwise the target itself.
    """
    maps, own = [op for op in ops if is_a(op, omp.MapInfo)], {*ops, target.operation}
    if any(op.block != target.block or not own.issuperset(users(op.result)) for op in maps):
        return target.operation
    first = next(
        op for op in maps if all(op == other or op.is_before_in_block(other) for other in maps)
    )
    op: ir.Operation | None = first
    while op is not None and op != target.operation:
        if not is_a(op, omp.MapInfo, omp.MapBounds) and _may_write(op):
            return target.operation
        op = next_op(op)
    return first


def _may_write(op: ir.Operation) -> bool:
    found = effects(op)
    return found is None or any(effect.kind != "read" for effect in found)


def remap(target: omp.Target, ops: list[ir.Operation], old: Value, new: Value) -> None:
    """The host and other constructs keep the ops that they use."""
    mapping: IRMapping = {old: new}
    for op in ops:
        copy = clone(op, Builder.before(target).point, mapping)
        if is_a(op, omp.MapInfo):
            replace_uses(op.result, copy.result, within=[target])
    for op in reversed(ops):
        if not any(map(has_uses, op.results)):
            erase(op)
