"""Variables without a locality specifier that several iterations use as scratch space.

Fortran lets each iteration set a variable and then read it (F2018 11.1.7.5), so threads cannot
share such a variable. All other independence is the author's promise, and is not checked.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from flang_passes import fir, fortran, func, memory, types
from flang_passes import Declined, Value
from flang_passes import enclosing, is_a, is_inside, type_of
from flang_passes.openmp.utils.bounds import is_assumed_size, stated_layout, storage_form

_MOST_STACK_BYTES = 4096


class Scratch(NamedTuple):
    """A variable of which each thread gets a copy."""

    addresses: list[Value]
    """The values by which the loop reaches it."""
    type: types.Type
    is_on_heap: bool
    copy_in: bool
    """Whether a copy starts with the variable's value."""
    copy_out: bool
    """Whether the last iteration's copy gives the variable its value."""


def shared_writes(op: fir.DoConcurrentLoop, own: list[Value]) -> tuple[list[Scratch], set[Value]]:
    """The scratch variables, and the addresses of all variables that bring a result out.

    `own` are the addresses of which each thread has a copy already. Raises `Declined`.
    """
    # The threads divide only the first index.
    first = memory.Counter(
        op.entry_block.arguments[0], op.lower_bound[0], op.upper_bound[0], op.step[0]
    )
    body = memory.LoopBody(op.operation, [first], memory.Accesses(), own)
    variables = memory.written_variables(body)
    scratch: list[Scratch] = []
    handled: set[memory.Access] = set()
    for write in _repeated_writes(body):
        if write in handled or not _may_be_read_back(body, write):
            continue
        variable = next((v for v in variables if write in set(v.accesses)), None)
        if variable is None or (found := _as_scratch(variable)) is None:
            raise Declined(
                f"several iterations may write and read the same part of {write.description};"
                " give it 'local' or 'reduce' if they do"
            )
        scratch.append(found)
        handled.update(variable.accesses)
    results = {
        address
        for variable in variables
        if variable.type and types.is_trivial(variable.type) and _may_be_read_after(variable)
        for address in variable.addresses or ()
    }
    return scratch, results


def _repeated_writes(body: memory.LoopBody) -> list[memory.Access]:
    """Those that may go to the same memory in two iterations."""
    writes: dict[memory.Access, memory.Access] = {}
    # Only pure procedures are called. They write their arguments, and no neighbours of those.
    for access in body.shared:
        if access.writes and access.address is not None:
            argument = replace(access, location=body.memory.locate_data(access.address))
            writes[access] = argument if access.is_assumed else access
    found = memory.conflicts(body, list(writes.values()))
    repeated = {conflict.write.location for conflict in found if not conflict.is_aliasing}
    return [access for access, narrowed in writes.items() if narrowed.location in repeated]


def _may_be_read_back(body: memory.LoopBody, write: memory.Access) -> bool:
    """An element that an iteration reads before it writes it, no other iteration may write."""
    if is_a(write.op, fir.Call, fir.Dispatch):
        return True
    if write.location.is_whole:  # As in a sum without `reduce`.
        return any(
            each.reads and memory.may_overlap(each.location, write.location) for each in body.shared
        )
    after = {write.op: {write.location}}
    return bool(memory.reads_of_old_values(body.region, body.memory.of, after=after)[0])


def _as_scratch(variable: memory.WrittenVariable) -> Scratch | None:
    """None if copies cannot take the variable's place."""
    if not variable.addresses or (type := _type_of_copy(variable.addresses)) is None:
        return None
    copy_in, copy_out = not variable.is_set_before_read, _may_be_read_after(variable)
    # What just one iteration writes keeps its value, and it is not known which copy has that.
    if copy_out and (copy_in or not variable.is_always_set):
        return None
    is_accumulated = copy_in and not isinstance(type, types.Array | types.Record)
    if is_accumulated or variable.location.is_optional:
        return None
    layout = fortran.data_layout(variable.body.loop, allow_default=True)
    size = layout and not types.has_dynamic_size(type) and layout.size_of(type)
    is_on_heap = not size or size.bytes > _MOST_STACK_BYTES
    return Scratch(variable.addresses, type, is_on_heap, copy_in, copy_out)


def _type_of_copy(addresses: list[Value]) -> types.Type | None:
    """That of a variable which a copy of its bytes can stand for, if its size is known."""
    storage, *others = (type_of(storage_form(address)) for address in addresses)
    if not isinstance(storage, types.Pointer) or any(other != storage for other in others):
        return None
    type = storage.element
    if types.is_allocatable(type) or types.has_allocatable_component(type):
        return None
    if not types.has_dynamic_size(type):
        return type
    extents = stated_layout(addresses[0]).extents
    has_size = extents and not any(map(is_assumed_size, extents))
    return type if has_size and types.is_trivial(types.element_type(type)) else None


def _may_be_read_after(variable: memory.WrittenVariable) -> bool:
    """Whether code after the loop, or a later run of the loop, may see what the loop left."""
    location = variable.location
    loop, function = variable.body.loop, enclosing(variable.body.loop, func.Func)
    is_local = location.origin is memory.Origin.ALLOCATED and not location.is_target
    if function is None or not is_local:
        return True
    reads, _ = memory.reads_of_old_values(
        function.body, variable.body.memory.of, after={loop: {location}}
    )
    return any(not (is_inside(read.op, loop) and variable.is_set_before_read) for read in reads)
