"""`--diff`: what the passes changed, as a unified diff."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable
from difflib import Match, SequenceMatcher

from mlir import ir

from flang_passes.ir.traversal import walk
from flang_passes.syntax.module import Module
from flang_passes.syntax.printer import PrintOptions
from flang_passes.tools.opt.console import coloured
from flang_passes.tools.opt.debugging.renaming import Listing, Op

_COLOURS = {"-": "31", "+": "32", "@": "36"}
_MAX_CELLS = 1_000_000
"""The largest gap, in old lines times new lines, that gets difflib's quadratic search."""


def snapshot(
    module: Module,
    options: PrintOptions,
    *,
    verified: bool = True,
    moved: Iterable[ir.Operation] = (),
) -> Listing:
    carried = {inner for op in moved for inner in walk(op)}
    ops = [Op(op.name, str(op.location), op in carried) for op in walk(module.operation)]
    return Listing(module.lines(options, verified=verified), ops)


def unified(before: Listing, after: Listing, name: str, *, colour: bool) -> list[str]:
    """Nothing if nothing changed."""
    new = after.renamed_after(before)
    return of_lines(before.text, new, (name, name), colour=colour, moved=after.moved_lines())


def of_lines(
    old: list[str],
    new: list[str],
    names: tuple[str, str],
    *,
    colour: bool,
    moved: Container[int] = (),
) -> list[str]:
    lines = []
    for group in _Matcher(old, new, moved).get_grouped_opcodes():
        (_, i, _, j, _), (_, _, i_end, _, j_end) = group[0], group[-1]
        lines.append(f"@@ -{i + 1},{i_end - i} +{j + 1},{j_end - j} @@\n")
        for tag, i, i_end, j, j_end in group:
            lines += [(" " if tag == "equal" else "-") + line for line in old[i:i_end]]
            lines += ["+" + line for line in new[j:j_end] if tag != "equal"]
    if lines:
        lines[:0] = f"--- {names[0]}\n", f"+++ {names[1]}\n"
    if colour:
        return [coloured(s[:-1], _COLOURS[s[0]]) + "\n" if s[0] != " " else s for s in lines]
    return lines


class _Matcher(SequenceMatcher[str]):
    """Patience diff: lines that occur once on each side are matched first. It suits moved ops,
    and stays quick on a large module."""

    def __init__(self, old: list[str], new: list[str], moved: Container[int]) -> None:
        super().__init__()
        self.old, self.new = old, new
        # Three ops that moved past one must not show as one that moved past three.
        self.stayed = ["" if index in moved else line for index, line in enumerate(new)]

    def get_matching_blocks(self) -> list[Match]:
        old, new = self.old, self.new
        pairs: list[tuple[int, int]] = []
        gaps = [(0, len(old), 0, len(new))]
        while gaps:
            i, i_end, j, j_end = gaps.pop()
            while i < i_end and j < j_end and old[i] == new[j]:
                pairs.append((i, j))
                i, j = i + 1, j + 1
            while i < i_end and j < j_end and old[i_end - 1] == new[j_end - 1]:
                i_end, j_end = i_end - 1, j_end - 1
                pairs.append((i_end, j_end))
            left, right = old[i:i_end], new[j:j_end]
            if not left or not right:
                continue
            if run := _unique_in_order(left, self.stayed[j:j_end]):
                anchors = [(i + a, j + b) for a, b in run]
                pairs += anchors
                for a, b in [*anchors, (i_end, j_end)]:
                    gaps.append((i, a, j, b))
                    i, j = a + 1, b + 1
            elif len(left) * len(right) <= _MAX_CELLS:
                for a, b, size in SequenceMatcher(None, left, right, False).get_matching_blocks():
                    pairs += ((i + a + n, j + b + n) for n in range(size))
        blocks: list[Match] = []
        for a, b in sorted(pairs):
            if blocks and (a, b) == (
                blocks[-1].a + blocks[-1].size,
                blocks[-1].b + blocks[-1].size,
            ):
                blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + 1)
            else:
                blocks.append(Match(a, b, 1))
        return [*blocks, Match(len(old), len(new), 0)]


def _unique_in_order(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of the longest run of lines that both sides have once, and in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if new_counts[line] == old_counts[line] == 1}
    ends: list[int] = []  # For each length, the least place in `new` at which a run ends.
    previous: dict[int, tuple[int, int]] = {}
    for i, line in enumerate(old):
        if (j := places.get(line)) is not None:
            length = bisect_left(ends, j)
            previous[j] = i, ends[length - 1] if length else -1
            ends[length : length + 1] = [j]
    run, last = [], ends[-1] if ends else -1
    while last >= 0:
        i, before = previous[last]
        run.append((i, last))
        last = before
    return run[::-1]
