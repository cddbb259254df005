"""From `acc.loop` to loops of `scf`, which count from 0 by 1 whatever the bounds and the step."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from mlir import ir

from flang_passes import acc, fortran, scf, value_bounds
from flang_passes import Builder, InvalidOperation, Op, Value
from flang_passes import add_argument, discardable_attributes, erase, erase_arguments, exits
from flang_passes import has_uses, induction_variables, known_integer, move_blocks
from flang_passes import move_to_execute_region, replace, replace_uses, runs_to_its_end
from flang_passes import set_attribute
from flang_passes.openacc.utils.regions import yielded_types


def check_loop(loop: acc.Loop) -> None:
    """Raise unless one of the functions below can replace this loop."""
    variables = list(loop.entry_block.arguments)
    if any(len(group) != len(variables) for group in (loop.lowerbound, loop.upperbound, loop.step)):
        raise InvalidOperation(loop, "needs bounds and a step for each induction variable")
    if not all(isinstance(value.type, ir.IntegerType | ir.IndexType) for value in variables):
        raise InvalidOperation(loop, "needs induction variables of integer or index type")
    if any(known_integer(step) == 0 for step in loop.step):
        raise InvalidOperation(loop, "has a step of zero")
    if variables and len(loop.results):
        raise InvalidOperation(loop, "cannot be lowered with both induction variables and results")
    for end in exits(loop.region):
        if yielded_types(end) != list(loop.results.types):
            raise InvalidOperation(end, "must yield the results of its loop")


class _Range:
    """The values of one induction variable. Making it inserts the ops that count them."""

    def __init__(self, builder: Builder, bounds: Sequence[Value], inclusive: bool) -> None:
        widest = max((value.type for value in bounds), key=value_bounds.width_of)
        type = widest if value_bounds.width_of(widest) > value_bounds.INDEX_WIDTH else None
        # The distance between the bounds may not fit in an index, although each of them does.
        self.may_wrap = sum(map(value_bounds.magnitude, bounds)) + 1 >= 1 << (
            value_bounds.INDEX_WIDTH - 1
        )
        math = fortran.Arithmetic(builder, type, may_wrap=self.may_wrap)
        self.type = math.type
        self.first, last, self.step = map(math.term, bounds)
        first, step = known_integer(self.first), known_integer(self.step)
        is_constant = None not in (first, step, known_integer(last))
        last_is_count = type is None and step == 1 and first == (1 if inclusive else 0)
        if self.may_wrap and not is_constant and not last_is_count:
            count = self._wide_count(math, last, inclusive)
        else:
            count = self._count(math, last, inclusive)
        self.count = fortran.Arithmetic(builder).term(
            max(count, 0) if isinstance(count, int) else count
        )
        """Zero or less for an empty range."""

    def _count(self, math: fortran.Arithmetic, last: fortran.Term, inclusive: bool) -> fortran.Term:
        offset = math.subtract(self.step, self.first)
        if not inclusive:
            offset = math.subtract(offset, math.direction(self.step))
        return math.divide(math.add(last, offset), self.step)

    def _wide_count(
        self, math: fortran.Arithmetic, last: fortran.Term, inclusive: bool
    ) -> fortran.Term:
        """Takes the distance between the bounds as an unsigned number, which always holds it."""
        downwards = math.is_less(self.step, 0)
        low = math.select(downwards, last, self.first)
        high = math.select(downwards, self.first, last)
        stride = math.select(downwards, math.subtract(0, self.step), self.step)
        distance = math.subtract(math.subtract(high, low), 0 if inclusive else 1)
        count = math.add(math.divide_unsigned(distance, stride), 1)
        if inclusive:
            return math.select(math.is_less(high, low), 0, count)
        return math.select(math.is_less(low, high), count, 0)

    def at(self, builder: Builder, trip: fortran.Term) -> fortran.Term:
        math = fortran.Arithmetic(builder, self.type, may_wrap=self.may_wrap)
        return math.add(math.multiply(math.term(trip), self.step), self.first)


class _Replacement:
    """Builds the `scf` loops that replace an `acc.loop`. Creating it inserts the trip counts."""

    def __init__(self, loop: acc.Loop) -> None:
        self.loop = loop
        self.variables = induction_variables(loop)
        self.builder = Builder.before(loop)
        self.math = fortran.Arithmetic(self.builder)
        self.zero, self.one = self.math.value(0), self.math.value(1)
        controls = zip(loop.lowerbound, loop.upperbound, loop.step, strict=True)
        inclusive = loop.inclusive_upperbound or [False] * len(self.variables)
        self.ranges = [
            _Range(self.builder, *pair) for pair in zip(controls, inclusive, strict=False)
        ]
        self.counts = [range_.count for range_ in self.ranges]

    def new_for(self, builder: Builder, count: Value) -> scf.For:
        return scf.For.create(builder, self.zero, count, self.one)

    def move_body(self, new: scf.For | scf.Parallel, counters: int = 1) -> list[Value]:
        """Give the body to a new loop, with new block arguments that count its trips from 0."""
        old = self.loop.region
        if runs_to_its_end(old):
            erase(*exits(old))
            move_blocks(old, new.region)
        else:
            move_to_execute_region(Builder.in_new_block(new.region), old)
        terminator = scf.Yield if isinstance(new, scf.For) else scf.Reduce
        terminator.create(Builder.at_end(new.entry_block))
        return [add_argument(new.entry_block, self.math.type) for _ in range(counters)]

    def rebuild_variables(self, builder: Builder, trips: Sequence[fortran.Term]) -> None:
        """Compute the induction variables from the number of each one's trip."""
        for variable, range_, trip in zip(self.variables, self.ranges, trips, strict=True):
            if has_uses(variable):
                value = fortran.Arithmetic(builder, variable.type).value(range_.at(builder, trip))
                replace_uses(variable, value)
        erase_arguments(ir.BlockArgument(self.variables[0]).owner, self.variables)

    def total_count(self) -> Value:
        """The trips of the whole nest."""
        if len(self.counts) > 1:
            # Or else two empty ranges would have a positive product.
            self.counts = [self.math.maximum(count, 0) for count in self.counts]
        return self.math.value(
            reduce(fortran.Arithmetic(self.builder, may_wrap=True).multiply, self.counts)
        )

    def rebuild_collapsed(self, builder: Builder, trip: fortran.Term) -> None:
        """Compute the induction variables from a trip of the whole nest."""
        math, trips = fortran.Arithmetic(builder), [trip]
        for count in reversed(self.counts[1:]):
            trips[:1] = [math.divide(trips[0], count), math.remainder(trips[0], count)]
        self.rebuild_variables(builder, trips)

    def finish(self, new: Op, *, collapsed: bool) -> ir.Operation:
        if collapsed and len(self.ranges) > 1:
            set_attribute(new, "acc.collapse_count", len(self.ranges))
        return _replace(self.loop, new.operation)


