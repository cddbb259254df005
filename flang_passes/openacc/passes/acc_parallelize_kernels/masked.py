"""WHERE and FORALL as one loop, each iteration of which runs all their statements.

If that loop is independent, it does what the construct does one statement after the other.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from mlir import ir

from flang_passes import acc, arith, fir, hlfir, types
from flang_passes import Builder, Declined, IRMapping, Value
from flang_passes import clone, defining_op, effects, find, is_a, is_defined_inside, is_terminator
from flang_passes import operands_first, ops_in, set_location, type_of, values_from_above
from flang_passes.openacc.passes.acc_parallelize_kernels import elements
from flang_passes.openacc.passes.acc_parallelize_kernels.loops import open_nest


def as_loop(construct: ir.Operation) -> tuple[acc.Loop, list[ir.Operation]]:
    """Build the loop in front of the construct. Also gives the elementals that it copied."""
    where = hlfir.Where.of(construct)
    if where is not None:  # Flang gives a WHERE construct the place of the statement before it.
        places = (op.location for op in find(where, hlfir.RegionAssign))
        set_location(where, next(places, where.location))
    copier, builder = _Copier(), Builder.before(construct)
    if where is not None:
        with copier.evaluated(builder, where.mask_region) as mask:
            loop, inside, copier.subscripts = elements.loop_over(
                builder, elements.extents_of(builder, mask)
            )
            copier.under_mask(inside, mask, where.body)
    else:
        loop = copier.forall(builder, hlfir.Forall(construct))
    elements.inline_elementals(loop)
    elements.erase_unused([each.operation for each in find(loop, hlfir.Elemental)])
    return loop, copier.elementals


class _Copier:
    """Copies the statements of a construct into the loop."""

    def __init__(self) -> None:
        self._mapping: IRMapping = {}
        self.subscripts: list[Value] = []
        """Of the element that an iteration of a WHERE is for."""
        self.elementals: list[ir.Operation] = []

    @contextmanager
    def evaluated(self, builder: Builder, region: ir.Region) -> Iterator[Value]:
        """The value that a region yields, until its clean-up."""
        *ops, last = ops_in(region.blocks[0])
        if (end := hlfir.Yield.of(last)) is None:
            raise Declined("it has a vector subscript")
        if self.subscripts and not all(map(_is_cheap, ops)):
            raise Declined("a statement in it has a function of whole arrays")
        copies = [clone(op, builder.point, self._mapping) for op in ops]
        self.elementals += (op for op in copies if is_a(op, hlfir.Elemental))
        yield self._mapping.get(end.entity, end.entity)
        for op in (op for block in end.cleanup for op in ops_in(block) if not is_terminator(op)):
            clone(op, builder.point, self._mapping)

    def under_mask(self, builder: Builder, mask: Value, body: ir.Region) -> None:
        holds = fir.convert(builder, elements.element(builder, mask, self.subscripts), types.I1)
        choice = fir.if_then(builder, holds, otherwise=True)
        then, otherwise = (Builder.at_start(region.blocks[0]) for region in choice.regions)
        for op in ops_in(body.blocks[0]):
            self._statement(otherwise if is_a(op, hlfir.Elsewhere) else then, op)

    def _statement(self, builder: Builder, op: ir.Operation) -> None:
        in_where = hlfir.Where.of(op) or hlfir.Elsewhere.of(op)
        masked = in_where if self.subscripts else hlfir.ForallMask.of(op)
        if (assignment := hlfir.RegionAssign.of(op)) is not None:
            self._assignment(builder, assignment)
        elif masked is not None and not len(masked.mask_region.blocks):
            for inner in ops_in(masked.body.blocks[0]):
                self._statement(builder, inner)
        elif masked is not None:
            with self.evaluated(builder, masked.mask_region) as mask:
                self.under_mask(builder, mask, masked.body)
        elif (index := hlfir.ForallIndex.of(op)) is not None:
            self._mapping[index.result] = slot = fir.alloca(builder, index.index.type)
            fir.store(builder, self._mapping[index.index], slot)
        elif not is_terminator(op):
            clone(op, builder.point, self._mapping)

    def _assignment(self, builder: Builder, assignment: hlfir.RegionAssign) -> None:
        if len(assignment.user_defined_assignment.blocks):
            raise Declined("it has a defined assignment")
        with (
            self.evaluated(builder, assignment.rhs_region) as source,
            self.evaluated(builder, assignment.lhs_region) as target,
        ):
            if types.is_box_address(type_of(target)):
                raise Declined("it assigns to pointers or to whole allocatables")
            elements.check_numeric(source, target)
            if self.subscripts:
                source = elements.element(builder, source, self.subscripts)
                target = elements.element_address(builder, target, self.subscripts)
            hlfir.Assign.create(builder, source, target)

    def forall(self, builder: Builder, outermost: hlfir.Forall) -> acc.Loop:
        nest = [outermost]
        while (inner := _only_inner_forall(nest[-1])) is not None and _is_fixed(inner, outermost):
            nest.append(inner)
        order = nest if _first_subscript_follows(nest[-1]) else nest[::-1]
        loop, inside = open_nest(builder, [self._range(builder, each) for each in order])
        for each, value in zip(order, loop.entry_block.arguments, strict=True):
            (index,) = each.body.blocks[0].arguments
            self._mapping[index] = fir.convert(inside, value, index.type)
        for op in (op for each in nest for op in ops_in(each.body.blocks[0])):
            if op not in nest:
                self._statement(inside, op)
        return loop

    def _range(self, builder: Builder, forall: hlfir.Forall) -> tuple[Value, Value, Value]:
        def bound(region: ir.Region) -> Value:
            if not len(region.blocks):
                return arith.constant(builder, 1)
            with self.evaluated(builder, region) as value:
                return fir.convert(builder, elements.element(builder, value, ()), types.INDEX)

        return bound(forall.lb_region), bound(forall.ub_region), bound(forall.step_region)


def _is_cheap(op: ir.Operation) -> bool:
    """Whether an op of a WHERE may be repeated for each element."""
    if (elemental := hlfir.Elemental.of(op)) is not None:
        return elemental.unordered and types.is_trivial(elements.element_type(op.result))
    return is_a(op, fir.Load, fir.AnyDeclare, hlfir.ShapeOf) or effects(op) == []


def _only_inner_forall(forall: hlfir.Forall) -> hlfir.Forall | None:
    ops = ops_in(forall.body.blocks[0])
    statements = [op for op in ops if not (is_a(op, hlfir.ForallIndex) or is_terminator(op))]
    return hlfir.Forall.of(statements[0]) if len(statements) == 1 else None


def _is_fixed(inner: hlfir.Forall, outermost: hlfir.Forall) -> bool:
    """Whether its range is the same for all values of the indices around it."""
    regions = inner.lb_region, inner.ub_region, inner.step_region
    used = (value for region in regions for value in values_from_above(region))
    return not any(is_defined_inside(value, outermost) for value in used)


def _first_subscript_follows(forall: hlfir.Forall) -> bool:
    """Whether its index should vary fastest, since the first array that is set runs along it."""
    for assignment in find(forall, hlfir.RegionAssign)[:1]:
        parts = ops_in(assignment.lhs_region.blocks[0], hlfir.Designate)
        first = parts[-1].indices[:1] if parts else []
        used = operands_first(first, lambda v: list(op.operands) if (op := defining_op(v)) else [])
        return forall.body.blocks[0].arguments[0] in used
    return True
