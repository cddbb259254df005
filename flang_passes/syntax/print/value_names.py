"""The names that ops give to values: `%canonloop_s0`, `%iv_d1`, `%grid1`, `%refTuple`.

A named value takes no number, so all later values are affected too. MLIR does the numbering: it
prints a copy in which the names are locations, and that print's names replace the real one's.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from mlir import ir

from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.lexer import SUFFIX
from flang_passes.dialects.ods.traits import is_isolated
from flang_passes.ir import Value
from flang_passes.ir.strings import STRING
from flang_passes.ir.traversal import ancestors, entry_block, ops_in, walk
from flang_passes.syntax.native import native_lines
from flang_passes.verifier.checks.scopes import ISOLATED_UPSTREAM

_LOOP = "omp.canonical_loop"
_UNBOX = "fir.unboxproc"
_STAND_IN = "omp.stand_in"
_TOKEN = re.compile(rf"{STRING.pattern}|(%{SUFFIX}(?:[#:]\d+)?)", re.ASCII)


class _Level(NamedTuple):
    """An op on the way from an isolated region down to a loop."""

    region: int | None
    """Which of its parent's regions holds it, if there is a choice."""
    position: int | None
    """Its place among the ops with regions there, unless it is the only one."""
    is_loop: bool
    depth: int
    """How many loops are around it with no choice of region or op on the way."""


def named_lines(op: ir.Operation, **flags: Any) -> Iterator[str]:
    """`native_lines`, with the names of values that `fir-opt` prints."""
    names = iter(_names_in_print(op, flags))

    def rename(found: re.Match[str]) -> str:
        if found.string.startswith(f' = "{_UNBOX}"', found.end()) and op.name != _UNBOX:
            return f"{next(names)}, {next(names)}"
        return next(names) if found[1] else found[0]

    for line in native_lines(op, **flags):
        yield _TOKEN.sub(rename, line) if _may_name_values(line) else line


def _may_name_values(line: str) -> bool:
    return "%" in line and line[0] not in "#!"


def _names_in_print(op: ir.Operation, flags: dict[str, Any]) -> list[str]:
    """Each definition and use of a value, in the order of the text."""
    root = op if op.name in ISOLATED_UPSTREAM else [op, *ancestors(op)][-1]
    copy = root.clone(ip=False).operation
    copies = walk(copy)
    printed = copy if root == op else copies[walk(root).index(op)]
    _forget_locations(copies)
    _name_loops(copies)
    for unbox in [other for other in copies if other.name == _UNBOX and other != printed]:
        _name_second_result(unbox)
    flags = flags | {"enable_debug_info": False, "use_name_loc_as_prefix": True}
    lines = filter(_may_name_values, native_lines(printed, **flags))
    return [name for line in lines for name in _TOKEN.findall(line) if name]


def _forget_locations(everything: list[ir.Operation]) -> None:
    """The user's own name locations must not become names."""
    unknown = ir.Location.unknown(everything[0].context)
    for op in everything:
        op.location = unknown
        for region in op.regions if len(op.regions) else ():
            for block in region.blocks:
                for argument in block.arguments:
                    argument.set_location(unknown)


def _name_loops(everything: list[ir.Operation]) -> None:
    context = everything[0].context
    handles: dict[Value, str] = {}
    for loop, suffix in list(_loops(everything[0])):
        handles.update(dict.fromkeys(ops.operands(loop, "cli"), f"canonloop{suffix}"))
        if (entry := entry_block(loop.regions[0])) is not None and len(entry.arguments) == 1:
            _name_counter(entry, ir.Location.name(f"iv{suffix}", context=context))
    for tile in [op for op in everything if op.name == "omp.tile"]:
        generated = ops.operands(tile, "generatees")
        half = len(generated) // 2
        for stem, values in ("grid", generated[:half]), ("intratile", generated[half:]):
            handles.update({value: f"{stem}{n}" for n, value in enumerate(values, 1)})
    for fuse in [op for op in everything if op.name == "omp.fuse"]:
        first = (
            ir.IntegerAttr(fuse.attributes["first"]).value if "first" in fuse.attributes else None
        )
        for index, value in enumerate(ops.operands(fuse, "generatees")):
            handles[value] = "fused" if first in (None, index) else "canonloop_fuse"
    for new in [op for op in everything if op.name == "omp.new_cli"]:
        new.location = ir.Location.name(handles.get(new.result, "cli"), context=context)


def _name_counter(entry: ir.Block, name: ir.Location) -> None:
    """An argument would use up an `%argN` even under a name, so a result takes its place."""
    counter = entry.arguments[0]
    start = ir.InsertionPoint.at_block_begin(entry)
    stand_in = ir.Operation.create(_STAND_IN, [counter.type], loc=name, ip=start)
    counter.replace_all_uses_with(stand_in.result)
    entry.erase_argument(0)


def _name_second_result(op: ir.Operation) -> None:
    """A location names all of an op's results, so each result gets an op of its own."""
    places = op.location, ir.Location.name("refTuple", context=op.context)
    for result, place, operands in zip(op.results, places, ([], list(op.operands)), strict=True):
        before = ir.InsertionPoint(op)
        stand_in = ir.Operation.create(_STAND_IN, [result.type], operands, loc=place, ip=before)
        result.replace_all_uses_with(stand_in.result)
    op.erase()


def _loops(root: ir.Operation) -> Iterator[tuple[ir.Operation, str]]:
    """Each canonical loop, with what tells its names from those of the others."""
    pending: list[tuple[ir.Operation, tuple[_Level, ...]]] = [(root, ())]
    while pending:
        op, path = pending.pop()
        if op.name == _LOOP:
            yield op, _suffix(path)
        regions = ops.regions(op)
        isolated = is_isolated(op)
        path = () if isolated else path
        for index, region in enumerate(regions):
            choice = index if len(regions) > 1 and not isolated else None
            region_ops = [o for block in _blocks(region) for o in ops_in(block) if len(o.regions)]
            alone = len(region_ops) == 1
            continues = path and alone and choice is None
            depth = path[-1].depth + path[-1].is_loop if continues else 0
            for position, inner in enumerate(region_ops):
                level = _Level(choice, None if alone else position, inner.name == _LOOP, depth)
                pending.append((inner, (*path, level)))


def _suffix(path: tuple[_Level, ...]) -> str:
    """`_r` for a region, `_s` for a place in sequence, `_d` for the depth in a nest of loops."""
    parts = []
    in_nest = False
    for index, level in reversed(list(enumerate(path))):
        implied = in_nest or not level.is_loop or index == 0 or level.region is not None
        if level.position is not None:
            parts.append(f"_s{level.position}")
        elif not implied:
            parts.append(f"_d{level.depth}" if level.depth else "_s0")
        if level.region is not None:
            parts.append(f"_r{level.region}")
        in_nest = level.depth > 0
    return "".join(reversed(parts))


def _blocks(region: ir.Region) -> Iterable[ir.Block]:
    """In reverse post-order, and then those that cannot be reached."""
    blocks = list(region.blocks)
    if len(blocks) < 2:
        return blocks
    finished, seen = [], {blocks[0]}
    stack = [(blocks[0], iter(blocks[0].successors))]
    while stack:
        block, successors = stack[-1]
        if (following := next((b for b in successors if b not in seen), None)) is None:
            finished.append(block)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, iter(following.successors)))
    return dict.fromkeys([*reversed(finished), *blocks])
