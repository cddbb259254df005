"""Variables without a locality specifier that several iterations use as scratch space.

Fortran lets each iteration set a variable and then read it (F2018 11.1.7.5), so threads cannot
share such a variable. All other independence is the author's promise, and is not checked.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from flang_passes.analysis.memory.access import Access
from flang_passes.analysis.memory.accesses import Accesses
from flang_passes.analysis.memory.dependence import conflicts
from flang_passes.analysis.memory.flow import reads_of_old_values
from flang_passes.analysis.memory.locations import Location, Origin, may_overlap
from flang_passes.analysis.memory.loop_values import Counter, LoopBody
from flang_passes.analysis.memory.loop_variables import WrittenVariable, written_variables
from flang_passes.dialects import arith, fir, func, hlfir, omp, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.constraints import is_trivial
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.sizes import data_layout
from flang_passes.ir import Value
from flang_passes.ir.cloning import Mapping
from flang_passes.ir.traversal import defining_op, enclosing, is_a, is_inside
from flang_passes.openmp.utils.bounds import (
    is_allocatable,
    is_assumed_size,
    stated_layout,
    storage_form,
)
from flang_passes.openmp.utils.components import holds_allocatable

from .errors import Unsupported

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

    `own` are the addresses of which each thread has a copy already. Raises `Unsupported`.
    """
    # The threads divide only the first index.
    first = Counter(op.entry_block.arguments[0], op.lower_bound[0], op.upper_bound[0], op.step[0])
    body = LoopBody(op.operation, [first], Accesses(), own)
    variables = written_variables(body)
    scratch: list[Scratch] = []
    handled: set[Access] = set()
    for write in _repeated_writes(body):
        if write in handled or not _may_be_read_back(body, write):
            continue
        variable = next((v for v in variables if write in v.accesses), None)
        if variable is None or (found := _as_scratch(variable)) is None:
            raise Unsupported(
                f"several iterations may write and read the same part of {write.description};"
                " give it 'local' or 'reduce' if they do"
            )
        scratch.append(found)
        handled.update(variable.accesses)
    results = {
        address
        for variable in variables
        if variable.type and is_trivial(variable.type) and _may_be_read_after(variable)
        for address in variable.addresses or ()
    }
    return scratch, results


def _repeated_writes(body: LoopBody) -> list[Access]:
    """Those that may go to the same memory in two iterations."""
    # Only pure procedures are called, which write nothing but their arguments.
    writes = {
        replace(access, location=body.memory.locate_data(access.address))
        if access.is_assumed
        else access: access
        for access in body.shared
        if access.writes and access.address is not None
    }
    found = conflicts(body, list(writes))
    repeated = {conflict.write.location for conflict in found if not conflict.is_aliasing}
    return [access for narrowed, access in writes.items() if narrowed.location in repeated]


def _may_be_read_back(body: LoopBody, write: Access) -> bool:
    """An element that an iteration reads before it writes it, no other iteration may write."""
    if is_a(write.op, fir.Call, fir.Dispatch):
        return True
    if write.location.is_whole:  # As in a sum without `reduce`.
        return any(
            each.reads and may_overlap(each.location, write.location) for each in body.shared
        )
    after = {write.op: {write.location}}
    return bool(reads_of_old_values(body.region, body.memory.of, after=after)[0])


def _as_scratch(variable: WrittenVariable) -> Scratch | None:
    """None if copies cannot take the variable's place."""
    if not variable.addresses or (type := _type_of_copy(variable.addresses)) is None:
        return None
    copy_in, copy_out = not variable.is_set_before_read, _may_be_read_after(variable)
    # What just one iteration writes keeps its value, and it is not known which copy has that.
    if copy_out and (copy_in or not variable.is_always_set):
        return None
    if variable.location.is_optional or (
        copy_in and not isinstance(type, types.Array | types.Record)
    ):
        return None
    layout = data_layout(variable.body.loop, allow_default=True)
    size = layout and not types.has_dynamic_size(type) and layout.size_of(type)
    is_on_heap = not size or size.bytes > _MOST_STACK_BYTES
    return Scratch(variable.addresses, type, is_on_heap, copy_in, copy_out)


