"""The compute construct around a loop on device data."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import acc, fir, memory, sources, types
from flang_passes import Builder, Value
from flang_passes import defining_op, find, is_defined_inside, live_ins, move_before, replace
from flang_passes import type_of
from flang_passes.backends.gpu.cuda_fortran import runtime
from flang_passes.openacc.utils.device_data import is_device_value

ANY_DEVICE = ["none"]


def enclose(
    loop: acc.Loop, stream: Value | None, gangs: Sequence[Value] = (), lanes: Sequence[Value] = ()
) -> None:
    """The host goes on at once, as after any launch, unless it must have a result."""
    builder = Builder.before(loop)
    _load_descriptors_before(loop)
    queue = runtime.call(builder, "queue", stream or runtime.no_stream(builder)).result
    # In `kernels`, the scalars that a loop sets are copied back.
    kind = acc.Parallel if loop.independent else acc.Kernels
    construct = kind.create(
        builder,
        async_operands=[queue],
        async_operands_device_type=ANY_DEVICE,
        num_gangs=gangs,
        num_gangs_segments=[1] if gangs else None,
        num_gangs_device_type=ANY_DEVICE if gangs else None,
        vector_length=lanes,
        vector_length_device_type=ANY_DEVICE if lanes else None,
    )
    inside = Builder.in_new_block(construct.region)
    reductions = [defining_op(copy, acc.Reduction) for copy in loop.reduction_operands]
    end = (acc.Yield if loop.independent else acc.Terminator).create(inside)
    for op in (*filter(None, reductions), loop):
        move_before(op, end)
    if reductions or not loop.independent or any(map(_is_copied, live_ins(construct))):
        acc.Wait.create(Builder.after(construct), [queue])


def _is_copied(value: Value) -> bool:
    """Whether the construct will map it. A scalar goes with the launch."""
    is_scalar = types.is_trivial(types.pointee(type_of(value)))
    return sources.is_address(value) and not is_scalar and not is_device_value(value)


def _load_descriptors_before(loop: acc.Loop) -> None:
    """The descriptor of a device array is the host's. The kernel gets its value."""
    accesses = memory.Accesses()
    loaded: dict[Value, list[fir.Load]] = {}
    for load in find(loop, fir.Load):
        if types.is_box_address(type_of(load.memref)) and not is_defined_inside(load.memref, loop):
            loaded.setdefault(load.memref, []).append(load)
    changed = {store.memref for store in find(loop, fir.Store)}
    hoisted = [
        address
        for address in loaded
        if address not in changed
        and is_device_value(address)
        and not accesses.locate(address).is_optional
    ]
    for address in hoisted:
        descriptor = fir.load(Builder.before(loop), address)
        for load in loaded[address]:
            replace(load, descriptor)
