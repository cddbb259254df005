"""MLIR's greedy driver. Besides applying patterns, it erases, folds and simplifies regions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import count, islice
from typing import Literal

from mlir import ir

from flang_passes.analysis.effects import is_trivially_dead, may_be_dead
from flang_passes.dialects.folds import folder_of
from flang_passes.dialects.ods.traits import is_constant
from flang_passes.ir.bindings import address
from flang_passes.ir.context import context_of
from flang_passes.ir.editing import erase
from flang_passes.ir.errors import Error, position_of
from flang_passes.ir.handles import AnyOp, is_erased, live
from flang_passes.ir.listeners import listening
from flang_passes.ir.report import Report
from flang_passes.ir.traversal import ancestors, last_op, walk
from flang_passes.rewrite import regions
from flang_passes.rewrite.constants import ConstantPool
from flang_passes.rewrite.merging import merge_identical_blocks
from flang_passes.rewrite.patterns import Pattern, PatternSet, fold
from flang_passes.rewrite.worklist import Worklist


@dataclass(frozen=True)
class GreedyConfig:
    """MLIR's `GreedyRewriteConfig`, with its defaults."""

    top_down: bool = False
    max_iterations: int | None = 10
    max_rewrites: int | None = None
    """How often patterns may match in one iteration."""
    strictness: Literal["any", "existing-and-new", "existing"] = "any"
    """Which ops are looked at: those there at the start, also those made since, or all."""
    simplify_regions: Literal["disabled", "normal", "aggressive"] = "aggressive"
    fold: bool = True
    cse_constants: bool = True
    max_generations: int | None = 1000
    """How often an op, and the ops made from it in turn, may be rewritten before it is an error."""


_DEFAULTS = GreedyConfig()
_is_constant = cache(is_constant)


def apply_greedily(
    root: AnyOp,
    patterns: Iterable[Pattern] = (),
    report: Report | None = None,
    config: GreedyConfig = _DEFAULTS,
) -> bool:
    """Rewrite what is inside an op until nothing changes. False if a limit came first."""
    root = live(root)
    if not any(len(region.blocks) for region in root.regions):
        return True
    with listening(context_of(root), Worklist(root)) as worklist:
        driver = _Driver(PatternSet(patterns, report, worklist), config, worklist)
        if config.strictness != "any":
            driver.restrict_to(walk(root))
        return any(not driver.iterate(root) for _ in islice(count(), config.max_iterations))


def apply_to_ops(
    ops: Sequence[AnyOp],
    patterns: Iterable[Pattern],
    report: Report | None = None,
    config: GreedyConfig = _DEFAULTS,
) -> bool:
    """MLIR's `applyOpPatternsGreedily`: start from these ops, the last first, and go on from edits.

    Constants stay where they are, and regions are not simplified. False if a limit came first.
    """
    listed = [live(op) for op in ops]
    if not listed:
        return True
    context, worklist = context_of(listed[0]), Worklist(_common_ancestor(listed))
    with listening(context, worklist):
        driver = _Driver(PatternSet(patterns, report, worklist), config, worklist)
        if config.strictness != "any":
            driver.restrict_to(listed)
        worklist.ops.update((address(op), op) for op in listed)
        driver.work()
    return not worklist.ops


def _common_ancestor(ops: list[ir.Operation]) -> ir.Operation | None:
    common = list(ancestors(ops[0]))
    for op in ops[1:]:
        around = set(ancestors(op))
        common = [outer for outer in common if outer in around]
    return next(iter(common), None)


