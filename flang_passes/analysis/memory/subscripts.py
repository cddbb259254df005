"""From the subscripts of an op, in some view of an array, to distances in the array itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from flang_passes.analysis.memory.locations import Element, Location, LowerBound, Subscript, Term
from flang_passes.analysis.value_bounds import known_integer
from flang_passes.dialects import fir, hlfir, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op

Bound = int | Value | LowerBound


@dataclass(frozen=True)
class Index:
    """A subscript as it is written: one value, or the start of a triplet."""

    value: int | Value
    lower_bound: Bound
    stride: int | None = 0
    """As in `Subscript`."""

    ALL: ClassVar[Index]

    @staticmethod
    def each(values: Sequence[Value], array: Value, shape: Value | None) -> list[Index]:
        """The subscripts of a `fir.array_coor`, which takes lower bounds only from its shape."""
        return list(map(Index, values, _in_shape(shape, len(values))))


Index.ALL = Index(0, 0, stride=1)


def _in_shape(shape: Value | None, rank: int) -> Sequence[Bound]:
    if shape is None or type_of(shape).name == "!fir.shape":
        return [1] * rank
    if (pairs := defining_op(shape, fir.ShapeShift)) is not None:
        return pairs.pairs[::2]
    if (shift := defining_op(shape, fir.Shift)) is not None:
        return shift.origins
    return [LowerBound(shape, dimension) for dimension in range(rank)]


def lower_bounds(array: Value, rank: int) -> Sequence[Bound]:
    """Those that `hlfir.designate` counts from."""
    if not isinstance(type_of(array), types.Box):
        return [1] * rank
    if variable := defining_op(array, fir.AnyDeclare) or defining_op(array, hlfir.Designate):
        return _in_shape(variable.shape, rank)
    return [LowerBound(array, dimension) for dimension in range(rank)]


def designated(part: hlfir.Designate) -> list[Index]:
    rank = len(part.is_triplet) or len(part.indices)
    if part.component is None:
        bounds = lower_bounds(part.memref, rank)
    else:
        bounds = _in_shape(part.component_shape, rank)
    values, found = iter(part.indices), []
    for is_triplet, bound in zip(part.is_triplet or [False] * rank, bounds, strict=False):
        first = next(values)
        stride = known_integer([next(values), next(values)][1]) or None if is_triplet else 0
        found.append(Index(first, bound, stride))
    return found


def select_in(location: Location, indices: list[Index], *, of_component: bool = False) -> Location:
    """A part of an array. If that is a section, the indices count in its remaining dimensions."""
    if not location.is_exact:
        return location
    for position, step in enumerate(() if of_component else location.path):
        if isinstance(step, Element) and any(each.is_section for each in step.subscripts):
            if sum(each.is_section for each in step.subscripts) != len(indices):
                return location.somewhere()
            remaining = iter(indices)
            new = (_moved(s, next(remaining)) if s.is_section else s for s in step.subscripts)
            path = location.path
            return replace(
                location, path=(*path[:position], Element(tuple(new)), *path[position + 1 :])
            )
    return location.then(Element(tuple(_moved(Subscript(stride=1), each) for each in indices)))


def _moved(section: Subscript, index: Index) -> Subscript:
    """The part of one dimension of a section that an index selects."""
    if section.stride is None or section.terms is None:
        return Subscript(None, 0, None if index.stride != 0 else 0)
    terms, constant = section.terms, section.constant
    for term, factor in (index.value, section.stride), (index.lower_bound, -section.stride):
        number = None if isinstance(term, LowerBound) else known_integer(term)
        if number is not None:
            constant += number * factor
        elif isinstance(term, LowerBound):
            terms = (*terms, Term(term.descriptor, factor, term.dimension))
        elif not isinstance(term, int):
            terms = (*terms, Term(term, factor))
    return Subscript(terms, constant, index.stride and index.stride * section.stride)
