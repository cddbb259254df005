"""From `acc.loop` to loops of `scf`, which count from 0 by 1 whatever the bounds and the step."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from mlir import ir

from flang_passes.analysis.value_bounds import INDEX_WIDTH, width_of
from flang_passes.dialects import ops
from flang_passes.dialects.build import Builder, set_attribute
from flang_passes.dialects.spec import SEGMENTS
from flang_passes.ir import Value, editing
from flang_passes.ir.blocks import move_blocks
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.traversal import has_uses
from flang_passes.openacc.arithmetic import Arithmetic, Term, known_integer, magnitude
from flang_passes.openacc.regions import (
    body_of,
    exits,
    is_straight,
    move_to_execute_region,
    yielded_types,
)

_CONTROL = ("lowerbound", "upperbound", "step")


def induction_variables(loop: ir.Operation) -> list[Value]:
    """There are none if the body does the looping, by branches or by loops of its own."""
    return list(body_of(loop).blocks[0].arguments)


def check_loop(loop: ir.Operation) -> None:
    """Raise unless one of the functions below can replace this loop."""
    variables = induction_variables(loop)
    groups = ops.operand_groups(loop)
    if any(len(groups[name]) != len(variables) for name in _CONTROL):
        raise InvalidOperation(loop, "needs bounds and a step for each induction variable")
    if not all(isinstance(value.type, ir.IntegerType | ir.IndexType) for value in variables):
        raise InvalidOperation(loop, "needs induction variables of integer or index type")
    if any(known_integer(step) == 0 for step in groups["step"]):
        raise InvalidOperation(loop, "has a step of zero")
    if variables and len(loop.results):
        raise InvalidOperation(loop, "cannot be lowered with both induction variables and results")
    for end in exits(body_of(loop)):
        if yielded_types(end) != list(loop.results.types):
            raise InvalidOperation(end, "must yield the results of its loop")


class _Range:
    """The values of one induction variable. Making it inserts the ops that count them."""

    def __init__(self, builder: Builder, bounds: Sequence[Value], inclusive: bool) -> None:
        widest = max((value.type for value in bounds), key=width_of)
        type = widest if width_of(widest) > INDEX_WIDTH else None
        # The distance between the bounds may not fit in an index, although each of them does.
        self.may_wrap = sum(map(magnitude, bounds)) + 1 >= 1 << (INDEX_WIDTH - 1)
        math = Arithmetic(builder, type, may_wrap=self.may_wrap)
        self.type = math.type
        self.first, last, self.step = map(math.term, bounds)
        first, step = known_integer(self.first), known_integer(self.step)
        is_constant = None not in (first, step, known_integer(last))
        last_is_count = type is None and step == 1 and first == (1 if inclusive else 0)
        if self.may_wrap and not is_constant and not last_is_count:
            count = self._wide_count(math, last, inclusive)
        else:
            count = self._count(math, last, inclusive)
        self.count = Arithmetic(builder).term(max(count, 0) if isinstance(count, int) else count)
        """Zero or less for an empty range."""

    def _count(self, math: Arithmetic, last: Term, inclusive: bool) -> Term:
        offset = math.subtract(self.step, self.first)
        if not inclusive:
            offset = math.subtract(offset, math.direction(self.step))
        return math.divide(math.add(last, offset), self.step)

    def _wide_count(self, math: Arithmetic, last: Term, inclusive: bool) -> Term:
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

    def at(self, builder: Builder, trip: Term) -> Term:
        math = Arithmetic(builder, self.type, may_wrap=self.may_wrap)
        return math.add(math.multiply(math.term(trip), self.step), self.first)


class _Nest:
    """A loop on its way to be replaced."""

    def __init__(self, loop: ir.Operation) -> None:
        self.loop = loop
        self.builder = Builder.before(loop)
        self.math = Arithmetic(self.builder)
        self.zero, self.one = self.math.value(0), self.math.value(1)
        groups = ops.operand_groups(loop)
        listed = loop.attributes.get("inclusiveUpperbound")
        inclusive = [] if listed is None else list(ir.DenseBoolArrayAttr(listed))
        self.ranges = [
            _Range(self.builder, bounds, bool(inclusive) and inclusive[number])
            for number, bounds in enumerate(zip(*(groups[name] for name in _CONTROL), strict=True))
        ]
        self.counts = [range_.count for range_ in self.ranges]

    def new_for(self, builder: Builder, count: Value) -> ir.Operation:
        return builder.create("scf.for", [self.zero, count, self.one], regions=1)

    def take_body(self, new: ir.Operation, trips: int, terminator: str) -> ir.Block:
        """Give the body to a new loop. Its last `trips` arguments are new, and count from 0."""
        old = body_of(self.loop)
        self.variables = induction_variables(self.loop)
        if is_straight(old):
            ends = exits(old)
            move_blocks(old, body_of(new))
            block = body_of(new).blocks[0]
            editing.erase(*ends)
        else:
            block = editing.add_block(body_of(new))
            move_to_execute_region(Builder.at_end(block), old)
        Builder.at_end(block).create(terminator)
        for _ in range(trips):
            editing.add_argument(block, self.math.type, new.location)
        return block

    def bind(self, builder: Builder, trips: Sequence[Term]) -> None:
        """Compute the induction variables from the number of each one's trip."""
        for variable, range_, trip in zip(self.variables, self.ranges, trips, strict=True):
            if has_uses(variable):
                value = Arithmetic(builder, variable.type).value(range_.at(builder, trip))
                editing.replace_uses(variable, value)
        editing.erase_arguments(ir.BlockArgument(self.variables[0]).owner, self.variables)

    def finish(self, new: ir.Operation, *, collapsed: bool) -> ir.Operation:
        if collapsed and len(self.ranges) > 1:
            set_attribute(new, "acc.collapse_count", len(self.ranges))
        return _replace(self.loop, new)


