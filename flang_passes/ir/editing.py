"""Edits that listeners are told of, and that raise `EditError` where MLIR would abort."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from mlir import ir

from flang_passes.ir import Value, bindings, listeners
from flang_passes.ir.context import Context, caches, context_of
from flang_passes.ir.errors import EditError as EditError
from flang_passes.ir.handles import AnyOp, erased_error, live
from flang_passes.ir.handles import is_erased as is_erased
from flang_passes.ir.traversal import (
    ancestor_in,
    ancestors,
    is_inside,
    next_op,
    ops_in,
    owner_of,
    users,
    users_by_use,
    walk,
)

_MANY_USES = 64


def _graveyard(context: Context) -> tuple[ir.Block, Value]:
    """The block that erased ops go to, and the value that they use in place of live ones."""
    known = caches(context)
    if (found := known.get("graveyard")) is None:
        block = bindings.op_at(context.graveyard).regions[0].blocks[0]
        found = known["graveyard"] = block, block.arguments[0]
    return found


def _bury(context: Context, ops: list[ir.Operation]) -> None:
    """Cut the ties of ops to the live IR."""
    block, value = _graveyard(context)
    for op in ops:
        operands, successors = op.operands, op.successors
        for index in range(len(operands)):
            operands[index] = value
        for index in range(len(successors)):
            successors[index] = block
    context.erased.update(map(bindings.address, ops))


def check_live(context: Any, *parts: AnyOp | ir.Block | ir.Region | Value) -> None:
    """Refuse IR that was erased, or that belongs to another context."""
    erased, address = context.erased, bindings.address
    for part in parts:
        if isinstance(part, ir.Value):
            if not erased and part.context is context:
                continue
            part = part.owner
        kind = type(part)
        op = owner_of(part) if kind is ir.Block or kind is ir.Region else part.operation  # type: ignore[arg-type, union-attr]
        if op.context is not context:
            raise EditError(f"'{op.name}' belongs to another module's context")
        if address(op) in erased:
            if address(op) == context_of(op).graveyard:
                raise EditError("this block was erased and cannot be used")
            raise erased_error(op)


def check_context(context: ir.Context, *things: ir.Type | ir.Attribute | ir.Location) -> None:
    for thing in things:
        if thing.context is not context:
            raise EditError(f"{thing} belongs to another module's context")


def _check_unused(values: Iterable[Value], doomed: set[ir.Operation]) -> None:
    for value in values:
        for use in value.uses:
            if (user := use.owner.operation) not in doomed:
                name = owner_of(value).name
                what = f"a block of '{name}'" if isinstance(value.owner, ir.Block) else f"'{name}'"
                raise EditError(f"cannot erase {what}: '{user.name}' still uses it")


def _erasable(roots: Iterable[ir.Operation], blocks: Sequence[ir.Block]) -> list[ir.Operation]:
    """These ops and all inside them, once it is sure that nothing else needs them."""
    ops = [inner for root in roots for inner in bindings.all_ops(root)]
    doomed = set(ops)
    for op in ops:
        _check_unused(op.results, doomed)
        for region in op.regions if len(op.regions) else ():
            for block in region:
                _check_unused(block.arguments, doomed)
    for block in blocks:
        _check_unused(block.arguments, doomed)
    return ops


def _parent(op: ir.Operation) -> ir.Operation:
    if not op.attached or (parent := op.parent) is None:
        raise EditError(f"'{op.name}' is not in a block")
    return parent


def check_placed(op: AnyOp) -> ir.Operation:
    """Refuse an op that nothing can be put next to."""
    op = live(op)
    _parent(op)
    return op


def _note_leaving(op: ir.Operation, parent: ir.Operation) -> None:
    is_symbol = "sym_name" in op.attributes
    for listener in listeners.to_tell(op):
        listener.before_leave(op, parent)
        if is_symbol:
            listener.on_symbol_lost()


def _note_erasing(roots: Sequence[ir.Operation], everything: list[ir.Operation]) -> None:
    for op in roots:
        _note_leaving(op, _parent(op))
    for listener in listeners.to_tell(roots[0]) if roots else ():
        listener.before_erase(everything)


def erase(*ops: AnyOp) -> None:
    """Erase ops, in any order. They may use each other, but no other op may use them."""
    if not ops:
        return
    roots = [check_placed(op) for op in ops]
    context = context_of(roots[0])
    check_live(context, *roots[1:])
    doomed = _erasable(roots, ())
    _note_erasing(roots, doomed)
    graveyard, _ = _graveyard(context)
    for op in roots:
        graveyard.append(op)
    _bury(context, doomed)


def erase_blocks(*blocks: ir.Block) -> None:
    """Erase blocks with their ops. No other block may branch to them or use their values."""
    if not blocks:
        return
    context = context_of(owner_of(blocks[0]))
    check_live(context, *blocks)
    doomed = set(blocks)
    if any(source not in doomed for block in blocks for source in block.predecessors):
        raise EditError("cannot erase a block that another block still branches to")
    roots = [op for block in blocks for op in ops_in(block)]
    ops = _erasable(roots, blocks)
    for block in blocks:
        listeners.note_modified(owner_of(block))
    _note_erasing(roots, ops)
    graveyard, _ = _graveyard(context)
    for block in blocks:
        block.append_to(graveyard.region)
    context.erased.add(context.graveyard)  # So that `check_live` looks at their arguments.
    _bury(context, ops)


def erase_arguments(block: ir.Block, arguments: Iterable[Value]) -> None:
    """Erase unused arguments of a block. They are freed, so their handles must be dropped."""
    owner = owner_of(block)
    check_live(owner.context, block)
    doomed = set(arguments)
    indices = [index for index, argument in enumerate(block.arguments) if argument in doomed]
    if len(indices) != len(doomed):
        raise EditError("cannot erase a value that is not an argument of this block")
    _check_unused(doomed, set())
    for index in reversed(indices):
        block.erase_argument(index)
        listeners.note_modified(owner)


def add_argument(
    block: ir.Block, type: ir.Type, location: ir.Location | None = None, index: int | None = None
) -> Value:
    """A new argument: the last one, with the op's location, unless these are given."""
    owner = owner_of(block)
    location = location or owner.location
    check_live(owner.context, block)
    check_context(owner.context, type, location)
    count = len(block.arguments)
    if index is not None and not 0 <= index <= count:
        raise EditError(f"a block with {count} arguments has no place {index}")
    argument = bindings.insert_argument(block, count if index is None else index, type, location)
    listeners.note_modified(owner)
    return argument


