"""Finding ops. Lists are made at once, so the IR may be edited while one is gone through.

Where ops are asked for by class, as in `find(function, fir.Alloca)`, they come as that class.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Iterator
from typing import Any, TypeVar, overload

from mlir import ir

from flang_passes.ir import Value, bindings
from flang_passes.ir.bindings import ADVANCE, SKIP, Visitor, run_visitor
from flang_passes.ir.handles import AnyOp, AnyView, Kind, View, classes_of, live
from flang_passes.ir.index import NameIndex, Part

Node = TypeVar("Node")


def walk(root: AnyOp, *, post_order: bool = False) -> list[ir.Operation]:
    """An op and every op inside it, in the order of the text, or else inner ops first."""
    return bindings.all_ops(live(root), post_order=post_order)


@overload
def find(
    root: AnyOp, *kinds: str, skip: Container[Kind] = (), post_order: bool = False
) -> list[ir.Operation]: ...
@overload
def find(
    root: AnyOp, *kinds: type[AnyView], skip: Container[Kind] = (), post_order: bool = False
) -> list[AnyView]: ...
def find(
    root: AnyOp, *kinds: Kind, skip: Container[Kind] = (), post_order: bool = False
) -> list[Any]:
    """The ops of `walk` that are of these kinds. In pre-order, those in `skip` are not entered."""
    root, classes = live(root), classes_of(kinds)
    skip = classes_of(tuple(skip)) if isinstance(skip, list | tuple | set) else skip
    index: NameIndex | None = getattr(root.context, "index", None)
    if index is None or (root == index.root and root.name in classes):
        found = _search(root, classes, skip, post_order)
    elif root == index.root:
        parts = (part for part in index.parts() if part.may_have(classes))
        found = [op for part in parts for op in _search_part(part, classes, skip, post_order)]
    elif (part := index.part_of(root)) is not None and not part.may_have(classes):
        found = []
    elif part is not None and part.op == root and root.name not in skip:
        found = _search_part(part, classes, skip, post_order)
    else:
        found = _search(root, classes, skip, post_order)
    return [op if (view := classes[op.name]) is None else view(op) for op in found]


def _search_part(
    part: Part, wanted: Collection[str], skip: Container[Kind], post_order: bool
) -> list[ir.Operation]:
    if (name := part.op.name) in skip:
        return [part.op] if name in wanted else []
    skips_some = skip != {} and any(name in skip for name in part.names())
    found = None if skips_some else part.ops_named(wanted)
    if found is None:
        return _search(part.op, wanted, skip, post_order)
    return _inner_first(found) if post_order else found


def _inner_first(ops: list[ir.Operation]) -> list[ir.Operation]:
    """From the order of the text to post-order."""
    ordered: list[ir.Operation] = []
    around: list[ir.Operation] = []
    for op in ops:
        while around and not is_inside(op, around[-1]):
            ordered.append(around.pop())
        (around if len(op.regions) else ordered).append(op)
    return ordered + around[::-1]


def _search(
    root: ir.Operation, wanted: Collection[str], skip: Container[Kind], post_order: bool
) -> list[ir.Operation]:
    found: list[ir.Operation] = []

    def visitor() -> Visitor:
        result = ADVANCE
        while True:
            op = yield result
            name = op.name
            if name in wanted:
                found.append(op)
            result = SKIP if name in skip and op != root else ADVANCE

    run_visitor(root, visitor(), post_order=post_order)
    return found


def find_with_attribute(root: AnyOp, name: str) -> list[ir.Operation]:
    """The ops that have an attribute, inner ops first."""
    found: list[ir.Operation] = []

    def visitor() -> Visitor:
        while True:
            op = yield ADVANCE
            if name in op.attributes:
                found.append(op)

    run_visitor(live(root), visitor(), post_order=True)
    return found


def _as_kind(op: ir.Operation, kinds: tuple[Kind, ...]) -> ir.Operation | View | None:
    name = op.name
    for kind in kinds:
        if isinstance(kind, str):
            if kind == name:
                return op
        elif (view := kind.classes.get(name)) is not None:
            return view(op)
    return None


def _of_kinds(ops: list[ir.Operation], kinds: tuple[Kind, ...]) -> list[Any]:
    if not kinds:
        return ops
    return [found for op in ops if (found := _as_kind(op, kinds)) is not None]


def is_a(op: AnyOp | None, *kinds: Kind) -> bool:
    """Whether there is an op, and it is of one of these kinds."""
    if op is None:
        return False
    name = op.operation.name
    for kind in kinds:  # noqa: SIM110  # Three times as fast as `any`.
        if kind == name if isinstance(kind, str) else name in kind.classes:
            return True
    return False


@overload
def ops_in(block: ir.Block, *kinds: str) -> list[ir.Operation]: ...
@overload
def ops_in(block: ir.Block, *kinds: type[AnyView]) -> list[AnyView]: ...
def ops_in(block: ir.Block, *kinds: Kind) -> list[Any]:
    """The ops directly in a block: all, or those of these kinds."""
    if found := bindings.ops_of_block(block):
        live(found[0])
    return _of_kinds(found, kinds)


def entry_block(region: ir.Region) -> ir.Block | None:
    return next(iter(region), None)


def first_op(block: ir.Block) -> ir.Operation | None:
    return ir.InsertionPoint.at_block_begin(block).ref_operation


def last_op(block: ir.Block) -> ir.Operation | None:
    """The terminator of a finished block. The bindings go through the block to find it."""
    ops = block.operations
    count = len(ops)
    return ops[count - 1].operation if count else None


def next_op(op: AnyOp) -> ir.Operation | None:
    return ir.InsertionPoint.after(op.operation).ref_operation


def users_by_use(value: Value) -> list[ir.Operation]:
    """The op of each use of a value, in MLIR's order: the newest use first."""
    return [use.owner.operation for use in value.uses]