@dataclass
class _Driver:
    patterns: PatternSet
    config: GreedyConfig
    worklist: Worklist
    generations: dict[ir.Operation, int] = field(default_factory=dict)
    """For an op that was rewritten or made here, the number of rewrites that led to it."""

    def restrict_to(self, ops: list[ir.Operation]) -> None:
        self.worklist.allowed = set(map(address, ops))
        self.worklist.allows_new_ops = self.config.strictness == "existing-and-new"

    def iterate(self, root: ir.Operation) -> bool:
        """Look at every op once, and at those that edits concern. True if anything changed."""
        with_regions = self._fill_worklist(root)
        listed = list(self.worklist.ops.values())
        changed = _simplify(_branching(with_regions), regions.erase_unreachable_blocks)
        changed |= self.work()
        if self.config.simplify_regions == "disabled":
            return changed
        inserted = self.worklist.inserted
        branching = _branching(with_regions + inserted)
        changed |= _simplify(branching, regions.erase_unreachable_blocks)
        if changed:  # Otherwise each op has just been found alive.
            regions.erase_dead_ops(listed + inserted)
        changed |= _simplify(branching, regions.erase_dead_arguments)
        if self.config.simplify_regions == "aggressive":
            changed |= _simplify(branching, merge_identical_blocks)
            changed |= _simplify(branching, regions.drop_redundant_arguments)
        return changed

    def _fill_worklist(self, root: ir.Operation) -> list[ir.Operation]:
        """List the ops, gather the constants on the way, and give the ops that have regions."""
        worklist, top_down = self.worklist, self.config.top_down
        listed, strict = worklist.ops, worklist.allowed is not None
        listed.clear()
        worklist.inserted.clear()
        gathers = self.config.cse_constants
        pool = ConstantPool(root.context)
        with_regions = [root]
        # Bottom up, MLIR lists an op with regions right after the first op inside it.
        entered = False
        for op in islice(walk(root), 1, None):
            if gathers and _is_constant(op.name):
                if pool.add(op):
                    worklist.add(op)
                continue
            if len(op.regions):
                with_regions.append(op)
                if not top_down and any(map(_has_op_of_its_own, op.regions)):
                    entered = True
                    continue
            if entered or strict:
                worklist.add(op)
                entered = False
            else:
                listed[address(op)] = op
        pool.erase_duplicates()
        if top_down:
            worklist.ops = dict(reversed(listed.items()))
        return with_regions

    def work(self) -> bool:
        """Empty the worklist. True if anything changed."""
        listed, rewritable = self.worklist.ops, self.patterns.by_name
        changed, rewrites = False, 0
        while listed and rewrites != self.config.max_rewrites:
            _, op = listed.popitem()
            name, made_before = op.name, len(self.worklist.inserted)
            if may_be_dead(name) is not False and is_trivially_dead(op):
                erase(op)
                changed = True
            elif self.config.fold and folder_of(name) and fold(op):
                self._next_generation(op, made_before)
                changed = True
            elif name in rewritable and (matched := self.patterns.apply(op)):
                self._check_progress(op, matched, self._next_generation(op, made_before))
                changed = True
                rewrites += 1
        return changed

    def _next_generation(self, op: ir.Operation, made_before: int) -> int:
        """Count a rewrite for an op, and pass the count on to the ops that the rewrite made."""
        generation = self.generations.get(op, 0) + 1
        made = self.worklist.inserted[made_before:]
        self.generations.update(dict.fromkeys([op, *made], generation))
        return generation

    def _check_progress(self, op: ir.Operation, matched: Pattern, generation: int) -> None:
        """A caller who sets `max_rewrites` has chosen where to stop."""
        limit = self.config.max_generations
        if limit is not None and generation > limit and self.config.max_rewrites is None:
            raise Error(
                f"the pattern '{matched.name}' still matches '{op.name}' after {limit} rewrites of"
                " it: it matches its own result, or another pattern or a fold undoes its work",
                position_of(op.location),
            )


def _has_op_of_its_own(region: ir.Region) -> bool:
    """Whether it has a terminator, or another op that will not be moved out as a constant."""
    return any((last := last_op(block)) and not is_constant(last) for block in region)


def _branching(ops: list[ir.Operation]) -> list[ir.Region]:
    """The regions of these ops that have several blocks."""
    every = (op.regions[index] for op in ops for index in range(len(op.regions)))
    return [region for region in every if len(region.blocks) > 1]


def _simplify(branching: list[ir.Region], step: Callable[[ir.Region], bool]) -> bool:
    changed = False
    for region in branching:
        if not is_erased(region.owner):
            changed |= step(region)
    return changed
