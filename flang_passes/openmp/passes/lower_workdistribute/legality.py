"""Whether a target region does the same once the code between its kernels runs on the host."""

from __future__ import annotations

from collections.abc import Iterator

from mlir import ir

from flang_passes import fir, fortran, memory, omp, sources, types
from flang_passes import Value
from flang_passes import clause_arguments, defining_op, inputs_of, is_a, is_effect_free, ops_in
from flang_passes import type_of, walk

from .assignments import Assignment, is_fill, why_no_device_routines, why_not_memcpy
from .loops import ParallelLoop


def _root(address: Value) -> Value:
    """The variable or the allocation that an address is derived from, through descriptors too."""
    return sources.trace(address, sources.Via.VIEW | sources.Via.LOAD)[-1]


def is_recomputable(op: ir.Operation, target: omp.Target) -> bool:
    """Whether a kernel can run an op again, and need not be given its results."""
    if (load := fir.Load.of(op)) is not None and isinstance(type_of(load.result), types.Box):
        # The host's copy of a mapped descriptor has the host's address in it.
        return _root(load.memref).owner == target.entry_block
    return is_a(op, fir.Declare) or is_effect_free(op)


def why_not_split(
    target: omp.Target,
    teams: omp.Teams,
    loops: list[ParallelLoop],
    assignments: list[Assignment],
    *,
    may_be_stale: bool,
) -> str | None:
    """The first obstacle. The code of the teams has been moved in front of the teams.

    `may_be_stale` says that the device may have newer data than the host when the region starts.
    """
    maps = [defining_op(entry, omp.MapInfo) for entry in target.map_vars]
    captures = {entry and entry.map_capture_type for entry in maps}
    if len(target.region.blocks) != 1 or teams.block != target.entry_block:
        return "the teams are not in the only block of the target region"
    if target.nowait or target.depend_vars or target.depend_iterated or target.in_reduction_vars:
        return "the target region is a task that others may wait for"
    if target.has_device_addr_vars or target.is_device_ptr_vars:
        return "the target region is given device addresses"
    if "ByRef" not in captures or captures - {"ByRef", "ByCopy"} or target.map_iterated:
        return "the maps of the target region cannot be moved to 'omp.target_data'"
    return next(_SplitCheck(target, may_be_stale).obstacles(teams, loops, assignments), None)


class _SplitCheck:
    """Goes through a target region, and keeps track of what is only on the device."""

    def __init__(self, target: omp.Target, may_be_stale: bool) -> None:
        self.target = target
        self.mapped = {
            argument
            for entry, argument in clause_arguments(target)["map_vars"]
            if (op := defining_op(entry, omp.MapInfo)) and op.map_capture_type == "ByRef"
        }
        self.temporaries = {op.result for op in ops_in(target.entry_block, fir.Allocmem)}
        self.may_be_stale = may_be_stale
        self.memory = memory.Accesses()
        self.written: set[memory.Location] = set()
        self.host_addresses: set[Value] = set()

    def obstacles(
        self, teams: omp.Teams, loops: list[ParallelLoop], assignments: list[Assignment]
    ) -> Iterator[str]:
        kernels = {loop.op.operation: loop for loop in loops}
        calls = {assignment.call: assignment for assignment in assignments}
        sunk = {slot.operation for loop in loops for slot in loop.temporaries}
        needs_device = self.temporaries or not all(map(is_fill, assignments))
        if self.target.if_expr is not None and needs_device:
            yield "the target region has an 'if' clause"
        if needs_device and (problem := why_no_device_routines(self.target)):
            yield problem
        for op in ops_in(self.target.entry_block)[:-1]:
            if op in kernels:
                yield from self._in_kernel(op, inputs_of(op))
            elif op in calls:
                yield from self._in_assignment(calls[op])
            elif op != teams and op not in sunk:
                yield from self._on_host(op)

    def _in_kernel(self, op: ir.Operation, inputs: list[Value]) -> Iterator[str]:
        if not self.host_addresses.isdisjoint(inputs):
            yield "a loop uses a temporary that would be on the host"
        self.written.update(a.location for a in self.memory.inside(op) if a.writes)
        self.written.discard(memory.REACHABLE)  # The procedures in array statements are pure.

    def _in_assignment(self, assignment: Assignment) -> Iterator[str]:
        destination, source = assignment.destination, assignment.source
        if is_fill(assignment):
            yield from self._check(
                memory.Access(assignment.call, source, self.memory.locate(source), reads=True)
            )
        elif problem := why_not_memcpy(assignment):
            yield problem
        elif not self._is_on_device(source):
            yield "an assignment copies data that is not mapped"
        if not self._is_on_device(destination):
            yield "an assignment changes data that is not mapped"
        yield from self._in_kernel(assignment.call, [assignment.destination])

    def _on_host(self, op: ir.Operation) -> Iterator[str]:
        if (free := fir.Freemem.of(op)) and _root(free.heapref) in self.temporaries:
            return
        for inner in walk(op):
            if (callee := fir.callee_name(inner) or "").startswith(fortran.RUNTIME_PREFIX):
                yield f"'{callee}' is called outside the loops"
            for access in self.memory.of(inner):
                if access.location.origin is not memory.Origin.REACHABLE:
                    yield from self._check(access)
        if is_recomputable(op, self.target):
            gives_host_address = not self.host_addresses.isdisjoint(inputs_of(op))
        else:
            gives_host_address = not is_a(op, fir.Allocmem)
        if gives_host_address:
            self.host_addresses.update(filter(sources.is_address, op.results))

    def _is_on_device(self, address: Value) -> bool:
        return _root(address) in self.mapped or _root(address) in self.temporaries

    def _check(self, access: memory.Access) -> Iterator[str]:
        """An access by the host."""
        if is_a(access.op, fir.Load) and isinstance(type_of(access.op.result), types.Box):
            return
        name, location = access.description, access.location
        root = None if isinstance(location.root, str) else defining_op(location.root)
        allocation = fir.Alloca.of(root) or fir.Allocmem.of(root)
        if allocation is not None and memory.Allocation() not in location.path:
            # Flang puts no number on the heap, and LLVM's own tests store to one from the host.
            if allocation.result in self.temporaries and not types.is_trivial(allocation.in_type):
                yield "a statement outside the loops uses a temporary array"
        elif access.writes:
            yield f"a statement outside the loops changes {name}"
        elif any(memory.may_overlap(location, other) for other in self.written):
            yield f"a statement outside the loops reads {name} after the device changed it"
        elif self.may_be_stale and access.address and _root(access.address) in self.mapped:
            yield f"a statement outside the loops reads {name}, which may be newer on the device"
