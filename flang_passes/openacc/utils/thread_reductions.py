"""Code that reduces a value of any type across the threads of a row or of a block.

MLIR's own lowering of `gpu.all_reduce` races, and knows only numbers and whole blocks.
"""

from __future__ import annotations

from collections.abc import Callable

from mlir import ir

from flang_passes import acc, arith, fir, fortran, nvvm, scf, types
from flang_passes import Builder, Value
from flang_passes import owner_of, to_type, type_of
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.device_memory import WORD_BYTES, bytes_of, element_of, words_of
from flang_passes.openacc.utils.dimensions import ParDim
from flang_passes.openacc.utils.gpu_threads import MOST_ROWS, WARP_SIZE

Combine = Callable[[Builder, Value, Value], Value]

_SHUFFLE_BYTES = 4


def reduce_across_threads(
    builder: Builder, value: Value, combine: Combine, wait: Callable[[Builder], None], *, rows: bool
) -> Value:
    """The total of a row, or with `rows` of the block. All of those threads get the same bits.

    A row must be one thread or whole warps. `wait` makes a barrier for the threads that take part.
    """
    math = fortran.Arithmetic(builder)
    lane, lanes = (f(builder, ParDim.THREAD_X) for f in (gpu_threads.position, gpu_threads.width))
    steps = math.select(math.is_less(1, lanes), WARP_SIZE.bit_length() - 1, 0)

    def with_other_lane(inside: Builder, step: Value, own: Value) -> Value:
        distance = arith.Shli.create(inside, arith.constant(inside, 1), step).result
        return combine(
            inside, own, _exchange(inside, own, fir.convert(inside, distance, types.I32))
        )

    of_warp = _fold(builder, 0, steps, value, with_other_lane)

    warps = math.divide(math.add(lanes, WARP_SIZE - 1), WARP_SIZE)
    first = math.multiply(gpu_threads.position(builder, ParDim.THREAD_Y), warps)
    parts = _shared_array(builder, type_of(value))
    leads = gpu_threads.are_zero(builder, [math.value(math.remainder(lane, WARP_SIZE))])
    own = math.value(math.add(first, math.divide(lane, WARP_SIZE)))
    leader = gpu_threads.open_if(builder, leads)
    fir.store(leader, of_warp, element_of(leader, parts, own))
    wait(builder)
    if rows:
        first, warps = 0, math.multiply(warps, gpu_threads.width(builder, ParDim.THREAD_Y))

    def with_part(inside: Builder, index: Value, total: Value) -> Value:
        return combine(inside, total, fir.load(inside, element_of(inside, parts, index)))

    start = fir.load(builder, element_of(builder, parts, math.value(first)))
    total = _fold(builder, math.add(first, 1), math.add(first, warps), start, with_part)
    wait(builder)  # The next reduction may overwrite the parts.
    return total


def _fold(
    builder: Builder, first: fortran.Term, end: fortran.Term, start: Value, step: Combine
) -> Value:
    """A loop in which `step` is given the index and the value so far."""
    bounds = map(fortran.Arithmetic(builder).value, (first, end, 1))
    low, high, one = bounds
    loop = scf.For.create(builder, low, high, one, [start], result_types=[start.type])
    inside = Builder.in_new_block(loop.region, [types.INDEX, start.type])
    scf.Yield.create(inside, [step(inside, *inside.block.arguments)])
    return loop.result


def _array_of(length: int, element: types.Type) -> types.Type:
    return types.Array((length,), element)


def _shared_array(builder: Builder, type: types.Type) -> Value:
    """An element for each warp of the largest block."""
    words = MOST_ROWS * words_of(type, owner_of(builder.block))
    space = ir.Attribute.parse("#gpu.address_space<workgroup>")
    memref = ir.MemRefType.get([words], to_type(types.I64, builder.context), memory_space=space)
    shared = acc.GpuSharedMemory.create(
        builder, num_copies=1, static_upper_bound_bytes=words * WORD_BYTES, result_type=memref
    )
    return fir.convert(builder, shared.result, types.reference_to(_array_of(MOST_ROWS, type)))


def _exchange(builder: Builder, value: Value, distance: Value) -> Value:
    """The value of the lane whose number differs in one bit. LLVM keeps the slot in registers."""
    type, scope = type_of(value), owner_of(builder.block)
    count = -(-bytes_of(type, scope) // _SHUFFLE_BYTES)
    slot_type = _array_of(words_of(type, scope), types.I64)
    slot = fir.alloca(builder, slot_type)
    fir.store(builder, fir.ZeroBits.create(builder, result_type=slot_type).result, slot)
    whole = fir.convert(builder, slot, types.reference_to(type))
    pieces = fir.convert(builder, slot, types.reference_to(_array_of(count, types.I32)))
    fir.store(builder, value, whole)
    every_lane, last_lane = (arith.constant(builder, n, types.I32) for n in (-1, WARP_SIZE - 1))
    for index in range(count):
        piece = element_of(builder, pieces, index)
        own = fir.load(builder, piece)
        other = nvvm.ShflSync.create(
            builder, every_lane, own, distance, last_lane, kind="bfly", result_type=types.I32
        )
        fir.store(builder, other.result, piece)
    return fir.load(builder, whole)
