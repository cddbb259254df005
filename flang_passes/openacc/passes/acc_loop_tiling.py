"""The pass `acc-loop-tiling`."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, replace

from mlir import ir

from flang_passes import acc, arith, cf, fortran, func, memory, value_bounds
from flang_passes import Builder, GreedyConfig, Pass, Report, Rewriter, Value
from flang_passes import apply_greedily, erase, exits, find, inline_block, known_integer
from flang_passes import move_blocks, operand_groups, pattern, runs_to_its_end, set_location
from flang_passes.openacc.utils.device_clauses import Clauses
from flang_passes.openacc.utils.loops import check_loop, copy_annotations
from flang_passes.openacc.utils.new_reductions import loop_body

# The operand groups and attributes of each clause begin with these words.
_CLAUSES = {"gang", "worker", "vector", "tile", "collapse", "combined"}

_NARROW_TILE = 8


@dataclass(frozen=True)
class AccLoopTiling(Pass):
    """Split each loop with a `tile` clause into loops over tiles and loops over their elements."""

    name = "acc-loop-tiling"

    default_tile_size: int = 32
    """The size for `tile(*)`."""
    collapse: bool = False
    """Make one loop over the tiles and one over a tile, whose first size is the innermost."""

    def run(self, function: func.Func, report: Report) -> None:
        loops = [loop for loop in find(function, acc.Loop) if loop.tile_operands]
        for loop in loops:
            if not _sizes(loop):
                report.missed(loop, "not tiled: its 'tile' clause is only for some types of device")
            elif obstacle := self._obstacle(loop):
                report.warning(loop, f"not tiled: {obstacle}")
        config = GreedyConfig(top_down=True, max_iterations=1)
        apply_greedily(function, [self.tile] if loops else [], report, config)

    def _obstacle(self, loop: acc.Loop) -> str | None:
        sizes = _sizes(loop)
        if len(loop.step) < len(sizes):
            return f"it has {len(sizes)} tile sizes, but {len(loop.step)} induction variables"
        for size, step in zip(sizes, loop.step, strict=False):
            if (number := known_integer(self._resolved(size))) is not None and number < 1:
                return f"a tile cannot have the size {number}"
            are_integers = all(isinstance(v.type, ir.IntegerType) for v in (size, step))
            if (
                are_integers
                and not _is_star(size)
                and value_bounds.width_of(size.type) > value_bounds.width_of(step.type)
            ):
                return f"tile size type ({size.type}) is wider than loop IV type ({step.type})"
        return None

    def _resolved(self, size: Value) -> fortran.Term:
        return self.default_tile_size if _is_star(size) else size

    @pattern
    def tile(self, loop: acc.Loop, rewriter: Rewriter) -> None:
        if not loop.tile_operands or not (given := _sizes(loop)) or self._obstacle(loop):
            return
        check_loop(loop)
        sizes = [self._resolved(size) for size in given]
        if self.collapse and (narrow := _narrow_sizes(loop, sizes)):
            rewriter.report.passed(loop, "the tiles get another shape, since the loop transposes")
            sizes = narrow
        listed = ", ".join(str(known_integer(size) or "?") for size in sizes)
        rewriter.report.passed(loop, f"{len(sizes)}-level loop nest tiled with tile({listed})")
        rewriter.report.count("loop nests tiled")
        (_tile_collapsed if self.collapse else _tile)(loop, sizes, rewriter)


def _sizes(loop: acc.Loop) -> list[Value]:
    return Clauses(loop).values("tileOperands")


def _narrow_sizes(loop: acc.Loop, sizes: list[fortran.Term]) -> list[fortran.Term] | None:
    """Tiles of the same area in which a warp covers 8 by 4 elements, if the loop transposes.

    The warp then uses whole sectors of memory along both dimensions.
    """
    if len(sizes) != 2 or len(loop.step) != 2:
        return None
    width, height = map(known_integer, sizes)
    if width is None or height is None or width <= _NARROW_TILE:
        return None
    body = loop_body(loop, memory.Accesses())
    outer, inner = loop.entry_block.arguments
    steps = (step for access in body.shared for step in access.location.path)
    firsts = (
        body.subscript(s.subscripts[0])
        for s in steps
        if isinstance(s, memory.Element) and len(s.subscripts) > 1
    )
    transposes = any(terms and outer in terms and inner not in terms for terms in firsts)
    return [_NARROW_TILE, width * height // _NARROW_TILE] if transposes else None


def _is_star(size: Value) -> bool:
    return (arith.constant_value(size) or 0) < 0


@dataclass(frozen=True)
class _Range:
    """The values of one induction variable."""

    first: Value
    last: Value
    step: Value
    inclusive: bool


def _tile(loop: acc.Loop, sizes: list[fortran.Term], rewriter: Rewriter) -> None:
    inclusive = loop.inclusive_upperbound or [False] * len(loop.step)
    ranges = list(map(_Range, loop.lowerbound, loop.upperbound, loop.step, inclusive))
    collapsed = dict(zip(loop.collapse_device_type or (), loop.collapse or (), strict=False))
    outer_count = collapsed.get("none", 1)
    is_split = outer_count < len(sizes)
    if not is_split:
        outer_count = len(ranges)

    tiles = list(ranges)
    for number in range(len(sizes)):
        # As in LLVM 22, the loops after the collapsed ones take the sizes from the second on.
        size = sizes[number if number < outer_count else number - outer_count + 1]
        ranges[number] = whole = _without_overflow(rewriter, ranges[number], size)
        tiles[number] = replace(whole, step=_times(rewriter, whole.step, size))

    nest = _Nest(loop, rewriter)
    outer_levels, element_levels = _share_out_levels(loop)
    outermost = nest.add(tiles[:outer_count], {*outer_levels, "collapse", "combined"})
    if not is_split:
        nest.pose_as_original(outermost)
    starts: list[Value] = list(outermost.entry_block.arguments)
    for tile in tiles[outer_count:]:
        starts += nest.add([tile]).entry_block.arguments
    elements = [
        replace(whole, first=start, last=_end_of_tile(nest.builder, whole, start, tile.step))
        for whole, tile, start in zip(ranges[: len(sizes)], tiles, starts, strict=False)
    ]
    values: list[Value] = []
    for number, element in enumerate(elements):
        inner = nest.add([element], set() if number else element_levels)
        if not element.inclusive:
            inner.inclusive_upperbound = None
        values += inner.entry_block.arguments
    nest.take_body(values + starts[len(sizes) :])
    rewriter.erase(loop)


def _tile_collapsed(loop: acc.Loop, sizes: list[fortran.Term], rewriter: Rewriter) -> None:
    inclusive = loop.inclusive_upperbound or [False] * len(loop.step)
    ranges = list(map(_Range, loop.lowerbound, loop.upperbound, loop.step, inclusive))
    tiles = list(ranges)
    for number, size in enumerate(reversed(sizes)):
        ranges[number] = whole = _without_overflow(rewriter, ranges[number], size)
        tiles[number] = replace(whole, step=_times(rewriter, whole.step, size))
    nest = _Nest(loop, rewriter)
    outer_levels, element_levels = _share_out_levels(loop)
    starts: list[Value] = list(nest.add(tiles, {*outer_levels, "combined"}).entry_block.arguments)
    elements = [
        replace(whole, first=start, last=_end_of_tile(nest.builder, whole, start, tile.step))
        for whole, tile, start in zip(ranges[: len(sizes)], tiles, starts, strict=False)
    ]
    values = nest.add(elements, element_levels).entry_block.arguments
    nest.take_body([*values, *starts[len(sizes) :]])
    rewriter.erase(loop)


def _without_overflow(builder: Builder, whole: _Range, size: fortran.Term) -> _Range:
    """The range in 64 bits, if the start of the tile after the last may not fit in its type.

    From 32 bits on, a bound that is not a constant is taken to be far from the limit.
    """
    width = value_bounds.width_of(whole.step.type)
    is_constant = all(known_integer(term) is not None for term in (whole.last, whole.step, size))
    largest = size if isinstance(size, int) else value_bounds.magnitude(size)
    reach = value_bounds.magnitude(whole.last) + value_bounds.magnitude(whole.step) * largest
    if width >= 64 or reach < 1 << (width - 1) or (width >= 32 and not is_constant):
        return whole
    wide = ir.IntegerType.get_signless(64, builder.context)
    first, last, step = (
        fortran.convert_integer(builder, v, wide) for v in (whole.first, whole.last, whole.step)
    )
    return _Range(first, last, step, whole.inclusive)


def _times(builder: Builder, step: Value, size: fortran.Term) -> Value:
    if isinstance(size, int):
        size = arith.constant(builder, size, step.type)
    return arith.Muli.create(
        builder, step, fortran.convert_integer(builder, size, step.type)
    ).result


def _end_of_tile(builder: Builder, whole: _Range, start: Value, span: Value) -> Value:
    """The bound of an element loop: the tile's far edge, unless the whole range ends before it."""
    following = arith.Addi.create(builder, start, span).result

    def end(*, upwards: bool) -> Value:
        edge = following
        if whole.inclusive:
            one = arith.constant(builder, 1, start.type)
            edge = (arith.Subi if upwards else arith.Addi).create(builder, edge, one).result
        return (arith.Minsi if upwards else arith.Maxsi).create(builder, whole.last, edge).result

    if (step := known_integer(whole.step)) is not None:
        return end(upwards=step > 0)
    downwards = arith.compare(builder, "slt", whole.step, arith.constant(builder, 0, start.type))
    return arith.Select.create(builder, downwards, end(upwards=False), end(upwards=True)).result


