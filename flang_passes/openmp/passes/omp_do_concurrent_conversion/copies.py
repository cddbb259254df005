"""Each thread's copies of the scratch variables."""

from __future__ import annotations

from flang_passes import arith, fir, hlfir, omp, types
from flang_passes import Builder, IRMapping, Value
from flang_passes import defining_op, type_of
from flang_passes.openmp.utils.bounds import stated_layout

from .scratch import Scratch


def make_copies(
    scratch: list[Scratch], thread: Builder, end: Builder, mapping: IRMapping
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
    heap = fir.Allocmem.create(thread, shape=extents, in_type=variable.type)
    fir.Freemem.create(end, heap.result)
    return fir.convert(thread, heap.result, types.reference_to(variable.type))


def _forms_of_copy(thread: Builder, address: Value, original: Value, storage: Value) -> IRMapping:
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
