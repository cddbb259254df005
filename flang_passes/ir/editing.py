"""Edits that are recorded in `changes`, and that raise `EditError` where MLIR would abort."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mlir import ir

from flang_passes.ir import Value, changes
from flang_passes.ir.context import caches
from flang_passes.ir.traversal import (
    ancestor_in,
    ancestors,
    next_op,
    ops_in,
    owner_of,
    parent_of,
    users,
    walk,
)


class EditError(ValueError):
    """An edit that would break the IR. Nothing was changed."""


class _Graveyard:
    """Where erased IR goes. A handle to freed IR crashes the process, so none is freed."""

    def __init__(self, context: ir.Context) -> None:
        location = ir.Location.unknown(context)
        self.holder = ir.Operation.create("erased.holder", regions=1, loc=location, ip=False)
        self.block = self.holder.regions[0].blocks.append()
        self.value = self.block.add_argument(ir.NoneType.get(context), location)
        self.ops: set[ir.Operation] = set()
        self.blocks: set[ir.Block] = set()

    def bury(self, ops: list[ir.Operation]) -> None:
        """Cut the ties of ops to the live IR."""
        for op in ops:
            operands, successors = op.operands, op.successors
            for index in range(len(operands)):
                operands[index] = self.value
            for index in range(len(successors)):
                successors[index] = self.block
        self.ops.update(ops)
        changes.note_erased(ops)


def _graveyard(context: ir.Context) -> _Graveyard:
    known = caches(context)
    if "graveyard" not in known:
        known["graveyard"] = _Graveyard(context)
    graveyard: _Graveyard = known["graveyard"]
    return graveyard


def is_erased(op: ir.Operation) -> bool:
    graveyard = caches(op.context).get("graveyard")
    return graveyard is not None and op in graveyard.ops


def check_live(context: ir.Context, *parts: ir.Operation | ir.Block | ir.Region | Value) -> None:
    """Refuse IR that was erased, or that belongs to another context."""
    graveyard = caches(context).get("graveyard")
    for part in parts:
        if isinstance(part, ir.Value) and graveyard is None and part.context is context:
            continue
        op = part.operation if isinstance(part, (ir.Operation, ir.OpView)) else owner_of(part)
        if op.context is not context:
            raise EditError(f"'{op.name}' belongs to another module's context")
        if graveyard is None:
            continue
        if op == graveyard.holder or (isinstance(part, ir.Block) and part in graveyard.blocks):
            raise EditError("this block was erased and cannot be used")
        if op in graveyard.ops:
            raise EditError(f"'{op.name}' was erased and cannot be used")


def check_context(context: ir.Context, *things: ir.Type | ir.Attribute | ir.Location) -> None:
    for thing in things:
        if thing.context is not context:
            raise EditError(f"{thing} belongs to another module's context")


def _check_unused(values: Iterable[Value], doomed: set[ir.Operation]) -> None:
    for value in values:
        for use in value.uses:
            if (user := use.owner.operation) not in doomed:
                name = owner_of(value).name
                what = "a block of " * isinstance(value.owner, ir.Block) + f"'{name}'"
                raise EditError(f"cannot erase {what}: '{user.name}' still uses it")


def _erasable(roots: Iterable[ir.Operation], blocks: Sequence[ir.Block]) -> list[ir.Operation]:
    """These ops and all inside them, once it is sure that nothing else needs them."""
    ops = [inner for root in roots for inner in (walk(root) if len(root.regions) else [root])]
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
    if (parent := parent_of(op)) is None:
        raise EditError(f"'{op.name}' is not in a block")
    return parent


def check_placed(op: ir.Operation) -> None:
    """Refuse an op that nothing can be put next to."""
    check_live(op.context, op)
    _parent(op)


def _note_leaving(op: ir.Operation) -> None:
    parent = _parent(op)
    changes.note_left(parent)
    if next_op(op) is None:
        changes.note_rewritten(parent)
    if "sym_name" in op.attributes:
        changes.note_symbol_lost(op)


def erase(*ops: ir.Operation) -> None:
    """Erase ops, in any order. They may use each other, but no other op may use them."""
    if not ops:
        return
    check_live(ops[0].context, *ops)
    for op in ops:
        _parent(op)
    doomed = _erasable(ops, ())
    graveyard = _graveyard(ops[0].context)
    for op in ops:
        _note_leaving(op)
    for op in ops:
        graveyard.block.append(op)
    graveyard.bury(doomed)


def erase_blocks(*blocks: ir.Block) -> None:
    """Erase blocks with their ops. No other block may branch to them or use their values."""
    if not blocks:
        return
    context = owner_of(blocks[0]).context
    check_live(context, *blocks)
    doomed = set(blocks)
    if any(source not in doomed for block in blocks for source in block.predecessors):
        raise EditError("cannot erase a block that another block still branches to")
    roots = [op for block in blocks for op in ops_in(block)]
    ops = _erasable(roots, blocks)
    graveyard = _graveyard(context)
    for op in roots:
        _note_leaving(op)
    for block in blocks:
        changes.note_rewritten(owner_of(block))
    for block in blocks:
        block.append_to(graveyard.holder.regions[0])
    graveyard.blocks.update(blocks)
    graveyard.bury(ops)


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
        changes.note_rewritten(owner)


def add_argument(block: ir.Block, type: ir.Type, location: ir.Location) -> Value:
    owner = owner_of(block)
    check_live(owner.context, block)
    check_context(owner.context, type, location)
    changes.note_rewritten(owner)
    return block.add_argument(type, location)


def add_block(
    region: ir.Region, types: Sequence[ir.Type] = (), locations: Sequence[ir.Location] = ()
) -> ir.Block:
    """A new last block. Its arguments have the op's location, unless others are given."""
    owner = owner_of(region)
    check_live(owner.context, owner)
    check_context(owner.context, *types, *locations)
    block = region.blocks.append(*types, arg_locs=list(locations) or [owner.location] * len(types))
    changes.note_rewritten(owner)
    return block


