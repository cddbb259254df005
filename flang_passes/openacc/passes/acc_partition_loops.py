"""The pass `acc-partition-loops`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fortran, openacc, scf
from flang_passes import Builder, InvalidOperation, Pass, Report, Value
from flang_passes import add_argument, erase_arguments, find, move_to, replace_uses, set_attribute
from flang_passes.openacc import ParDim
from flang_passes.openacc.utils import gpu_threads
from flang_passes.openacc.utils.dimensions import canonical_par_dims
from flang_passes.openacc.utils.gpu_team import loop_dims

_Place = tuple[fortran.Term, fortran.Term]
"""A thread's number among some threads, and how many those are."""


@dataclass(frozen=True)
class AccPartitionLoops(Pass):
    """Put each shared loop in a loop for each of its GPU dimensions, and make it stride over them.

    Neighbouring lanes get neighbouring iterations, so that their accesses coalesce.
    """

    name = "acc-partition-loops"

    def run(self, module: ir.Operation, report: Report) -> None:
        for region in find(module, acc.ComputeRegion):
            for loop in find(region, scf.Parallel):
                if dims := loop_dims(loop):
                    if len(loop.step) != 1 or len(loop.results):
                        raise InvalidOperation(
                            loop, "must have one induction variable, and no result"
                        )
                    _partition(loop, canonical_par_dims(dims))
                    report.count("loops partitioned")


def _partition(loop: scf.Parallel, dims: list[ParDim]) -> None:
    builder, places = Builder.before(loop), {}
    for dim in dims:
        math, width = fortran.Arithmetic(builder), gpu_threads.width(builder, dim)
        over = scf.Parallel.create(builder, [math.value(0)], [width], [math.value(1)])
        openacc.set_par_dims(over, [dim])
        inside = Builder.in_new_block(over.region, [math.type])
        builder = Builder.before(scf.Reduce.create(inside))
        places[dim] = inside.block.arguments[0], width
    move_to(loop, builder.point)
    openacc.update_par_dims(loop, openacc.seq_par_dims())
    math = fortran.Arithmetic(Builder.before(loop))
    if (chunk := openacc.chunk_size(loop)) is not None:
        gang = _flattened(math, [places.pop(dim) for dim in dims if dim.is_block])
        _keep_chunks_of(math, loop, gang, chunk)
        set_attribute(loop, "acc.chunk_size", None)
    number, total = _flattened(math, list(places.values()))
    (first,), (step,) = loop.lower_bound, loop.step
    loop.lower_bound = [math.value(math.add(first, math.multiply(number, step)))]
    loop.step = [math.value(math.multiply(total, step))]


def _flattened(math: fortran.Arithmetic, places: list[tuple[Value, Value]]) -> _Place:
    """The last dimension varies fastest."""
    number: fortran.Term = 0
    total: fortran.Term = 1
    for position, width in places:
        number = (
            position
            if isinstance(number, int)
            else math.add(math.multiply(number, width), position)
        )
        total = math.multiply(total, width)
    return number, total


def _keep_chunks_of(math: fortran.Arithmetic, loop: scf.Parallel, gang: _Place, chunk: int) -> None:
    """Make the loop count only one gang's iterations, where gangs take chunks in turn."""
    (first,), (end,), (step,) = loop.lower_bound, loop.upper_bound, loop.step
    span = math.add(math.subtract(end, first), math.subtract(step, 1))
    trips = math.maximum(math.divide(span, step), 0)
    start, turn = (math.multiply(each, chunk) for each in gang)
    in_last_turn = math.subtract(math.remainder(trips, turn), start)
    whole_turns = math.multiply(math.divide(trips, turn), chunk)
    count = math.add(whole_turns, math.maximum(math.minimum(in_last_turn, chunk), 0))
    loop.lower_bound, loop.upper_bound, loop.step = ([math.value(each)] for each in (0, count, 1))

    (old,) = loop.entry_block.arguments
    own = add_argument(loop.entry_block, math.type)
    math = fortran.Arithmetic(Builder.at_start(loop.entry_block))
    earlier_turns = math.multiply(math.divide(own, chunk), turn)
    trip = math.add(math.add(earlier_turns, start), math.remainder(own, chunk))
    replace_uses(old, math.value(math.add(first, math.multiply(trip, step))))
    erase_arguments(loop.entry_block, [old])
