"""The rules that an op's table states about its operands, results and attributes."""

from __future__ import annotations

from collections.abc import Sequence
from types import UnionType
from typing import NamedTuple

from mlir import ir

from flang_passes.dialects.ods.attributes import attribute_of
from flang_passes.dialects.ods.constraints import satisfies
from flang_passes.dialects.ods.spec import DIALECTS, SEGMENTS, Group, OpSpec, enum_spec, group_sizes
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir.context import caches
from flang_passes.ir.errors import InvalidOperation
from flang_passes.verifier.checks.subject import attribute_at, items_of, shown

_CLASSES: dict[str, tuple[type | UnionType, str]] = {
    "unit": (ir.UnitAttr, "unit"),
    "bool": (ir.BoolAttr, "bool"),
    "name": (ir.StringAttr, "string"),
    "string": (ir.StringAttr, "string"),
    "flat-symbol": (ir.FlatSymbolRefAttr, "flat symbol reference"),
    "symbol": (ir.SymbolRefAttr | ir.FlatSymbolRefAttr, "symbol reference"),
    "integer": (ir.IntegerAttr | ir.BoolAttr, "arbitrary integer"),
    "type": (ir.TypeAttr, "any type"),
    "array<i1>": (ir.DenseBoolArrayAttr, "i1 dense array"),
    "array<i32>": (ir.DenseI32ArrayAttr, "i32 dense array"),
    "array<i64>": (ir.DenseI64ArrayAttr, "i64 dense array"),
    "affine-map": (ir.AffineMapAttr, "AffineMap"),
    "dictionary": (ir.DictAttr, "dictionary"),
}
_INTEGERS = {
    "i32": "32-bit signless integer",
    "i64": "64-bit signless integer",
    "ui32": "32-bit unsigned integer",
    "ui64": "64-bit unsigned integer",
    "index": "index",
}
_OTHERS = {
    "elements": "index elements",
    "location": "location",
}


def has_kind(native: ir.Attribute | None, kind: str, dialect: str) -> bool:
    """Whether an attribute is of a `Field.kind`."""
    if native is None or kind == "any":
        return kind == "any"
    if kind in _CLASSES:
        return isinstance(native, _CLASSES[kind][0])
    if kind in _INTEGERS:
        return isinstance(native, ir.IntegerAttr) and str(native.type) == kind
    if kind[0] == "[":
        return isinstance(native, ir.ArrayAttr) and all(
            has_kind(item, kind[1:-1], dialect) for item in items_of(native)
        )
    if kind[0] == "#":
        if kind[1:].partition(".")[0] not in DIALECTS:
            return str(native).startswith(f"{kind}<")
        return (structured := attribute_of(native)) is not None and structured.name == kind[1:]
    if kind.startswith("enum:"):
        enum = enum_spec(dialect, kind)
        typed = has_kind(native, enum.type, dialect)
        return typed and ir.IntegerAttr(native).value in enum.cases.values()
    if kind == "elements":
        return isinstance(native, ir.DenseIntElementsAttr) and str(native.type).endswith("index>")
    if kind == "location":  # The bindings have no class for these.
        return str(native).startswith("loc(")
    raise ValueError(f"the tables have an attribute of the unknown kind '{kind}'")


def _summary(kind: str, dialect: str) -> str:
    if kind[0] == "[":
        return (
            "array attribute" if kind == "[any]" else f"array of {_summary(kind[1:-1], dialect)}s"
        )
    if kind.startswith("enum:"):
        enum = enum_spec(dialect, kind)
        return f"allowed {_INTEGERS[enum.type]} cases: {', '.join(map(str, enum.cases.values()))}"
    name = _CLASSES[kind][1] if kind in _CLASSES else (_INTEGERS | _OTHERS).get(kind, kind)
    return f"{name} attribute"


class _Place(NamedTuple):
    """That of an operand or a result."""

    group: Group
    fitting: set[ir.Type]
    """The types that are known to satisfy the group's constraint."""