def add_block(
    region: ir.Region, types: Sequence[ir.Type] = (), locations: Sequence[ir.Location] = ()
) -> ir.Block:
    """A new last block. Its arguments have the op's location, unless others are given."""
    owner = owner_of(region)
    check_live(owner.context, owner)
    check_context(owner.context, *types, *locations)
    block = region.blocks.append(*types, arg_locs=list(locations) or [owner.location] * len(types))
    listeners.note_modified(owner)
    return block


def _prepare_move(op: ir.Operation, new_parent: ir.Operation) -> None:
    if (parent := _parent(op)) != new_parent:
        check_live(op.context, new_parent)
        if len(op.regions) and (op == new_parent or op in ancestors(new_parent)):
            raise EditError(f"cannot move '{op.name}' into itself")
    _note_leaving(op, parent)


def move_before(op: AnyOp, anchor: AnyOp) -> None:
    op, anchor = live(op), live(anchor)
    if op != anchor:
        _prepare_move(op, _parent(anchor))
        op.move_before(anchor)
        listeners.note_moved(op)


def move_after(op: AnyOp, anchor: AnyOp) -> None:
    anchor = check_placed(anchor)
    if (following := next_op(anchor)) is None:
        move_to_end(op, anchor.block)
    else:
        move_before(op, following)


def move_to_end(op: AnyOp, block: ir.Block) -> None:
    op = live(op)
    _prepare_move(op, owner_of(block))
    block.append(op)
    listeners.note_moved(op)


def move_to(op: AnyOp, point: ir.InsertionPoint) -> None:
    """Move an op to where a builder would insert one: `move_to(op, builder.point)`."""
    if (following := point.ref_operation) is None:
        move_to_end(op, point.block)
    else:
        move_before(op, following)


