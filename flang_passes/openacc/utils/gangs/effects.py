"""What would make the result of some code depend on how many gangs run it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from mlir import ir

from flang_passes import fir, is_a, is_defined_inside, memory, walk
from flang_passes.openacc.utils.gangs import work
from flang_passes.openacc.utils.gangs.ownership import GangCode, first_overlapping, is_plain


class GangEffects:
    """The body of a compute region or of a gang routine, if the gangs share these pieces of work.

    Every gang runs all the rest, which OpenACC calls gang-redundant. A property that finds
    something gives the first access of its kind.
    """

    def __init__(self, body: ir.Operation, code: GangCode, pieces: Sequence[ir.Operation]) -> None:
        self.body, self.code, self.pieces = body, code, pieces
        self._piece_of = {op: piece for piece in pieces for op in walk(piece)}
        self._in_piece = {piece: code.accesses_in(walk(piece)) for piece in pieces}
        self._redundant = code.accesses_in(op for op in walk(body) if op not in self._piece_of)
        self._redundant_shared = code.shared(self._redundant)

    @cached_property
    def redundant_writes(self) -> list[memory.Access]:
        """The writes to shared memory that every gang would make."""
        return [access for access in self._redundant_shared if access.writes and is_plain(access)]

    @cached_property
    def race(self) -> memory.Access | None:
        """A shared variable that two gangs would update at once."""
        reads = (access for access in self._redundant_shared if access.reads)
        loops = (self._in_piece[piece] for piece in self.pieces if work.is_loop(piece))
        in_loops = filter(None, map(self.code.shared_temporary, loops))
        return first_overlapping(self.redundant_writes, reads) or next(in_loops, None)

    @cached_property
    def redundant_update(self) -> memory.Access | None:
        """An atomic or a reduction to which each gang adds something, outside the shared work."""
        for access in self._redundant:
            is_update = access.writes and not is_a(access.op, fir.Freemem)
            is_reduction = is_update and self.code.is_reduction_copy(access.location)
            is_shared = not self.code.is_private(self.code.original(access.location))
            if is_shared and (is_reduction or access.is_atomic):
                return access
        return None

    @cached_property
    def redundant_call(self) -> ir.Operation | None:
        """A call or another op with unknown effects, which each gang would repeat."""
        return next((a.op for a in self._redundant if a.is_assumed and a.writes), None)

    @cached_property
    def running_value(self) -> memory.Access | None:
        """A gang's variable that one iteration of a shared loop leaves for the next."""
        for piece in filter(work.is_loop, self.pieces):
            own = [
                access
                for access in self._in_piece[piece]
                if self._outlives(access.location, piece)
                and not self.code.is_reduction_copy(access.location)
                and not access.is_assumed
            ]
            first = {access.location.root: access for access in reversed(own)}
            carried = {root for root, access in first.items() if access.reads}
            for access in own:
                if access.writes and access.location.root in carried:
                    return access
        return None

    @cached_property
    def partial_result(self) -> memory.Access | None:
        """A gang's variable that is read after shared work has written only that gang's part."""
        return next((write for piece in self.pieces for write, _ in self.leftovers(piece)), None)

    @cached_property
    def work_reads_partial_result(self) -> bool:
        reads = (read for piece in self.pieces for _, read in self.leftovers(piece))
        return any(read.op in self._piece_of for read in reads)

    def leftovers(self, piece: ir.Operation) -> list[tuple[memory.Access, memory.Access]]:
        """The writes of a piece to a gang's own memory, each with a later read that may see it.

        What `worker` or `vector` lanes write belongs to the whole gang, so there any such pair
        counts. Gangs are meant to have scratch variables, which one loop after another reuses.
        """
        if work.has_only_lane_clauses(piece):
            return [
                (write, read)
                for write, read in self._possible_leftovers[piece]
                if not (self._is_in(read, piece) and read.location.is_scalar)
            ]
        return [
            (write, read)
            for write, read in self._possible_leftovers[piece]
            if not (write.is_assumed and write.location.is_scalar)
            and (self.code.is_private(write.location) or not work.asks_for_gangs(piece))
            and not self._is_in(read, piece)
            and not self._is_refilled_for(read)
        ]

    @cached_property
    def _possible_leftovers(self) -> dict[ir.Operation, list[tuple[memory.Access, memory.Access]]]:
        return {piece: self._follow_writes(piece) for piece in self.pieces}

    def _follow_writes(self, piece: ir.Operation) -> list[tuple[memory.Access, memory.Access]]:
        writes: dict[tuple[memory.Location, bool], memory.Access] = {}
        for access in self._in_piece[piece]:
            location = self.code.original(access.location)
            is_own = self._outlives(location, piece) or (
                self.code.may_be_private(location) and not self.code.is_private(location)
            )
            if access.writes and is_own:
                writes.setdefault((location, access.is_assumed), access)
        after = {piece: {location for location, _ in writes}}
        reads, _ = memory.reads_of_old_values(
            self.body.regions[0], self.code.accesses_of, after=after
        )
        return [
            (write, read)
            for (location, _), write in writes.items()
            for read in reads
            if self.code.may_be_private(read.location)
            and memory.may_overlap(location, read.location)
        ]

    def _is_refilled_for(self, read: memory.Access) -> bool:
        """Whether the read is in a piece that first fills the variable, as scratch space."""
        if (piece := self._piece_of.get(read.op)) is None:
            return False
        for access in self._in_piece[piece]:
            location = access.location
            elements = [step for step in location.path if isinstance(step, memory.Element)]
            is_one_element = bool(elements) and all(
                subscript.is_constant for step in elements for subscript in step.subscripts
            )
            fills = location.covers(read.location) or not is_one_element
            if access.writes and location.has_root_of(read.location) and fills:
                return True
            if access == read:
                break
        return False

    def _is_in(self, access: memory.Access, piece: ir.Operation) -> bool:
        return access.op in self._piece_of and self._piece_of[access.op] == piece

    def _outlives(self, location: memory.Location, piece: ir.Operation) -> bool:
        """Whether it is a gang's own, and not that of one iteration."""
        root = location.root
        is_in_piece = not isinstance(root, str) and is_defined_inside(root, piece)
        return self.code.is_private(location) and not is_in_piece

    @cached_property
    def writes_before_sharing(self) -> bool:
        """Whether every gang writes a variable that the shared work uses too."""
        return any(
            first_overlapping(self.redundant_writes, accesses)
            for accesses in self._in_piece.values()
        )

    @cached_property
    def needs_barriers(self) -> bool:
        """Whether one gang's work could be seen by another before the end."""
        if len(self.pieces) > 1 or not self._is_straight or self.writes_before_sharing:
            return True
        writes = (a for accesses in self._in_piece.values() for a in accesses if a.writes)
        return first_overlapping(self._redundant_shared, writes) is not None

    @cached_property
    def may_miss_barrier(self) -> bool:
        """Whether two gangs might take different branches, so that one would wait for ever."""
        if self._is_straight:
            return False
        reads = (read for pairs in self._possible_leftovers.values() for _, read in pairs)
        differs = any(read.op not in self._piece_of for read in reads)
        return differs or bool(self.partial_result or self.redundant_update)

    @property
    def _is_straight(self) -> bool:
        return all(piece.block == self.body.regions[0].blocks[0] for piece in self.pieces)