def _check_move(op: ir.Operation, new_parent: ir.Operation) -> None:
    check_live(op.context, op, new_parent)
    if len(op.regions) and (op == new_parent or op in ancestors(new_parent)):
        raise EditError(f"cannot move '{op.name}' into itself")


def _prepare_move(op: ir.Operation, new_parent: ir.Operation) -> None:
    _parent(op)
    _check_move(op, new_parent)
    _note_leaving(op)
    changes.note_moved(op)


def move_before(op: ir.Operation, anchor: ir.Operation) -> None:
    check_live(op.context, anchor)
    if op != anchor:
        _prepare_move(op, _parent(anchor))
        op.move_before(anchor)


def move_after(op: ir.Operation, anchor: ir.Operation) -> None:
    check_placed(anchor)
    if (following := next_op(anchor)) is None:
        move_to_end(op, anchor.block)
    else:
        move_before(op, following)


def move_to_end(op: ir.Operation, block: ir.Block) -> None:
    check_live(op.context, block)
    _prepare_move(op, owner_of(block))
    block.append(op)


def move_blocks(source: ir.Region, destination: ir.Region) -> None:
    """Take the body of one region, and put it after the blocks that another has."""
    old, new = owner_of(source), owner_of(destination)
    check_live(old.context, old, new)
    if source == destination:
        return
    if ancestor_in(source, new) is not None:
        raise EditError(f"cannot move a region of '{old.name}' into itself")
    for block in list(source):
        block.append_to(destination)
        for op in ops_in(block):
            changes.note_moved(op)
    changes.note_rewritten(old)
    changes.note_rewritten(new)


def set_operand(op: ir.Operation, index: int, value: Value) -> None:
    check_live(op.context, op, value)
    op.operands[index] = value
    changes.note_rewritten(op)


def replace_uses(old: Value, new: Value, *, within: Iterable[ir.Operation] | None = None) -> None:
    """Make every user of `old` use `new`, or only the given ops (not those inside them)."""
    ops = users(old) if within is None else list(within)
    check_live(old.context, old, new, *(() if within is None else ops))
    if old == new:
        return
    if within is None:
        old.replace_all_uses_with(new)
    for op in ops:
        if within is not None:
            op.replace_uses_of_with(old, new)
        changes.note_rewritten(op)


def replace(op: ir.Operation, values: Iterable[Value]) -> None:
    """Erase an op, and make the users of its results use these values."""
    values = list(values)
    check_live(op.context, op, *values)
    if len(values) != len(op.results):
        raise EditError(f"'{op.name}' has {len(op.results)} results, not {len(values)}")
    if any(op == (owner := owner_of(value)) or op in ancestors(owner) for value in values):
        raise EditError(f"cannot replace '{op.name}' with a value that it defines")
    for old, new in zip(op.results, values, strict=True):
        replace_uses(old, new)
    erase(op)


def set_attribute(op: ir.Operation, name: str, attribute: ir.Attribute | None) -> None:
    """Set an attribute, or with None remove it if it is there."""
    check_live(op.context, op)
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
        changes.note_symbol_lost(op)
    changes.note_rewritten(op)


def set_type(value: Value, type: ir.Type) -> None:
    check_live(value.context, value)
    check_context(value.context, type)
    value.set_type(type)
    for op in (owner_of(value), *users(value)):
        changes.note_rewritten(op)