def _type_of_copy(addresses: list[Value]) -> types.Type | None:
    """That of a variable which a copy of its bytes can stand for, if its size is known."""
    storage, *others = (type_of(storage_form(address)) for address in addresses)
    if not isinstance(storage, types.Pointer) or any(other != storage for other in others):
        return None
    type = storage.element
    if is_allocatable(type) or holds_allocatable(type):
        return None
    if not types.has_dynamic_size(type):
        return type
    extents = stated_layout(addresses[0]).extents
    has_size = extents and not any(map(is_assumed_size, extents))
    return type if has_size and is_trivial(types.scalar(type)) else None


def _may_be_read_after(variable: WrittenVariable) -> bool:
    """Whether code after the loop, or a later run of the loop, may see what the loop left."""
    location: Location = variable.location
    loop, function = variable.body.loop, enclosing(variable.body.loop, func.Func)
    is_local = location.origin is Origin.ALLOCATED and not location.is_target
    if function is None or not is_local:
        return True
    reads, _ = reads_of_old_values(function.body, variable.body.memory.of, after={loop: {location}})
    reads = [
        r
        for r in reads
        if isinstance(r.location.root, str) or not defining_op(r.location.root, fir.Call)
    ]
    return any(not (is_inside(read.op, loop) and variable.is_set_before_read) for read in reads)


def make_copies(
    scratch: list[Scratch], thread: Builder, end: Builder, mapping: Mapping
) -> dict[Value, Value]:
    """Map each variable to a copy for the thread. Gives the variable of each copy to write back."""
    copied_out = {}
    for variable in scratch:
        original = mapping.get(variable.addresses[0], variable.addresses[0])
        storage = _allocate(thread, end, variable, original)
        for address in variable.addresses:
            mapping.update(_forms_of_copy(thread, address, mapping.get(address, address), storage))
        if variable.copy_in:
            _copy(thread, original, mapping[variable.addresses[0]])
        if variable.copy_out:
            copied_out[mapping[variable.addresses[0]]] = original
    return copied_out


def _allocate(thread: Builder, end: Builder, variable: Scratch, original: Value) -> Value:
    if not variable.is_on_heap:
        return fir.alloca(thread, variable.type)
    shape = variable.type.shape if isinstance(variable.type, types.Array) else None
    pairs = zip(stated_layout(original).extents, shape or (), strict=False)
    extents = [fir.convert(thread, value, types.INDEX) for value, fixed in pairs if fixed is None]
    heap = types.Pointer("!fir.heap", variable.type)
    memory = fir.Allocmem.create(thread, shape=extents, in_type=variable.type, result_type=heap)
    fir.Freemem.create(end, memory.result)
    return fir.convert(thread, memory.result, types.reference_to(variable.type))


def _forms_of_copy(thread: Builder, address: Value, original: Value, storage: Value) -> Mapping:
    """What stands for an address, and for the other result of its declaration."""
    declare, model = defining_op(address, hlfir.Declare), defining_op(original, hlfir.Declare)
    if declare is None or model is None:
        return {address: fir.convert(thread, storage, address.type)}
    copy = hlfir.Declare.create(
        thread,
        fir.convert(thread, storage, model.memref.type),
        model.shape,
        model.typeparams,
        uniq_name=model.uniq_name,
        result_types=[result.type for result in declare.results],
    )
    return dict(zip(declare.results, copy.results, strict=True))


def _copy(builder: Builder, source: Value, destination: Value) -> None:
    data = types.pointee(type_of(source))
    if not isinstance(type_of(source), types.Pointer) or types.has_dynamic_size(data):
        hlfir.Assign.create(builder, source, destination)
    elif isinstance(data, types.Array | types.Character | types.Record):
        fir.Copy.create(builder, source, destination, no_overlap=True)
    else:
        fir.store(builder, fir.load(builder, source), destination)


def copy_out(nest: omp.LoopNest, bounds: list[Value], copies: dict[Value, Value]) -> None:
    """In the last iteration, give the variables the values of their copies."""
    if not copies:
        return
    builder = Builder.before_terminator(nest.region.blocks[len(nest.region.blocks) - 1])
    zero = arith.constant(builder, 0)
    remaining = zero
    for index, upper, step in zip(
        nest.entry_block.arguments, bounds[1::3], bounds[2::3], strict=True
    ):
        distance = arith.Subi.create(builder, upper, index).result
        steps = arith.Divsi.create(builder, distance, step).result
        remaining = arith.Ori.create(builder, remaining, steps).result
    is_last = fir.if_then(builder, arith.compare(builder, "eq", remaining, zero))
    for copy, original in copies.items():
        _copy(Builder.before_terminator(is_last.entry_block), copy, original)