def check_table(op: ir.Operation, spec: OpSpec) -> None:
    operands = [value.type for value in op.operands]
    results = op.results.types
    # Ops with the same numbers of values have them in the same groups.
    segments = attribute_at(op.attributes, SEGMENTS) if "segments" in spec.traits else None
    layouts: dict[object, list[_Place]] = caches(op.context).setdefault("places", {})
    if (places := layouts.get(layout := (spec, len(operands), len(results), segments))) is None:
        sizes = _operand_sizes(op, spec, len(operands))
        result_sizes = _shared_out(op, "result", spec.results, len(results))
        places = _places(op, "operand", spec.operands, sizes)
        places += _places(op, "result", spec.results, result_sizes)
        layouts[layout] = places
    _check_attributes(op, spec)
    typed = list(zip(places, operands + results, strict=True))
    for index, ((group, fitting), native) in enumerate(typed):
        if native not in fitting:
            if not satisfies(type_of(native), group.constraint):
                number = index - len(operands)
                what = f"operand #{index}" if number < 0 else f"result #{number}"
                raise InvalidOperation(
                    op, f"{what} must be {_wanted(group)}, but got {shown(native)}"
                )
            fitting.add(native)
    if "same-types" in spec.traits and len({*operands, *results}) > 1:
        raise InvalidOperation(op, "requires the same type for all operands and results")
    if "same-operand-types" in spec.traits and len(set(operands)) > 1:
        raise InvalidOperation(op, "requires all operands to have the same type")
    matching = {
        tuple(t for place, t in typed if place.group.name == name) for name in spec.matching
    }
    if len(matching) > 1:
        names = ", ".join(spec.matching)
        raise InvalidOperation(op, f"failed to verify that all of {{{names}}} have same type")


def _operand_sizes(op: ir.Operation, spec: OpSpec, count: int) -> list[int]:
    if "segments" not in spec.traits:
        return _shared_out(op, "operand", spec.operands, count)
    segments = attribute_at(op.attributes, SEGMENTS)
    if not isinstance(segments, ir.DenseI32ArrayAttr):
        raise InvalidOperation(op, f"requires dense i32 array attribute '{SEGMENTS}'")
    sizes = list(segments)
    if problem := segments_problem(sizes, len(spec.operands), count):
        raise InvalidOperation(op, problem)
    return sizes


def segments_problem(sizes: list[int], groups: int, operands: int) -> str | None:
    """What is wrong with the sizes of so many groups of so many operands, in MLIR's words."""
    if len(sizes) != groups:
        problem = f"must have {groups} elements, but got {len(sizes)}"
        return f"'{SEGMENTS}' attribute for specifying operand segments {problem}"
    if min(sizes) < 0:
        return f"'{SEGMENTS}' attribute cannot have negative elements"
    if sum(sizes) != operands:
        problem = f"does not match with the total size ({sum(sizes)})"
        return f"operand count ({operands}) {problem} specified in attribute '{SEGMENTS}'"
    return None


def _shared_out(op: ir.Operation, what: str, groups: dict[str, Group], count: int) -> list[int]:
    if (sizes := group_sizes(groups, count)) is not None:
        return sizes
    least = sum(not group.arity for group in groups.values())
    if count > least < len(groups):
        raise InvalidOperation(op, f"requires the same number of values in each {what} group")
    if least == len(groups) <= 1:
        one = "a single operand" if what == "operand" else "one result"
        raise InvalidOperation(op, f"requires {one}" if least else f"requires zero {what}s")
    more = " or more" * (least < len(groups))
    raise InvalidOperation(op, f"expected {least}{more} {what}s, but found {count}")


def _check_attributes(op: ir.Operation, spec: OpSpec) -> None:
    attributes = op.attributes
    for name, field in spec.attributes.items():
        if name not in attributes:
            if not field.optional and field.default is None:
                raise InvalidOperation(op, f"requires attribute '{name}'")
        elif not has_kind(attribute_at(attributes, name), field.kind, spec.dialect):
            summary = _summary(field.kind, spec.dialect)
            raise InvalidOperation(
                op, f"attribute '{name}' failed to satisfy constraint: {summary}"
            )


def _places(
    op: ir.Operation, what: str, groups: dict[str, Group], sizes: Sequence[int]
) -> list[_Place]:
    known: dict[object, set[ir.Type]] = caches(op.context).setdefault("types that fit", {})
    places: list[_Place] = []
    for group, size in zip(groups.values(), sizes, strict=True):
        if size != 1 and (not group.arity or (group.arity == "?" and size)):
            problem = f"requires {'0 or ' * len(group.arity)}1 element, but found {size}"
            raise InvalidOperation(op, f"{what} group starting at #{len(places)} {problem}")
        if size:
            places += [_Place(group, known.setdefault((*group.constraint.tests,), set()))] * size
    return places


def _wanted(group: Group) -> str:
    summary = group.constraint.summary or " or ".join(group.constraint.tests[0].split("|"))
    return f"variadic of {summary}" if group.arity == "*" else summary
