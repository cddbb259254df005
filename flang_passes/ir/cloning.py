"""Copies of ops and regions, with some values replaced by others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import overload

from mlir import ir

from flang_passes.ir import Value, listeners
from flang_passes.ir.editing import EditError, add_block, check_live
from flang_passes.ir.handles import AnyOp, AnyView, View, live
from flang_passes.ir.traversal import ops_in, owner_of, walk

IRMapping = dict[Value, Value]
"""What a copy uses in place of each value. Copying adds the results that it copied."""


def _copy(op: ir.Operation, point: ir.InsertionPoint, mapping: IRMapping) -> ir.Operation:
    copy = op.clone(ip=False).operation
    insert(copy, point)
    mapping.update(zip(op.results, copy.results, strict=True))
    return copy


def _remap(copies: list[ir.Operation], mapping: IRMapping) -> None:
    for op in (inner for copy in copies for inner in (walk(copy) if len(copy.regions) else [copy])):
        operands = op.operands
        for index, value in enumerate(operands):
            if (new := mapping.get(value)) is not None:
                check_live(op.context, new)
                operands[index] = new
        listeners.note_inserted(op)
        if "sym_name" in op.attributes:
            listeners.note_new_symbol(op)


@overload
def clone(op: AnyView, point: ir.InsertionPoint, mapping: IRMapping | None = None) -> AnyView: ...
@overload
def clone(
    op: ir.Operation, point: ir.InsertionPoint, mapping: IRMapping | None = None
) -> ir.Operation: ...
def clone(op: AnyOp, point: ir.InsertionPoint, mapping: IRMapping | None = None) -> AnyOp:
    """Insert a copy of an op and of all inside it."""
    original = live(op)
    check_live(original.context, point.ref_operation or point.block)
    mapping = {} if mapping is None else mapping
    copy = _copy(original, point, mapping)
    _remap([copy], mapping)
    return type(op)(copy) if isinstance(op, View) else copy


def clone_without_regions(
    op: AnyOp, point: ir.InsertionPoint, mapping: IRMapping | None = None
) -> ir.Operation:
    """Insert a copy of an op whose regions have no blocks."""
    op = live(op)
    check_live(op.context, point.ref_operation or point.block)
    if not len(op.regions):
        return clone(op, point, mapping)
    mapping = {} if mapping is None else mapping
    copy = ir.Operation.create(
        op.name,
        op.results.types,
        list(op.operands),
        dict(op.attributes.items()),
        list(op.successors),
        len(op.regions),
        op.location,
        ip=False,
    ).operation
    insert(copy, point)
    mapping.update(zip(op.results, copy.results, strict=True))
    _remap([copy], mapping)
    return copy


def insert(op: ir.Operation, point: ir.InsertionPoint) -> None:
    """Place an op that was just made. The caller checks the point and tells the listeners."""
    if (following := point.ref_operation) is None:
        # `InsertionPoint.insert` refuses to go after a terminator that is about to be replaced.
        point.block.append(op)
    else:
        # Made anew, since the op may have moved to another block.
        ir.InsertionPoint(following).insert(op)


def clone_region(
    source: ir.Region, destination: ir.Region, mapping: IRMapping | None = None
) -> list[ir.Block]:
    """Copy blocks to the end of a region. A block argument that is mapped already is left out."""
    check_live(owner_of(source).context, source, destination)
    mapping = {} if mapping is None else mapping
    blocks: dict[ir.Block, ir.Block] = {}
    for block in list(source):
        kept = [argument for argument in block.arguments if argument not in mapping]
        blocks[block] = add_block(destination, [a.type for a in kept], [a.location for a in kept])
        mapping.update(zip(kept, blocks[block].arguments, strict=True))
    copies = [
        _copy(op, ir.InsertionPoint(new), mapping)
        for old, new in blocks.items()
        for op in ops_in(old)
    ]
    # Only now, because a block may use a value of one that comes later in the text.
    _remap(copies, mapping)
    for copy in copies:
        for index, successor in enumerate(copy.successors):
            copy.successors[index] = blocks[successor]
    return list(blocks.values())


def inline_region(
    region: ir.Region,
    point: ir.InsertionPoint,
    arguments: Sequence[Value],
    mapping: IRMapping | None = None,
) -> list[Value]:
    """Insert a copy of a region's only block but for its terminator, and give what that yields."""
    owner = owner_of(region)
    check_live(owner.context, owner, point.block, *arguments)
    blocks = list(region)
    if len(blocks) != 1 or not (ops := ops_in(blocks[0])):
        raise EditError(f"cannot inline a region of '{owner.name}' that is not one finished block")
    parameters = blocks[0].arguments
    if len(parameters) != len(arguments):
        raise EditError(f"the region has {len(parameters)} arguments, not {len(arguments)}")
    mapping = {} if mapping is None else mapping
    mapping.update(zip(parameters, arguments, strict=True))
    _remap([_copy(op, point, mapping) for op in ops[:-1]], mapping)
    return [mapping.get(value, value) for value in ops[-1].operands]