def copy_annotations(old: ir.Operation, new: ir.Operation) -> None:
    """Hand on the attributes that are not an op's own, such as `llvm.loop_annotation`."""
    own = ops.spec_of(old).attributes
    for name, attribute in old.attributes.items():
        if name not in own and name != SEGMENTS:
            editing.set_attribute(new, name, attribute)


def _replace(loop: ir.Operation, new: ir.Operation) -> ir.Operation:
    copy_annotations(loop, new)
    editing.replace(loop, new.results)
    return new


def _last_arguments(block: ir.Block, count: int) -> list[Value]:
    return list(block.arguments)[-count:]


def to_parallel(loop: ir.Operation) -> ir.Operation:
    """Replace a loop with an `scf.parallel` of as many dimensions."""
    nest = _Nest(loop)
    counts = [nest.math.value(count) for count in nest.counts]
    depth = len(counts)
    operands = [[nest.zero] * depth, counts, [nest.one] * depth, []]
    new = nest.builder.create("scf.parallel", operands, regions=1)
    block = nest.take_body(new, depth, "scf.reduce")
    nest.bind(Builder.at_start(block), _last_arguments(block, depth))
    return nest.finish(new, collapsed=True)


def to_for_nest(loop: ir.Operation) -> ir.Operation:
    """Replace a loop with an `scf.for` for each induction variable, and give the outermost."""
    nest = _Nest(loop)
    first, *others = [nest.math.value(count) for count in nest.counts]
    outer = inner = nest.new_for(nest.builder, first)
    trips: list[Value] = []
    for count in others:
        block = editing.add_block(body_of(inner), [nest.math.type])
        trips += block.arguments
        inner = nest.new_for(Builder.at_end(block), count)
        Builder.at_end(block).create("scf.yield")
    block = nest.take_body(inner, 1, "scf.yield")
    nest.bind(Builder.at_start(block), [*trips, *_last_arguments(block, 1)])
    return nest.finish(outer, collapsed=False)


def to_collapsed_for(loop: ir.Operation) -> ir.Operation:
    """Replace a loop with one `scf.for`, in which the last induction variable varies fastest."""
    nest = _Nest(loop)
    counts = nest.counts
    if len(counts) > 1:
        # Or else two empty ranges would have a positive product.
        counts = [nest.math.maximum(count, 0) for count in counts]
    new = nest.new_for(
        nest.builder,
        nest.math.value(reduce(Arithmetic(nest.builder, may_wrap=True).multiply, counts)),
    )
    block = nest.take_body(new, 1, "scf.yield")
    math = Arithmetic(Builder.at_start(block))
    trips: list[Term] = [*_last_arguments(block, 1)]
    for count in reversed(counts[1:]):
        trips[:1] = [math.divide(trips[0], count), math.remainder(trips[0], count)]
    nest.bind(math.builder, trips)
    return nest.finish(new, collapsed=True)


def to_execute_region(loop: ir.Operation) -> ir.Operation:
    """Replace a loop that has no induction variables with its body, which runs once."""
    results = loop.results.types
    return _replace(loop, move_to_execute_region(Builder.before(loop), body_of(loop), results))
