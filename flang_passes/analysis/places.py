"""Which variable of the source, or which part of one, an address or a descriptor stands for."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from flang_passes.analysis.value_bounds import Sum, linear_sum
from flang_passes.dialects import acc, fir, hlfir, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.sources import Via, source_of
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import defining_op, entry_block, last_op, operands_first


class Step(NamedTuple):
    """From a variable to one of its components, or to its element at `subscripts`."""

    component: Hashable
    subscripts: tuple[Value, ...] = ()


class Place(NamedTuple):
    """A variable's mapping and its private copies have the place of the variable itself."""

    root: Value
    path: tuple[Step, ...] = ()
    clause: acc.DataEntry | None = None
    """The nearest data clause that the value comes from."""
    awaits_declare: bool = False
    """Whether it is that clause's variable, and a declare of it would be no new variable."""
    is_optional: bool = False

    def then(self, *steps: Step) -> Place:
        return Place(self.root, (*self.path, *steps), self.clause)

    def component(self, name: str) -> Place:
        return self.then(Step(name))


def is_pointer_or_box(value: Value) -> bool:
    return isinstance(type_of(value), types.Pointer | types.Box)


def viewed_variable(op: AnyOp) -> Value | None:
    """The value of which an op gives another form, with all its elements. None for a declare."""
    if (branch := fir.If.of(op)) is not None:
        return _guarded_variable(branch)
    results = op.operation.results
    if not len(results) or (step := source_of(results[0])) is None:
        return None
    source, via = step
    is_descriptor = via is Via.LOAD and isinstance(type_of(results[0]), types.Box)
    is_view = via in Via.CAST | Via.DESCRIPTOR and all(map(is_pointer_or_box, (source, results[0])))
    return source if is_descriptor or is_view else None


def _guarded_variable(branch: fir.If) -> Value | None:
    """Flang makes the descriptor of an optional argument only if that is present."""
    test = defining_op(branch.condition, fir.IsPresent)
    if test is None or len(branch.results) != 1:
        return None
    blocks = map(entry_block, (branch.then_region, branch.else_region))
    given = [end.operands[0] for block in blocks if block and (end := last_op(block))]
    if len(given) != 2 or defining_op(given[1], fir.Absent) is None:
        return None
    view = defining_op(given[0], "fir.embox", "fir.rebox")
    source = (view and viewed_variable(view)) or given[0]
    return test.val if source == test.val else None


def _part_of(op: AnyOp) -> tuple[Value, list[Step]] | None:
    """The variable of which an op gives a component or an element, and the way there."""
    if (field := fir.CoordinateOf.of(op)) is not None:
        return field.ref, [Step(tuple(field.field_indices or ()), tuple(field.coor))]
    if (element := fir.ArrayCoor.of(op)) is not None and element.slice is None:
        return element.memref, [Step(None, tuple(element.indices))]
    part = hlfir.Designate.of(op)
    if part is None or any(part.is_triplet) or part.substring or part.complex_part is not None:
        return None
    steps = [] if part.component is None else [Step(part.component)]
    return part.memref, [*steps, Step(None, tuple(part.indices))] if part.indices else steps


class Places:
    """Follows each value only once, so it holds until the IR is edited."""

    def __init__(self) -> None:
        self._known: dict[Value, Place] = {}

    def of(self, value: Value) -> Place:
        if value not in self._known:
            for current in operands_first([value], self._unknown_source):
                self._known[current] = self._derive(current)
        return self._known[value]

    def _unknown_source(self, value: Value) -> list[Value]:
        if (op := defining_op(value)) is None:
            return []
        step = source_of(value)
        source = viewed_variable(op) or (step and step[0])
        return [] if source is None or source in self._known else [source]

    def _source(self, value: Value) -> Place:
        # It is unknown only in a cycle, which unreachable code may have.
        return self._known.get(value) or Place(value)

    def _derive(self, value: Value) -> Place:
        if (op := defining_op(value)) is None:
            return Place(value)
        if (declare := fir.AnyDeclare.of(op)) is not None:
            source = self._source(declare.memref)
            place = source if source.awaits_declare else Place(declare.results[0])
            is_optional = "optional" in (declare.fortran_attrs or ())
            return place._replace(awaits_declare=False, is_optional=is_optional)
        if (clause := acc.DataEntry.of(op)) is not None:
            return self._source(clause.var)._replace(clause=clause, awaits_declare=True)
        if (viewed := viewed_variable(op)) is not None:
            return self._source(viewed)
        if (part := _part_of(op)) is not None:
            return self._source(part[0]).then(*part[1])
        return Place(value)

    def are_same(self, first: Place, second: Place) -> bool:
        """Subscripts count as equal if they are computed alike from the same variables."""
        if first.root != second.root or len(first.path) != len(second.path):
            return False
        return all(
            a.component == b.component
            and [*map(self._formula, a.subscripts)] == [*map(self._formula, b.subscripts)]
            for a, b in zip(first.path, second.path, strict=True)
        )

    def _formula(self, subscript: Value) -> dict[Hashable, int]:
        return self.by_variable(linear_sum(subscript, as_subscript=True))

    def by_variable(self, terms: Sum) -> dict[Hashable, int]:
        """A sum in which all loads of one variable are one term."""
        merged: dict[Hashable, int] = {}
        for term, factor in terms.items():
            load = None if term is None else defining_op(term, fir.Load)
            place = None if load is None else self.of(load.memref)
            key = term if place is None else (place.root, place.path)
            merged[key] = merged.get(key, 0) + factor
        return merged
