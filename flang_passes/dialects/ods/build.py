"""Making ops, from named operands and Python values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any

from mlir import ir

from flang_passes.dialects.ods import fastmath, ops
from flang_passes.dialects.ods.attribute_values import (
    TYPED_CONSTANTS,
    number_attribute,
    to_own_attribute,
)
from flang_passes.dialects.ods.attribute_values import AnyType as AnyType
from flang_passes.dialects.ods.attribute_values import to_type as to_type
from flang_passes.dialects.ods.names import misspelling
from flang_passes.dialects.ods.result_types import infer_result_types
from flang_passes.dialects.ods.spec import DIALECTS, SEGMENTS, OpSpec, any_op_spec, group_sizes
from flang_passes.dialects.ods.traits import is_terminator
from flang_passes.ir import Value, editing, listeners
from flang_passes.ir.blocks import move_blocks
from flang_passes.ir.cloning import clone_without_regions, insert
from flang_passes.ir.context import caches
from flang_passes.ir.errors import EditError
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.symbols import nearest_table
from flang_passes.ir.traversal import last_op, owner_of

Group = Value | Iterable[Value] | None
"""The operands of one group."""


def _as_list(group: Group) -> list[Value]:
    if group is None:
        return []
    if isinstance(group, ir.Value):
        return [group]
    values = list(group) if isinstance(group, Iterable) else [group]
    for value in values:
        if not isinstance(value, ir.Value):
            raise TypeError(f"an operand must be a value, not {type(value).__name__}")
    return values


def _ordered_groups(spec: OpSpec, groups: Mapping[str, Group]) -> list[list[Value]]:
    if unknown := groups.keys() - spec.operands.keys():
        raise EditError(f"'{spec.name}' has no operand '{min(unknown)}'; it has: {_names(spec)}")
    ordered = []
    for name, arity, _ in spec.operands.values():
        ordered.append(values := _as_list(groups.get(name)))
        is_missing, has_too_many = not values and not arity, len(values) > 1 and arity != "*"
        if is_missing or has_too_many:
            raise EditError(f"'{spec.name}' cannot have {len(values)} operands '{name}'")
    return ordered


def _names(spec: OpSpec) -> str:
    return ", ".join(spec.operands)


def _grouped(spec: OpSpec, operands: Mapping[str, Group] | Sequence[Value]) -> list[list[Value]]:
    """The values of each operand group, whether they were given by name or as one list."""
    if isinstance(operands, Mapping):
        return _ordered_groups(spec, operands)
    values = _as_list(operands)
    if "segments" in spec.traits:
        if values:
            raise EditError(f"'{spec.name}' takes its operands by name: {_names(spec)}")
        return _ordered_groups(spec, {})
    if (sizes := group_sizes(spec.operands, len(values))) is None:
        raise EditError(f"'{spec.name}' cannot have {len(values)} operands; it has: {_names(spec)}")
    remaining = iter(values)
    return [list(islice(remaining, size)) for size in sizes]


@cache
def _region_count(spec: OpSpec, asked: int) -> int:
    count = len(spec.regions)
    if spec.dialect in DIALECTS:
        return 2 if count == 1 else count  # See `ops.regions`.
    if "variadic-regions" in spec.traits:
        return max(asked, count - 1)
    if asked not in (0, count):
        raise EditError(f"'{spec.name}' has {count} regions, not {asked}")
    return count


class Builder:
    """Inserts ops at one point, each after the one before, all with one location."""

    def __init__(
        self, point: ir.InsertionPoint, location: ir.Location, beside: ir.Operation | None = None
    ) -> None:
        self.point = point
        self.location = location
        self.context = location.context
        self._beside = beside
        self._fastmath: Any = None

    @classmethod
    def before(cls, op: AnyOp, location: ir.Location | None = None) -> Builder:
        op = editing.check_placed(op)
        return cls(ir.InsertionPoint(op), location or op.location, op)

    @classmethod
    def after(cls, op: AnyOp, location: ir.Location | None = None) -> Builder:
        op = editing.check_placed(op)
        return cls(ir.InsertionPoint.after(op), location or op.location, op)

    @classmethod
    def at_start(cls, block: ir.Block, location: ir.Location | None = None) -> Builder:
        return cls(ir.InsertionPoint.at_block_begin(block), location or owner_of(block).location)

    @classmethod
    def at_end(cls, block: ir.Block, location: ir.Location | None = None) -> Builder:
        return cls(ir.InsertionPoint(block), location or owner_of(block).location)

    @classmethod
    def before_terminator(cls, block: ir.Block, location: ir.Location | None = None) -> Builder:
        """At the end of a block, but before its terminator if it has one."""
        if (last := last_op(block)) is None or not is_terminator(last):
            return cls.at_end(block, location)
        return cls.before(last, location or owner_of(block).location)

    @classmethod
    def after_value(cls, value: Value, location: ir.Location | None = None) -> Builder:
        """At the first point where a value can be used."""
        owner, location = value.owner, location or value.location
        if isinstance(owner, ir.Block):
            return cls.at_start(owner, location)
        return cls.after(owner.operation, location)

    @classmethod
    def in_new_block(
        cls, region: ir.Region, types: Sequence[AnyType] = (), location: ir.Location | None = None
    ) -> Builder:
        """In a new last block of a region, whose arguments have these types."""
        locations = [location] * len(types) if location else []
        return cls.at_end(add_block(region, types, locations), location)

    @property
    def block(self) -> ir.Block:
        following = self.point.ref_operation
        return self.point.block if following is None else following.block

    @cached_property
    def symbol_table(self) -> ir.Operation:
        """The module or GPU module that the builder is in."""
        user = self.point.ref_operation or owner_of(self.point.block)
        inner = user if self.point.ref_operation is None else user.parent
        if inner is None or (table := nearest_table(inner)) is None:
            raise EditError(f"'{user.name}' is not in a module")
        return table

    def at(self, location: ir.Location) -> Builder:
        """The same point with another location."""
        builder = Builder(self.point, location, self._beside)
        builder._fastmath = self._fastmath
        return builder

    def with_fastmath(self, flags: str | tuple[str, ...]) -> Builder:
        """The same point, where new real ops get these flags, not those of the code around."""
        builder = self.at(self.location)
        builder._fastmath = flags
        return builder

    def _fastmath_flags(self) -> Any:
        if self._fastmath is not None:
            return self._fastmath
        return fastmath.flags_near(self.block, self._beside)

    def create(
        self,
        name: str,
        operands: Mapping[str, Group] | Sequence[Value] = (),
        *,
        results: Iterable[AnyType] = (),
        attributes: Mapping[str, Any] | None = None,
        regions: int = 0,
        successors: Sequence[ir.Block] = (),
    ) -> ir.Operation:
        """Insert an op by name: `create("fir.store", {"value": value, "memref": slot})`.

        Operand groups that are left out are empty. An op without `operandSegmentSizes` may be
        given a list of values instead. It gets its regions, without blocks, its default
        attributes, and the result types and `fastmath` flags that follow from the rest.
        """
        spec, context, given = any_op_spec(name), self.context, dict(attributes or {})
        if isinstance(results, str):
            raise TypeError(f"'results' is a list of types, as in ['{results}']")
        types = [to_type(type, context) for type in results]
        if spec is None:
            if problem := misspelling(name, context):
                raise EditError(problem)
            if isinstance(operands, Mapping):
                raise EditError(f"the operands of '{name}' have no names; give it a list")
            values = _as_list(operands)
        else:
            groups = _grouped(spec, operands)
            values = [value for group in groups for value in group]
            types = types or infer_result_types(spec, groups, given, context)
            if len(spec.results) < 2 and group_sizes(spec.results, len(types)) is None:
                raise EditError(f"'{name}' cannot have {len(types)} results")
            if name in TYPED_CONSTANTS and isinstance(given.get("value"), int | float):
                given["value"] = number_attribute(given["value"], types[0])
            if "segments" in spec.traits:
                given[SEGMENTS] = ir.DenseI32ArrayAttr.get(list(map(len, groups)), context)
            if given.get("fastmath") is None and fastmath.is_real_arithmetic(spec, types):
                given["fastmath"] = self._fastmath_flags()
            regions = _region_count(spec, regions)
        natives = _attributes(spec, given, context)
        following = self.point.ref_operation
        editing.check_live(context, following or self.point.block, *values, *successors)
        point = False if following is None else ir.InsertionPoint(following)
        op = ir.Operation.create(
            name, types, values, natives, successors, regions, self.location, point
        ).operation
        if following is None:
            insert(op, self.point)
        listeners.note_inserted(op)
        if "sym_name" in natives:
            listeners.note_new_symbol(op)
        return op


def _attributes(
    spec: OpSpec | None, given: Mapping[str, Any], context: ir.Context
) -> dict[str, ir.Attribute]:
    """An op's default attributes, overridden by the given ones. Simple values are cached."""
    known: dict[Any, Any] = caches(context).setdefault("built attributes", {})
    if (defaults := known.get(spec)) is None:
        every = {
            n: to_own_attribute(spec, n, None, context) for n in (spec.attributes if spec else ())
        }
        defaults = known[spec] = {name: a for name, a in every.items() if a is not None}
    natives: dict[str, ir.Attribute] = defaults.copy()
    for name, value in given.items():
        if (kind := type(value)) in (str, bool, int):
            if (native := known.get(key := (spec, name, kind, value))) is None:
                native = known[key] = to_own_attribute(spec, name, value, context)
        else:
            native = to_own_attribute(spec, name, value, context)
        if native is not None:
            natives[name] = native
    return natives