def copy_annotations(old: Op, new: ir.Operation) -> None:
    """Hand on the attributes that are not an op's own, such as `llvm.loop_annotation`."""
    for name, attribute in discardable_attributes(old).items():
        set_attribute(new, name, attribute)


def _replace(loop: acc.Loop, new: ir.Operation) -> ir.Operation:
    copy_annotations(loop, new)
    replace(loop, new.results)
    return new


def to_parallel(loop: acc.Loop) -> ir.Operation:
    """Replace a loop with an `scf.parallel` of as many dimensions."""
    nest = _Replacement(loop)
    counts = [nest.math.value(count) for count in nest.counts]
    depth = len(counts)
    new = scf.Parallel.create(nest.builder, [nest.zero] * depth, counts, [nest.one] * depth)
    trips = nest.move_body(new, depth)
    nest.rebuild_variables(Builder.at_start(new.entry_block), trips)
    return nest.finish(new, collapsed=True)


def to_for_nest(loop: acc.Loop) -> ir.Operation:
    """Replace a loop with an `scf.for` for each induction variable, and give the outermost."""
    nest = _Replacement(loop)
    first, *others = [nest.math.value(count) for count in nest.counts]
    outer = inner = nest.new_for(nest.builder, first)
    trips: list[Value] = []
    for count in others:
        inside = Builder.in_new_block(inner.region, [nest.math.type])
        trips += inside.block.arguments
        inner = nest.new_for(inside, count)
        scf.Yield.create(inside)
    trips += nest.move_body(inner)
    nest.rebuild_variables(Builder.at_start(inner.entry_block), trips)
    return nest.finish(outer, collapsed=False)


def to_collapsed_for(loop: acc.Loop) -> ir.Operation:
    """Replace a loop with one `scf.for`, in which the last induction variable varies fastest."""
    nest = _Replacement(loop)
    new = nest.new_for(nest.builder, nest.total_count())
    (trip,) = nest.move_body(new)
    nest.rebuild_collapsed(Builder.at_start(new.entry_block), trip)
    return nest.finish(new, collapsed=True)


def to_chunks(
    loop: acc.Loop, size: Value, *, is_parallel: bool
) -> tuple[ir.Operation, ir.Operation]:
    """Replace a loop with an `scf.parallel` over chunks of its iterations, and a loop over each.

    Gives both. `is_parallel` says whether the inner one is an `scf.parallel` or an `scf.for`.
    """
    nest = _Replacement(loop)
    math, total = nest.math, nest.total_count()
    length = math.maximum(math.term(size), 1)
    chunks = math.value(math.divide(math.add(total, math.subtract(length, 1)), length))
    outer = scf.Parallel.create(nest.builder, [nest.zero], [chunks], [nest.one])
    math = fortran.Arithmetic(Builder.in_new_block(outer.region, [math.type]))
    start = math.multiply(outer.entry_block.arguments[0], length)
    count = math.value(math.minimum(length, math.subtract(total, start)))
    inner: scf.For | scf.Parallel
    if is_parallel:
        inner = scf.Parallel.create(math.builder, [nest.zero], [count], [nest.one])
    else:
        inner = nest.new_for(math.builder, count)
    scf.Reduce.create(math.builder)
    (trip,) = nest.move_body(inner)
    builder = Builder.at_start(inner.entry_block)
    nest.rebuild_collapsed(builder, fortran.Arithmetic(builder).add(start, trip))
    return nest.finish(outer, collapsed=False), inner.operation


def to_execute_region(loop: acc.Loop) -> ir.Operation:
    """Replace a loop that has no induction variables with its body, which runs once."""
    results = loop.results.types
    return _replace(
        loop, move_to_execute_region(Builder.before(loop), loop.region, results).operation
    )


def drop_tiles(loop: acc.Loop) -> None:
    """Take away the `tile` clause, for all types of device."""
    loop.tile_operands = []
    loop.tile_operands_segments = loop.tile_operands_device_type = None
