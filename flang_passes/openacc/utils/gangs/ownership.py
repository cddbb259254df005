"""Which memory each gang has a copy of, and which all gangs share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from mlir import ir

from flang_passes import acc, defining_op, find, fir, is_a, memory, owner_of, type_of, types, walk


class GangCode:
    """Code that each gang runs for itself, so that what it allocates is private."""

    def __init__(self, accesses: memory.Accesses, *roots: ir.Operation) -> None:
        self._accesses, self._roots = accesses, roots
        self._ops = {op for root in roots for op in walk(root)}
        recipes = (
            op for op in self._ops if is_a(op, acc.ReductionInit, acc.ReductionCombineRegion)
        )
        self._reduction_code = {op for recipe in recipes for op in walk(recipe)}

    def accesses_of(self, op: ir.Operation) -> list[memory.Access]:
        """None for the ops that make and combine the copies of a reduction, which are safe."""
        return [] if op in self._reduction_code else self._accesses.of(op)

    def accesses_in(self, ops: Iterable[ir.Operation]) -> list[memory.Access]:
        return [access for op in ops for access in self.accesses_of(op)]

    def is_reduction_copy(self, location: memory.Location) -> bool:
        return self._reduction_of(location) is not None

    def _reduction_of(self, location: memory.Location) -> acc.ReductionInit | None:
        root = location.root
        init = None if isinstance(root, str) else defining_op(root, acc.ReductionInit)
        return init if init is not None and init.operation in self._ops else None

    def original(self, location: memory.Location) -> memory.Location:
        """The variable that the copy of a reduction is added to. Any other location itself."""
        while (init := self._reduction_of(location)) is not None:
            location = self._accesses.locate_data(init.var)
        return location

    def is_private(self, location: memory.Location) -> bool:
        root = location.root
        is_inside = not isinstance(root, str) and owner_of(root) in self._ops
        return is_inside and location.origin is memory.Origin.ALLOCATED

    def may_be_private(self, location: memory.Location) -> bool:
        """A pointer may lead to a private target, or to what the gang has allocated for it."""
        if location.origin is memory.Origin.POINTEE:
            return self._has_private_target or self.may_be_private(self._pointer_to(location))
        return location.origin is memory.Origin.UNKNOWN or self.is_private(location)

    def _pointer_to(self, pointee: memory.Location) -> memory.Location:
        """Where its address is kept. That is unknown for the result of a function."""
        root = pointee.root
        assert not isinstance(root, str)
        if (load := defining_op(root, fir.Load)) is not None:
            return self._accesses.locate(load.memref)
        is_pointer = types.is_box_address(type_of(root))
        return (
            self._accesses.locate(root)
            if is_pointer
            else memory.Location(root, memory.Origin.UNKNOWN)
        )

    @cached_property
    def _has_private_target(self) -> bool:
        declares = (declare for root in self._roots for declare in find(root, fir.AnyDeclare))
        variables = (self._accesses.locate(declare.results[0]) for declare in declares)
        return any(variable.is_target and self.is_private(variable) for variable in variables)

    def shared(self, accesses: Iterable[memory.Access]) -> list[memory.Access]:
        return [access for access in accesses if not self.is_private(access.location)]

    def shared_temporary(self, accesses: Iterable[memory.Access]) -> memory.Access | None:
        """A write to one place that a loop also reads, and that its iterations share."""
        shared = [access for access in self.shared(accesses) if is_plain(access)]
        writes = [
            access
            for access in shared
            if access.writes and (self._is_one_scalar(access.location) or _is_scratch(access))
        ]
        return first_overlapping(writes, (access for access in shared if access.reads))

    def _is_one_scalar(self, location: memory.Location) -> bool:
        """Not if a pointer leads to it that each iteration may set, or pick from an array."""
        if location.origin is memory.Origin.POINTEE:
            pointer = self._pointer_to(location)
            return location.is_scalar and pointer.is_whole and not self.may_be_private(pointer)
        return location.is_scalar and location.origin is not memory.Origin.UNKNOWN

    def reductions_into_shared(self) -> list[acc.ReductionCombineRegion]:
        combines = (each for root in self._roots for each in find(root, acc.ReductionCombineRegion))
        return [c for c in combines if not self.is_private(self._accesses.locate_data(c.dest_var))]


def _is_scratch(write: memory.Access) -> bool:
    """Whether each iteration sets the same array or element, as DO CONCURRENT may."""
    location = write.location
    is_named = location.origin not in (memory.Origin.POINTEE, memory.Origin.UNKNOWN)
    is_one_place = write.overwrites and is_named and location.covers(location)
    return is_one_place and is_a(write.op.parent, "scf.parallel")


def is_plain(access: memory.Access) -> bool:
    """Whether it is known to happen, and would be a race if two gangs made it at once."""
    return not (access.is_atomic or access.is_assumed)


def first_overlapping(
    these: Iterable[memory.Access], those: Iterable[memory.Access]
) -> memory.Access | None:
    """The first of these that may be to the same memory as one of those."""
    locations = {access.location for access in those}
    return next(
        (a for a in these if any(memory.may_overlap(a.location, b) for b in locations)), None
    )