def add_block(
    region: ir.Region, types: Sequence[AnyType] = (), locations: Sequence[ir.Location] = ()
) -> ir.Block:
    """A new last block. Its arguments have the op's location, unless others are given."""
    context = owner_of(region).context
    return editing.add_block(region, [to_type(type, context) for type in types], locations)


def add_argument(
    block: ir.Block, type: AnyType, location: ir.Location | None = None, index: int | None = None
) -> Value:
    """A new argument: the last one, with the op's location, unless these are given."""
    return editing.add_argument(block, to_type(type, owner_of(block).context), location, index)


def update_operands(op: AnyOp, groups: Mapping[str, Group]) -> None:
    """Change operand groups in place. Assigning to a field of a typed op does this."""
    op = live(op)
    spec = ops.spec_of(op)
    ordered = _ordered_groups(spec, {**ops.operand_groups(op), **groups})
    values = [value for group in ordered for value in group]
    editing.check_live(op.context, *values)
    if len(values) != len(op.operands):
        editing.set_all_operands(op, values)
    for index, (old, new) in enumerate(zip(list(op.operands), values, strict=True)):
        if old != new:
            editing.set_operand(op, index, new)
    if "segments" in spec.traits:
        sizes = ir.DenseI32ArrayAttr.get([len(group) for group in ordered], op.context)
        if op.attributes[SEGMENTS] != sizes:
            editing.set_attribute(op, SEGMENTS, sizes)


def set_operands(op: AnyOp, groups: Mapping[str, Group]) -> ir.Operation:
    """Change operand groups, and give the op to go on with.

    If the number of operands changes, a new op takes over the attributes, regions and users of
    the old one, which is erased.
    """
    op = live(op)
    spec = ops.spec_of(op)
    ordered = _ordered_groups(spec, {**ops.operand_groups(op), **groups})
    values = [value for group in ordered for value in group]
    editing.check_live(op.context, *values)
    if len(values) != len(op.operands):
        old, op = op, clone_without_regions(op, Builder.before(op).point)
        for source, destination in zip(ops.regions(old), op.regions, strict=False):
            move_blocks(source, destination)
        editing.replace(old, op.results)
    update_operands(op, dict(zip(spec.operands, ordered, strict=True)))
    return op
