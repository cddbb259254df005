"""A piece of memory, as an object and a path into it, and whether two pieces overlap."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from flang_passes.dialects import types
from flang_passes.ir import Value


class Origin(Enum):
    """What kind of object a location is in."""

    ALLOCATED = auto()
    """A local variable, a temporary or a private copy."""
    GLOBAL = auto()
    ARGUMENT = auto()
    """A dummy argument, or a variable of the host procedure."""
    POINTEE = auto()
    """What a pointer points to."""
    REACHABLE = auto()
    """All that a procedure can reach without being given it, and the world outside the program."""
    UNKNOWN = auto()


@dataclass(frozen=True)
class Component:
    name: str | int


@dataclass(frozen=True)
class Member:
    """A variable in a common block or in an equivalence."""

    name: str
    offset: int
    size: int | None


@dataclass(frozen=True)
class Allocation:
    """From the descriptor of an allocatable to its data."""


@dataclass(frozen=True)
class LowerBound:
    """That of one dimension of a descriptor."""

    descriptor: Value
    dimension: int


class Term(NamedTuple):
    """An integer, or the lower bound of one dimension of a descriptor, times a factor."""

    value: Value
    factor: int
    dimension: int | None = None


class Subscript(NamedTuple):
    """An element's distance from the start of its dimension, or that of a section's first one."""

    terms: tuple[Term, ...] | None = ()
    """None if the distance is unknown."""
    constant: int = 0
    stride: int | None = 0
    """0 for one element. None for a section whose stride is not a constant."""

    @property
    def is_section(self) -> bool:
        return self.stride != 0

    @property
    def is_constant(self) -> bool:
        return self.terms == () and not self.is_section


@dataclass(frozen=True)
class Element:
    """An element or a section of an array. Lower bounds are taken off, so all views agree."""

    subscripts: tuple[Subscript, ...]


Step = Component | Member | Allocation | Element


@dataclass(frozen=True, eq=False)
class Location:
    root: Value | str
    """The name of a global, or the first value that gives the object's address."""
    origin: Origin
    path: tuple[Step, ...] = ()
    is_exact: bool = True
    """If false, it is somewhere in what the path leads to."""
    is_target: bool = False
    """Whether a pointer may point to it."""
    is_host_variable: bool = False
    """Whether an internal procedure uses it."""
    is_constant: bool = False
    """Whether the program must not change it, as a named constant or an `intent(in)` argument."""
    is_optional: bool = False
    holds_address: bool = False
    """Whether it is a descriptor or an address alone, without the data behind that."""
    holds_numbers: bool = False
    is_scalar: bool = False
    """Whether it is one number or logical, which no subscript selects."""

    def __hash__(self) -> int:
        return hash((self.root, self.path))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Location)
            and self.has_path_of(other)
            and (self.is_exact, self.holds_address) == (other.is_exact, other.holds_address)
        )

    def has_root_of(self, other: Location) -> bool:
        """The bindings raise an error if a value is compared with a name."""
        is_same_kind = isinstance(self.root, str) == isinstance(other.root, str)
        return is_same_kind and self.root == other.root

    def has_path_of(self, other: Location) -> bool:
        return self.has_root_of(other) and self.path == other.path

    def then(self, step: Step) -> Location:
        return replace(self, path=(*self.path, step)) if self.is_exact else self

    def somewhere(self) -> Location:
        return replace(self, is_exact=False, is_scalar=False)

    def variable(self) -> Location:
        """The whole variable that this is a part of."""
        path = self.path[:1] if self.path and isinstance(self.path[0], Member) else ()
        if self.is_exact and path == self.path:
            return self
        whole = replace(self, path=path, is_exact=True)
        return replace(whole, holds_address=False, holds_numbers=False, is_scalar=False)

    @property
    def is_whole(self) -> bool:
        """Whether it is all of a variable, or of an allocatable one's data."""
        return self.is_exact and all(isinstance(step, Member | Allocation) for step in self.path)

    def covers(self, other: Location) -> bool:
        """Whether all of the other is surely in this one, whatever values the subscripts have."""
        inside = other.path[len(self.path) :]
        return (
            self.is_exact
            and self.has_root_of(other)
            and self.path == other.path[: len(self.path)]
            and not (self.holds_address and Allocation() in inside)
            and all(
                subscript.is_constant
                for step in self.path
                if isinstance(step, Element)
                for subscript in step.subscripts
            )
        )


REACHABLE = Location("", Origin.REACHABLE, is_exact=False)


def holds_numbers(type: types.Type) -> bool:
    """Whether a variable of this type is numeric or logical, and so has no descriptor in it."""
    element = types.element_type(types.unwrap_ref(type))
    return element.name in ("integer", "index", "float", "complex", "!fir.logical")


def may_alias(first: Location, second: Location) -> bool:
    """Whether two locations with different roots may overlap, by Fortran's rules."""
    if any(a.holds_address and b.holds_numbers for a, b in ((first, second), (second, first))):
        return False
    origins = {first.origin, second.origin}
    if Origin.UNKNOWN in origins:
        return True
    if Origin.REACHABLE in origins:
        other = second if first.origin is Origin.REACHABLE else first
        return other.origin is Origin.GLOBAL or other.is_target or other.is_host_variable
    if not (first.is_target and second.is_target):
        return False
    # An argument cannot be what the procedure itself allocates.
    is_argument = Origin.ARGUMENT in origins and Origin.ALLOCATED not in origins
    return is_argument or Origin.POINTEE in origins


def subscript_pairs(first: Location, second: Location) -> list[tuple[Subscript, Subscript]] | None:
    """For two paths into one object: the subscripts that must all be equal for them to overlap.

    None if they never overlap.
    """
    pairs: list[tuple[Subscript, Subscript]] = []
    for one, other in zip(first.path, second.path, strict=False):
        if isinstance(one, Element) and isinstance(other, Element):
            if len(one.subscripts) != len(other.subscripts):
                return pairs
            pairs += zip(one.subscripts, other.subscripts, strict=True)
        elif one != other:
            return None if _are_apart(one, other) else pairs
    shorter, longer = sorted((first, second), key=lambda location: len(location.path))
    is_behind = Allocation() in longer.path[len(shorter.path) :]
    return None if shorter.holds_address and shorter.is_exact and is_behind else pairs


def _are_apart(one: Step, other: Step) -> bool:
    if isinstance(one, Member) and isinstance(other, Member):
        low, high = sorted((one, other), key=lambda member: member.offset)
        return low.size is not None and low.offset + low.size <= high.offset
    return isinstance(one, Component) and isinstance(other, Component)


def may_overlap(first: Location, second: Location) -> bool:
    if not first.has_root_of(second):
        return may_alias(first, second)
    pairs = subscript_pairs(first, second)
    return pairs is not None and not any(
        one.is_constant and other.is_constant and one != other for one, other in pairs
    )