def set_operand(op: AnyOp, index: int, value: Value) -> None:
    op = live(op)
    check_live(op.context, value)
    old = op.operands[index]
    op.operands[index] = value
    listeners.note_use_dropped(op, old)
    listeners.note_modified(op)


def set_all_operands(op: AnyOp, values: Sequence[Value]) -> None:
    """Give an op any number of operands. Its `operandSegmentSizes` are left to the caller."""
    op = live(op)
    check_live(op.context, *values)
    dropped = list(op.operands)
    bindings.set_operands(op, values)
    for value in dropped:
        listeners.note_use_dropped(op, value)
    listeners.note_modified(op)


def set_successor(op: AnyOp, index: int, block: ir.Block) -> None:
    op = live(op)
    check_live(op.context, block)
    op.successors[index] = block
    listeners.note_modified(op)


def replace_uses(
    old: Value,
    new: Value,
    *,
    within: Iterable[AnyOp] | None = None,
    inside: AnyOp | ir.Region | None = None,
    but: Iterable[AnyOp] = (),
) -> None:
    """Make the users of `old` use `new`.

    That is all of them, or only those among the ops `within`, or only those at any depth `inside`
    an op or a region; and never those in `but`.
    """
    check_live(old.context, old, new)
    if old == new:
        return
    spared = [op.operation for op in but]
    if within is None and inside is None and not spared:
        ops = users_by_use(old)
        old.replace_all_uses_with(new)
    else:
        ops = _users_near(old, inside) if within is None else [live(op) for op in within]
        check_live(old.context, *ops)
        ops = [op for op in ops if op not in spared and (inside is None or _holds(inside, op))]
        for op in ops:
            op.replace_uses_of_with(old, new)
    for listener in listeners.to_tell(ops[0]) if ops else ():
        for op in ops:
            listener.on_modify(op)
        listener.on_use_dropped(old)


def _users_near(value: Value, outer: AnyOp | ir.Region | None) -> list[ir.Operation]:
    """At least those in `outer`. Thousands of other constructs may use the value too."""
    if outer is None or next(islice(value.uses, _MANY_USES, None), None) is None:
        return users(value)
    ops = walk(owner_of(outer) if isinstance(outer, ir.Region) else outer)
    return [op for op in reversed(ops) if value in op.operands]


def _holds(outer: AnyOp | ir.Region, op: ir.Operation) -> bool:
    if isinstance(outer, ir.Region):
        return ancestor_in(outer, op) is not None
    return is_inside(op, outer)


def replace(op: AnyOp, values: Iterable[Value] | Value) -> None:
    """Erase an op, and make the users of its results use these values."""
    op = check_placed(op)
    values = [values] if isinstance(values, ir.Value) else list(values)
    check_live(op.context, *values)
    if len(values) != len(op.results):
        raise EditError(f"'{op.name}' has {len(op.results)} results, not {len(values)}")
    for owner in map(owner_of, values):
        if op == owner or (len(op.regions) and op in ancestors(owner)):
            raise EditError(f"cannot replace '{op.name}' with a value that it defines")
    for listener in listeners.to_tell(op):
        listener.before_replace(op, values)
    for old, new in zip(op.results, values, strict=True):
        replace_uses(old, new)
    erase(op)


def set_attribute(op: AnyOp, name: str, attribute: ir.Attribute | None) -> None:
    """Set an attribute, or with None remove it if it is there."""
    op = live(op)
    if not name:
        raise EditError("an attribute needs a name")
    if attribute is not None:
        check_context(op.context, attribute)
        op.attributes[name] = attribute
    elif name in op.attributes:
        del op.attributes[name]
    else:
        return
    if name == "sym_name":
        for listener in listeners.to_tell(op):
            listener.on_symbol_lost()
        listeners.note_new_symbol(op)
    listeners.note_modified(op)


def set_type(value: Value, type: ir.Type) -> None:
    check_live(value.context, value)
    check_context(value.context, type)
    value.set_type(type)
    for op in (owner_of(value), *users(value)):
        listeners.note_modified(op)


def set_location(op: AnyOp, location: ir.Location) -> None:
    op = live(op)
    check_context(op.context, location)
    op.location = location
