"""Making ops, from named operands and Python values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mlir import ir

from flang_passes.dialects import ops
from flang_passes.dialects.attributes import (
    Attribute,
    Symbol,
    default_value,
    enum_attribute,
    native_attribute,
)
from flang_passes.dialects.spec import DIALECTS, NUMBER_KINDS, SEGMENTS, OpSpec, enum_spec, op_spec
from flang_passes.dialects.type_parser import native_type
from flang_passes.dialects.types import Type
from flang_passes.ir import Value, changes, editing
from flang_passes.ir.blocks import move_blocks
from flang_passes.ir.context import caches
from flang_passes.ir.editing import EditError
from flang_passes.ir.traversal import owner_of

AnyType = ir.Type | Type
Group = Value | Sequence[Value] | None
"""The operands of one group."""

_INTEGERS = ("i1", *NUMBER_KINDS)
_DENSE_ARRAYS: dict[str, Any] = {
    "array<i1>": ir.DenseBoolArrayAttr,
    "array<i32>": ir.DenseI32ArrayAttr,
    "array<i64>": ir.DenseI64ArrayAttr,
}
_NATURAL_KINDS = (
    (bool, "bool"),
    (int, "i64"),
    (str, "string"),
    (Symbol, "symbol"),
    (Type | ir.Type, "type"),
    (list, "[any]"),
    (dict, "dictionary"),
)


def to_type(type: AnyType, context: ir.Context) -> ir.Type:
    if isinstance(type, Type):
        return native_type(type, context)
    editing.check_context(context, type)
    return type


def to_attribute(value: Any, context: ir.Context, kind: str = "any") -> ir.Attribute:
    """A Python value as an attribute of a kind that the tables name, such as `[symbol]`.

    Without a kind, a bool, an int (`i64`), a str, a `Symbol`, a type, a list or a dict becomes
    the builtin attribute for it. An `ir.Attribute` or an `Attribute` is taken as it is.
    """
    if isinstance(value, ir.Attribute):
        editing.check_context(context, value)
        return value
    if isinstance(value, Attribute):
        return native_attribute(value, context)
    if kind in ("any", "integer"):
        kind = next((k for cls, k in _NATURAL_KINDS if isinstance(value, cls)), kind)
    if kind[0] == "[":
        return ir.ArrayAttr.get([to_attribute(v, context, kind[1:-1]) for v in value], context)
    if kind[0] == "#":
        if kind[1:].partition(".")[0] in DIALECTS:
            return native_attribute(enum_attribute(kind[1:], value), context)
        return ir.Attribute.parse(f"{kind}<{value}>", context)
    if kind in _INTEGERS:
        return ir.Attribute.parse(f"{value:d} : {kind}", context)
    if kind in _DENSE_ARRAYS:
        dense: ir.Attribute = _DENSE_ARRAYS[kind].get(list(value), context)
        return dense
    if kind in ("string", "name"):
        return ir.StringAttr.get(value.encode(errors="surrogateescape"), context)
    if kind in ("symbol", "flat-symbol"):
        symbol = value if isinstance(value, Symbol) else Symbol((value,))
        return ir.Attribute.parse(str(symbol), context)
    if kind == "type":
        return ir.TypeAttr.get(to_type(value, context), context)
    if kind == "bool":
        return ir.BoolAttr.get(value, context)
    if kind == "unit":
        return ir.UnitAttr.get(context)
    if kind == "dictionary":
        return ir.DictAttr.get({k: to_attribute(v, context) for k, v in value.items()}, context)
    raise EditError(f"cannot make an attribute of kind '{kind}' from {value!r}")


def _own_attribute(
    spec: OpSpec | None, name: str, value: Any, context: ir.Context
) -> ir.Attribute | None:
    """None stands for the default, or else for absent. So does False for a unit attribute."""
    if spec is None or (field := spec.attributes.get(name)) is None:
        return None if value is None else to_attribute(value, context)
    if value is None and field.default is not None:
        defaults: dict[Any, ir.Attribute] = caches(context).setdefault("default attributes", {})
        if field not in defaults:
            kind = "number" if field.kind in _INTEGERS else field.kind
            defaults[field] = to_attribute(default_value(kind, field.default), context, field.kind)
        return defaults[field]
    if value is None or (value is False and field.kind == "unit"):
        return None
    if field.kind.startswith("enum:") and isinstance(value, str):
        enum = enum_spec(spec.dialect, field.kind)
        return to_attribute(enum.cases[value], context, enum.type)
    return to_attribute(value, context, field.kind)


def set_attribute(op: ir.Operation, name: str, value: Any) -> None:
    """Set an attribute from a Python value. None removes it, or restores its default."""
    editing.set_attribute(op, name, _own_attribute(op_spec(op.name), name, value, op.context))


def _as_list(group: Group) -> list[Value]:
    return [] if group is None else [group] if isinstance(group, ir.Value) else list(group)


def _ordered_groups(spec: OpSpec, groups: Mapping[str, Group]) -> list[list[Value]]:
    for name in groups:
        if name not in spec.operands:
            known = ", ".join(spec.operands)
            raise EditError(f"'{spec.name}' has no operand '{name}'; it has: {known}")
    ordered = [_as_list(groups.get(name)) for name in spec.operands]
    for group, values in zip(spec.operands.values(), ordered, strict=True):
        if group.arity != "*" and not (group.arity == "") <= len(values) <= 1:
            raise EditError(f"'{spec.name}' cannot have {len(values)} operands '{group.name}'")
    return ordered


class Builder:
    """Inserts ops at one point, each after the one before, all with one location."""

    def __init__(self, point: ir.InsertionPoint, location: ir.Location) -> None:
        self.point = point
        self.location = location
        self.context = location.context

    @classmethod
    def before(cls, op: ir.Operation, location: ir.Location | None = None) -> Builder:
        editing.check_placed(op)
        return cls(ir.InsertionPoint(op), location or op.location)

    @classmethod
    def after(cls, op: ir.Operation, location: ir.Location | None = None) -> Builder:
        editing.check_placed(op)
        return cls(ir.InsertionPoint.after(op), location or op.location)

    @classmethod
    def at_start(cls, block: ir.Block, location: ir.Location | None = None) -> Builder:
        return cls(ir.InsertionPoint.at_block_begin(block), location or owner_of(block).location)

    @classmethod
    def at_end(cls, block: ir.Block, location: ir.Location | None = None) -> Builder:
        return cls(ir.InsertionPoint(block), location or owner_of(block).location)

    @classmethod
    def after_value(cls, value: Value, location: ir.Location | None = None) -> Builder:
        """At the first point where a value can be used."""
        owner, location = value.owner, location or value.location
        if isinstance(owner, ir.Block):
            return cls.at_start(owner, location)
        return cls.after(owner.operation, location)

    def at(self, location: ir.Location) -> Builder:
        """The same point with another location."""
        return Builder(self.point, location)

    def create(
        self,
        name: str,
        operands: Mapping[str, Group] | Sequence[Group] = (),
        *,
        results: Iterable[AnyType] = (),
        attributes: Mapping[str, Any] | None = None,
        regions: int = 0,
        successors: Sequence[ir.Block] = (),
    ) -> ir.Operation:
        """Insert an op: `create("fir.store", {"value": value, "memref": slot})`.

        An op of Flang's takes its operand groups by name, and those left out are empty. It gets
        its regions, without blocks, and its default attributes. Any other op takes a list of
        values or, if it has `operandSegmentSizes`, a list of lists.
        """
        spec, context, given = op_spec(name), self.context, dict(attributes or {})
        if spec is None and name.partition(".")[0] in DIALECTS:
            raise EditError(f"there is no op '{name}'")
        if isinstance(operands, Mapping):
            if spec is None:
                raise EditError(f"only Flang's ops have named operands; give '{name}' a list")
            groups = _ordered_groups(spec, operands)
            segmented = "segments" in spec.traits
        elif spec and "segments" in spec.traits:
            if operands:
                raise EditError(f"'{name}' takes its operands by name: {', '.join(spec.operands)}")
            groups, segmented = _ordered_groups(spec, {}), True
        else:
            groups = [_as_list(group) for group in operands]
            segmented = spec is None and not all(isinstance(g, ir.Value) for g in operands)
        if spec:
            given = dict.fromkeys(spec.attributes) | given
            regions = len(spec.regions) + (len(spec.regions) == 1)
        if segmented:
            given[SEGMENTS] = to_attribute(map(len, groups), context, "array<i32>")
        values = [value for group in groups for value in group]
        following = self.point.ref_operation
        editing.check_live(context, following or self.point.block, *values, *successors)
        op = ir.Operation.create(
            name,
            [to_type(type, context) for type in results],
            values,
            {
                key: attribute
                for key, value in given.items()
                if (attribute := _own_attribute(spec, key, value, context)) is not None
            },
            successors,
            regions,
            self.location,
            ip=False,
        ).operation
        self._insert(op, following)
        changes.note_inserted(op)
        if "sym_name" in op.attributes:
            changes.note_new_symbol(op)
        return op

    def _insert(self, op: ir.Operation, following: ir.Operation | None) -> None:
        if following is None:
            # `InsertionPoint.insert` refuses to go after a terminator that is about to be replaced.
            self.point.block.append(op)
        else:
            # Made anew, since the op may have moved to another block.
            ir.InsertionPoint(following).insert(op)


def set_operands(op: ir.Operation, groups: Mapping[str, Group]) -> ir.Operation:
    """Change operand groups of an op of Flang's, and give the op to go on with.

    The bindings cannot add or drop an operand. So if the number changes, a new op takes over the
    attributes, regions and users of the old one, which is erased.
    """
    spec = ops.spec_of(op)
    ordered = _ordered_groups(spec, {**ops.operand_groups(op), **groups})
    values = [value for group in ordered for value in group]
    editing.check_live(op.context, op, *values)
    if len(values) == len(op.operands):
        for index, (old, new) in enumerate(zip(list(op.operands), values, strict=True)):
            if old != new:
                editing.set_operand(op, index, new)
        sizes = to_attribute(map(len, ordered), op.context, "array<i32>")
        if "segments" in spec.traits and op.attributes[SEGMENTS] != sizes:
            editing.set_attribute(op, SEGMENTS, sizes)
        return op
    rebuilt = Builder.before(op).create(
        op.name,
        dict(zip(spec.operands, ordered, strict=True)),
        results=op.results.types,
        attributes=dict(op.attributes.items()),
        successors=list(op.successors),
    )
    for source, destination in zip(ops.regions(op), rebuilt.regions, strict=False):
        move_blocks(source, destination)
    editing.replace(op, rebuilt.results)
    return rebuilt


def set_operand(op: ir.Operation, name: str, value: Value) -> None:
    """Replace the one operand of a group."""
    if len(positions := ops.operand_ranges(op).get(name, range(0))) != 1:
        raise EditError(f"this '{op.name}' has {len(positions)} operands '{name}', not one")
    editing.set_operand(op, positions[0], value)
