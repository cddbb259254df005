"""The value that a private variable has after its loop: that of the last iteration that set it.

It is a reduction on pairs of an iteration's number and a value, which keeps the larger number. So
it holds in whatever order the iterations run.
"""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import acc, arith, fir, fortran, func, memory, types
from flang_passes import Builder, Value
from flang_passes import exits, type_of
from flang_passes.openacc.passes.acc_parallelize_kernels.planning import LoopPlan, Private, is_local
from flang_passes.openacc.utils.iterations import iteration_count, iteration_number
from flang_passes.openacc.utils.new_reductions import add_reduction

_NEVER_SET = -1


def read_afterwards(
    function: func.Func, plans: Sequence[LoopPlan], accesses: memory.Accesses
) -> set[memory.Location]:
    """The private variables of a function's loops whose last values may be needed."""
    private = {plan.loop.operation: {each.location for each in plan.privates} for plan in plans}
    local = {loop: set(filter(is_local, locations)) for loop, locations in private.items()}
    reads, _ = memory.reads_of_old_values(function.body, accesses.of, after=local)
    read = {access.location for access in reads}
    return {
        variable.location
        for plan in plans
        for variable in plan.privates
        if variable.can_keep_last_value
        and (
            not is_local(variable.location)
            or any(memory.may_overlap(variable.location, each) for each in read)
        )
    }


def keep_last_value(loop: acc.Loop, private: Private, copy: Value) -> None:
    before = Builder.before(loop)
    last = _Pair(fir.alloca(before, types.Tuple((types.I64, private.type))), private.type)
    last.clear(before)

    def start(builder: Builder, address: Value) -> None:
        _Pair(address, private.type).clear(builder)

    def join(builder: Builder, total: Value, part: Value) -> None:
        other = _Pair(part, private.type)
        number = fir.load(builder, other.number(builder))
        _Pair(total, private.type).offer(builder, number, other.value(builder))

    name = f"last_{fortran.type_in_name(private.type)}"
    own = _Pair(add_reduction(loop, last.address, name, "max", start, join), private.type)

    entry = Builder.at_start(loop.entry_block)
    set_in = fir.alloca(entry, types.I64)
    fir.store(entry, arith.constant(entry, _NEVER_SET, types.I64), set_in)
    math, position = fortran.Arithmetic(entry), iteration_number(entry, loop)
    iteration = fir.convert(entry, math.value(position), types.I64)
    if private.is_always_set:  # Then only the last iteration copies its value.
        is_early = math.is_less(math.add(position, 1), iteration_count(before, loop))
        offered = math.value(math.select(is_early, _NEVER_SET, position))
        fir.store(entry, fir.convert(entry, offered, types.I64), set_in)
    else:
        for write in private.writes:
            fir.store(Builder.after(write.op), iteration, set_in)
    for end in map(Builder.before, exits(loop.region)):
        own.offer(end, fir.load(end, set_in), copy)

    after = Builder.after(loop)
    number, never = (
        fir.load(after, last.number(after)),
        arith.constant(after, _NEVER_SET, types.I64),
    )
    was_set = Builder.at_start(
        fir.if_then(after, arith.compare(after, "ne", number, never)).entry_block
    )
    _copy(was_set, last.value(was_set), fortran.address_in(was_set, private.addresses[0]))


def _copy(builder: Builder, source: Value, target: Value) -> None:
    if types.is_trivial(types.pointee(type_of(source))):
        fir.store(builder, fir.load(builder, source), target)
    else:
        fir.Copy.create(builder, source, fir.convert(builder, target, source.type), no_overlap=True)


class _Pair:
    """The address of an iteration's number and of the value that it set."""

    def __init__(self, address: Value, type: types.Type) -> None:
        self.address, self._type = address, type

    def number(self, builder: Builder) -> Value:
        return self._member(builder, 0, types.I64)

    def value(self, builder: Builder) -> Value:
        return self._member(builder, 1, self._type)

    def _member(self, builder: Builder, position: int, type: types.Type) -> Value:
        return fir.CoordinateOf.create(
            builder,
            self.address,
            [arith.constant(builder, position, types.I32)],
            base_type=self.address.type,
            result_type=types.reference_to(type),
        ).result

    def clear(self, builder: Builder) -> None:
        fir.store(builder, arith.constant(builder, _NEVER_SET, types.I64), self.number(builder))

    def offer(self, builder: Builder, number: Value, value_address: Value) -> None:
        is_later = arith.compare(builder, "sgt", number, fir.load(builder, self.number(builder)))
        inside = Builder.at_start(fir.if_then(builder, is_later).entry_block)
        fir.store(inside, number, self.number(inside))
        _copy(inside, value_address, self.value(inside))