def _share_out_levels(loop: acc.Loop) -> tuple[set[str], set[str]]:
    """The levels of parallelism of the outermost tile loop, and of the outermost element loop."""
    if loop.vector or loop.vector_operands:
        return {"gang", "worker"}, {"vector"}
    return {"gang"}, {"worker"}


class _Nest:
    """The loops that replace one, each inside the one before."""

    def __init__(self, original: acc.Loop, builder: Builder) -> None:
        self.original = original
        self.builder = builder
        """Inserts in the innermost loop so far."""

    def add(self, ranges: list[_Range], kept: Set[str] = frozenset()) -> acc.Loop:
        """Add a loop with the clauses of the original, but of `_CLAUSES` only those `kept`."""
        original, dropped = self.original, tuple(_CLAUSES - kept)
        groups = operand_groups(original)
        operands = {name: groups[name] for name in groups if not name.startswith(dropped)}
        names = [name for name in original.spec.attributes if not name.startswith(dropped)]
        attributes = {name: original.attributes.get(name) for name in names}
        operands["lowerbound"] = [each.first for each in ranges]
        operands["upperbound"] = [each.last for each in ranges]
        operands["step"] = [each.step for each in ranges]
        loop = acc.Loop(self.builder.create("acc.loop", operands, attributes=attributes))
        loop.inclusive_upperbound = [each.inclusive for each in ranges]
        body = Builder.in_new_block(loop.region, [each.step.type for each in ranges])
        self.end = acc.Yield.create(body)
        self.builder = Builder.before(self.end)
        return loop

    def pose_as_original(self, loop: acc.Loop) -> None:
        """Give the newest loop what the original would keep if it were changed in place."""
        original = self.original
        loop.inclusive_upperbound = original.inclusive_upperbound
        copy_annotations(original, loop.operation)
        variables = zip(loop.entry_block.arguments, original.entry_block.arguments, strict=True)
        for new, old in variables:
            new.set_location(old.location)
        if runs_to_its_end(original.region):
            set_location(self.end, exits(original.region)[0].location)

    def take_body(self, values: list[Value]) -> None:
        """Move the original's body into the innermost loop, with these induction variables."""
        body, entry = self.original.region, self.original.entry_block
        types = entry.arguments.types
        values = [
            fortran.convert_integer(self.builder, *pair) for pair in zip(values, types, strict=True)
        ]
        if runs_to_its_end(body):
            erase(*exits(body))
            inline_block(entry, self.builder.point, values)
        else:
            move_blocks(body, self.end.block.region)
            cf.Br.create(self.builder, entry, values)
            erase(self.end)
