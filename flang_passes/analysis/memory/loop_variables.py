"""The variables that a loop writes, and whether its iterations could each have a copy."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from flang_passes.analysis.memory.access import Access
from flang_passes.analysis.memory.accumulations import reduction_operator
from flang_passes.analysis.memory.fills import Fills, pieces
from flang_passes.analysis.memory.flow import reads_of_old_values
from flang_passes.analysis.memory.locations import Location, Origin, may_overlap
from flang_passes.analysis.memory.loop_values import LoopBody
from flang_passes.dialects import hlfir, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.sources import Via, trace
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op


@dataclass
class WrittenVariable:
    body: LoopBody
    location: Location
    """The whole variable."""
    accesses: list[Access]
    """All in the loop that may be to it, in the order of the text."""

    @property
    def description(self) -> str:
        return self.first_write.description

    @property
    def first_write(self) -> Access:
        own = (a for a in self.accesses if a.writes and a.location.has_root_of(self.location))
        return next(own)

    @cached_property
    def addresses(self) -> list[Value] | None:
        """The values from outside by which the loop reaches it, each for the whole variable.

        None if the loop may reach it in another way too: by a pointer, by an equivalence, or in a
        procedure. Then a copy cannot take its place.
        """
        found: dict[Value, None] = {}
        for access in self.accesses:
            if access.address is None or access.location.variable().path != self.location.path:
                return None
            chain = trace(access.address, Via.VIEW | Via.LOAD)
            outer = next((value for value in chain if not self.body.is_inside(value)), None)
            if outer is None or not self._is_all_of_it(self.body.memory.locate(outer)):
                return None
            found[outer] = None
        return list(found)

    def _is_all_of_it(self, location: Location) -> bool:
        own = self.location
        return location.is_exact and location.has_path_of(own)

    @cached_property
    def type(self) -> types.Type | None:
        """That of its data. None if it is behind a descriptor, or has no `addresses`."""
        found = {type_of(_storage(address)) for address in self.addresses or ()}
        held = {each.element for each in found if isinstance(each, types.Pointer)}
        is_plain = len(held) == 1 and all(isinstance(each, types.Pointer) for each in found)
        return held.pop() if is_plain else None

    @cached_property
    def is_set_before_read(self) -> bool:
        """Whether no iteration reads a value that it has not written itself."""
        parts = self._pieces or {access.location for access in self.accesses if access.reads}
        reads, _ = reads_of_old_values(self.body.region, self.body.memory.of, parts)
        return all(self._fills and self._fills.come_before(read) for read in reads)

    @cached_property
    def is_always_set(self) -> bool:
        """Whether each iteration writes all of it."""
        parts = self._pieces or {self.location}
        _, unset = reads_of_old_values(self.body.region, self.body.memory.of, parts)
        return not unset or bool(self._fills and self._fills.set_everything())

    @cached_property
    def _pieces(self) -> set[Location] | None:
        return pieces(self.location, self.type)

    @cached_property
    def _fills(self) -> Fills | None:
        if not isinstance(self.type, types.Array) or not self.type.shape:
            return None
        return Fills(self.body, self.location, self.type, self.accesses)

    @cached_property
    def reduction_operator(self) -> str | None:
        """OpenACC's name of the operator, if the loop only accumulates into this scalar."""
        is_scalar = self.type is not None and not isinstance(self.type, types.Array)
        is_whole = all(self._is_all_of_it(access.location) for access in self.accesses)
        return reduction_operator(self.accesses) if is_scalar and is_whole else None


def _storage(address: Value) -> Value:
    """An array of fixed size has a descriptor only to hold its lower bounds."""
    declare = defining_op(address, hlfir.Declare)
    is_fixed = declare is not None and not types.has_dynamic_size(
        types.unwrap_ref(type_of(address))
    )
    return declare.results[1] if declare is not None and is_fixed else address


def written_variables(body: LoopBody) -> list[WrittenVariable]:
    """Those that outlive an iteration. The targets of pointers are not among them."""
    named = (Origin.ALLOCATED, Origin.GLOBAL, Origin.ARGUMENT)
    found: dict[tuple[object, ...], WrittenVariable] = {}
    for write in body.shared:
        whole = write.location.variable()
        if write.writes and whole.origin in named and (whole.root, whole.path) not in found:
            accesses = [each for each in body.shared if may_overlap(each.location, whole)]
            found[whole.root, whole.path] = WrittenVariable(body, whole, accesses)
    return list(found.values())
