"""Loops that try an atomic access until it succeeds, and locks that are made of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flang_passes import arith, fir, fortran, llvm, types
from flang_passes import AnyType, Builder, Value
from flang_passes import nearest_table, owner_of, symbols
from flang_passes.backends.gpu.device import intrinsics, variables

RELAXED, SCOPE = "monotonic", "device"
"""An atomic of OpenACC orders no other memory, and is seen by the threads of one GPU."""

_LOCKS, _LOCK_COUNT = "__flang_py_locks", 1021
_PAUSE_NANOSECONDS = 32


def swap_if(builder: Builder, address: Value, expected: Value, new: Value) -> tuple[Value, Value]:
    """A compare-and-swap. Gives whether it failed, and the value that it found."""
    pair = llvm.Cmpxchg.create(
        builder,
        address,
        expected,
        new,
        success_ordering=RELAXED,
        failure_ordering=RELAXED,
        syncscope=SCOPE,
        result_type=f"!llvm.struct<({new.type}, i1)>",
    ).result
    found = llvm.Extractvalue.create(builder, pair, position=[0], result_type=new.type).result
    return arith.compare(builder, "ne", found, expected), found


def retry(
    builder: Builder, first: Value, attempt: Callable[[Builder, Value], tuple[Value, Value]]
) -> Value:
    """A loop that carries a value. `attempt` gives whether to go on, and the next value."""
    zero, one = arith.constant(builder, 0), arith.constant(builder, 1)
    never, true = arith.constant(builder, 2**62), arith.constant(builder, True, types.I1)
    carried: list[AnyType] = [types.I1, first.type]
    loop = fir.IterateWhile.create(builder, zero, never, one, true, [first], result_types=carried)
    inside = Builder.in_new_block(loop.region, [types.INDEX, *carried])
    fir.Result.create(inside, attempt(inside, inside.block.arguments[2]))
    return loop.results[1]


@contextmanager
def lock(builder: Builder, address: Value) -> Iterator[None]:
    """What is built in the `with` block holds the lock of this address.

    From sm_70 on, the threads of a warp are scheduled apart, so they may wait for each other.
    """
    flag = _flag_of(builder, address)
    free, held = (arith.constant(builder, number, types.I32) for number in (0, 1))

    def attempt(inside: Builder, _: Value) -> tuple[Value, Value]:
        is_taken, found = swap_if(inside, flag, free, held)
        pause = Builder.at_start(fir.if_then(inside, is_taken).entry_block, builder.location)
        intrinsics.call(pause, "nanosleep", [arith.constant(pause, _PAUSE_NANOSECONDS, types.I32)])
        return is_taken, found

    retry(builder, free, attempt)
    llvm.Fence.create(builder, ordering="acq_rel", syncscope=SCOPE)
    yield
    llvm.Fence.create(builder, ordering="acq_rel", syncscope=SCOPE)
    llvm.Store.create(builder, free, flag, alignment=4, ordering=RELAXED, syncscope=SCOPE)


def _flag_of(builder: Builder, address: Value) -> Value:
    """Variables share a table of locks, by their addresses."""
    user = owner_of(builder.block)
    if (table := fir.Global.of(symbols(user).lookup(user, _LOCKS))) is None:
        module = nearest_table(user)
        assert module is not None
        type = f"!fir.array<{_LOCK_COUNT}xi32>"
        table = fir.Global.create(
            Builder.at_start(module.regions[0].blocks[0], builder.location),
            sym_name=_LOCKS,
            symref=_LOCKS,
            type=type,
        )
        variables.define_as_zeros(table, "linkonce")
    math = fortran.Arithmetic(builder)
    number = math.value(fir.convert(builder, address, types.I64))
    index = arith.Remui.create(builder, number, math.value(_LOCK_COUNT)).result
    flag = fir.CoordinateOf.create(
        builder,
        fir.address_of(builder, table),
        [index],
        base_type=types.reference_to(table.type),
        result_type=types.reference_to(types.I32),
    )
    return fir.convert(builder, flag.result, types.LLVM_PTR)
