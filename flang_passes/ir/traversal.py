"""Finding ops. Lists are made at once, so the IR may be edited while one is gone through."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator

from mlir import ir

from flang_passes.ir import Value

_ADVANCE, _SKIP = ir.WalkResult.ADVANCE, ir.WalkResult.SKIP
_PRE_ORDER, _POST_ORDER = ir.WalkOrder.PRE_ORDER, ir.WalkOrder.POST_ORDER


def walk(root: ir.Operation, *, post_order: bool = False) -> list[ir.Operation]:
    """An op and every op inside it, in the order of the text, or else inner ops first."""
    found: list[ir.Operation] = []

    def visit(op: ir.Operation) -> ir.WalkResult:
        found.append(op)
        return _ADVANCE

    root.walk(visit, _POST_ORDER if post_order else _PRE_ORDER)
    return found


def find(
    root: ir.Operation, *names: str, skip: Container[str] = (), post_order: bool = False
) -> list[ir.Operation]:
    """The ops of `walk` with one of these names. In pre-order, those in `skip` are not entered."""
    wanted = frozenset(names)
    found: list[ir.Operation] = []

    def visit(op: ir.Operation) -> ir.WalkResult:
        name = op.name
        if name in wanted:
            found.append(op)
        return _SKIP if name in skip and op != root else _ADVANCE

    root.walk(visit, _POST_ORDER if post_order else _PRE_ORDER)
    return found


def find_with_attribute(root: ir.Operation, name: str) -> list[ir.Operation]:
    """The ops that have an attribute, inner ops first."""
    found: list[ir.Operation] = []

    def visit(op: ir.Operation) -> ir.WalkResult:
        if name in op.attributes:
            found.append(op)
        return _ADVANCE

    root.walk(visit, _POST_ORDER)
    return found


def ops_in(block: ir.Block) -> list[ir.Operation]:
    """The ops directly in a block."""
    # Iterating makes an OpView of each op, and so imports the Python module of its dialect.
    found = []
    op = first_op(block)
    while op is not None:
        found.append(op)
        op = next_op(op)
    return found


def entry_block(region: ir.Region) -> ir.Block | None:
    return next(iter(region), None)


def first_op(block: ir.Block) -> ir.Operation | None:
    return ir.InsertionPoint.at_block_begin(block).ref_operation


def last_op(block: ir.Block) -> ir.Operation | None:
    """The terminator of a finished block. The bindings go through the block to find it."""
    ops = block.operations
    count = len(ops)
    return ops[count - 1].operation if count else None


def next_op(op: ir.Operation) -> ir.Operation | None:
    return ir.InsertionPoint.after(op).ref_operation


def users_by_use(value: Value) -> list[ir.Operation]:
    """The op of each use of a value, in MLIR's order: the newest use first."""
    return [use.owner.operation for use in value.uses]


def users(value: Value) -> list[ir.Operation]:
    """The ops that use a value, each once."""
    return list(dict.fromkeys(users_by_use(value)))


def has_uses(value: Value) -> bool:
    return next(value.uses, None) is not None


def defining_op(value: Value, *names: str) -> ir.Operation | None:
    """The op whose result this is. None for a block argument, or if it has none of the names."""
    owner = value.owner
    if isinstance(owner, ir.Block):
        return None
    op = owner.operation
    return op if not names or op.name in names else None


def defining_block(value: Value) -> ir.Block:
    owner = value.owner
    return owner if isinstance(owner, ir.Block) else owner.operation.block


def owner_of(part: ir.Block | ir.Region | Value) -> ir.Operation:
    """The op that a block, a region, a result or a block argument belongs to."""
    owner = part if isinstance(part, ir.Block) else part.owner
    if not isinstance(owner, ir.Block):
        return owner.operation
    # A block's own answer is whichever op its handle came from, even after it has moved.
    first = first_op(owner)
    return (first and first.parent) or owner.owner.operation


def parent_of(op: ir.Operation) -> ir.Operation | None:
    # The bindings raise when asked for the parent of an op that Python owns.
    return op.parent if op.attached else None


def ancestors(op: ir.Operation) -> Iterator[ir.Operation]:
    """The ops around an op, from the inside out."""
    parent = parent_of(op)
    while parent is not None:
        yield parent
        parent = parent.parent


def enclosing(op: ir.Operation, *names: str) -> ir.Operation | None:
    """The nearest op with one of these names around an op."""
    return next((parent for parent in ancestors(op) if parent.name in names), None)


def is_inside(op: ir.Operation, outer: ir.Operation) -> bool:
    return outer in ancestors(op)


def ancestor_in(region: ir.Region, op: ir.Operation) -> ir.Operation | None:
    """The op directly in a region that is, or holds, this op."""
    while (parent := parent_of(op)) is not None:
        if op.block.region == region:
            return op
        op = parent
    return None


def values_from_above(region: ir.Region) -> list[Value]:
    """The values that a region uses and does not define, in MLIR's order: inner ops first."""
    ops = [inner for block in region for op in ops_in(block) for inner in walk(op, post_order=True)]
    blocks = {*region, *(op.block for op in ops)}
    used = dict.fromkeys(value for op in ops for value in op.operands)
    return [value for value in used if defining_block(value) not in blocks]


def operands_first(
    values: Iterable[Value], needs: Callable[[Value], Iterable[Value]]
) -> list[Value]:
    """These values and all that they need, each once, depth first and after what it needs."""
    ordered: list[Value] = []
    seen: set[Value] = set()
    path: list[Value] = []
    pending = [iter(values)]
    while pending:
        if (value := next(pending[-1], None)) is None:
            pending.pop()
            if path:
                ordered.append(path.pop())
        elif value not in seen:
            seen.add(value)
            path.append(value)
            pending.append(iter(needs(value)))
    return ordered