@overload
def users(value: Value, *kinds: str) -> list[ir.Operation]: ...
@overload
def users(value: Value, *kinds: type[AnyView]) -> list[AnyView]: ...
def users(value: Value, *kinds: Kind) -> list[Any]:
    """The ops that use a value, each once: all, or those of these kinds."""
    if not (found := users_by_use(value)):
        live(owner_of(value))
    return _of_kinds(list(dict.fromkeys(found)) if len(found) > 1 else found, kinds)


def has_uses(value: Value) -> bool:
    return next(value.uses, None) is not None


@overload
def defining_op(value: Value, *kinds: str) -> ir.Operation | None: ...
@overload
def defining_op(value: Value, *kinds: type[AnyView]) -> AnyView | None: ...
def defining_op(value: Value, *kinds: Kind) -> Any:
    """The op whose result this is. None for a block argument, or if it is of another kind."""
    owner = value.owner
    if isinstance(owner, ir.Block):
        return None
    op = live(owner)
    return _as_kind(op, kinds) if kinds else op


def defining_block(value: Value) -> ir.Block:
    owner = value.owner
    return owner if isinstance(owner, ir.Block) else owner.operation.block


def owner_of(part: ir.Block | ir.Region | Value) -> ir.Operation:
    """The op that a block, a region, a result or a block argument belongs to."""
    owner = part if isinstance(part, ir.Block) else part.owner
    if isinstance(part, ir.Region):
        owner = entry_block(part) or owner
    if not isinstance(owner, ir.Block):
        return owner.operation
    # A block's own answer is whichever op its handle came from, even after it has moved.
    first = first_op(owner)
    return (first and first.parent) or bindings.owner_of_block(owner)


def parent_of(op: AnyOp) -> ir.Operation | None:
    # The bindings raise when asked for the parent of an op that Python owns.
    op = op.operation
    return op.parent if op.attached else None


def ancestors(op: AnyOp) -> Iterator[ir.Operation]:
    """The ops around an op, from the inside out."""
    parent = parent_of(op)
    while parent is not None:
        yield parent
        parent = parent.parent


@overload
def enclosing(op: AnyOp, *kinds: str) -> ir.Operation | None: ...
@overload
def enclosing(op: AnyOp, *kinds: type[AnyView]) -> AnyView | None: ...
def enclosing(op: AnyOp, *kinds: Kind) -> Any:
    """The nearest op of one of these kinds around an op."""
    for parent in ancestors(live(op)):
        if (found := _as_kind(parent, kinds)) is not None:
            return found
    return None


def is_inside(op: AnyOp, outer: AnyOp) -> bool:
    return outer.operation in ancestors(op)


def is_defined_inside(value: Value, outer: AnyOp) -> bool:
    """Whether a value is a block argument or a result in the regions of an op."""
    return (owner := owner_of(defining_block(value))) == outer or is_inside(owner, outer)


def ancestor_in(region: ir.Region, op: AnyOp) -> ir.Operation | None:
    """The op directly in a region that is, or holds, this op."""
    op = op.operation
    while op.attached and (parent := op.parent) is not None:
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


def operands_first(values: Iterable[Node], needs: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """These values or ops and all that they need, each once, depth first, after what it needs."""
    ordered: list[Node] = []
    seen: set[Node] = set()
    path: list[Node] = []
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
