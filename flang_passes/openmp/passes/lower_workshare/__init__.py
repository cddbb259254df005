"""The pass `lower-workshare`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.dialects import omp
from flang_passes.dialects.ods.attribute_values import set_attribute
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir.blocks import inline_block, move_blocks
from flang_passes.ir.editing import erase
from flang_passes.ir.traversal import ancestors, find, ops_in, owner_of
from flang_passes.openmp.passes.lower_workshare.barriers import drop_barriers
from flang_passes.openmp.passes.lower_workshare.building import build
from flang_passes.openmp.passes.lower_workshare.planning import CannotShare, Plan, SharedLoop
from flang_passes.openmp.passes.lower_workshare.thread_memory import broadcast_thread_memory
from flang_passes.openmp.utils.loops import to_do_loops
from flang_passes.pass_manager.base import Pass, Report

_UNSTRUCTURED = (
    "omp workshare with unstructured control flow is currently unsupported and will be serialized."
)


@dataclass(frozen=True)
class LowerWorkshare(Pass):
    """Turn `omp.workshare` into loops that the team shares, with `omp.single` for the rest."""

    name = "lower-workshare"

    def run(self, module: ir.Operation, report: Report) -> None:
        for workshare in find(module, omp.Workshare, post_order=True):
            # Its parent may now hold several constructs.
            set_attribute(owner_of(workshare.block), "omp.combined", None)
            if len(workshare.region.blocks) > 1:
                report.warning(workshare, _UNSTRUCTURED)
                _serialize(workshare, report)
                continue
            try:
                _share(workshare, report)
            except CannotShare as reason:
                report.missed(workshare, f"run by one thread: {reason}")
                _serialize(workshare, report)


def _share(workshare: omp.Workshare, report: Report) -> None:
    for wrapper in find(workshare, omp.WorkshareLoopWrapper):
        if next(op for op in ancestors(wrapper) if op.name.startswith("omp.")) != workshare:
            report.missed(wrapper, "loop not shared: only one thread comes to it")
            _run_in_order(wrapper)
    plan = Plan(workshare)
    broadcast_thread_memory(plan, report)
    drop_barriers(plan, report)
    loops = sum(isinstance(unit, SharedLoop) for unit in plan.units)
    report.passed(workshare, f"workshare lowered; loops that the team shares: {loops}")
    report.count("loops shared", loops)
    build(plan)

    builder, end = Builder.before(workshare), ops_in(workshare.entry_block)[-1]
    inline_block(workshare.entry_block, builder.point)
    if not workshare.nowait:
        omp.Barrier.create(builder)
    erase(end, workshare)


def _serialize(workshare: omp.Workshare, report: Report) -> None:
    for wrapper in find(workshare, omp.WorkshareLoopWrapper):
        _run_in_order(wrapper)
    single = omp.Single.create(Builder.before(workshare), nowait=workshare.nowait)
    move_blocks(workshare.region, single.region)
    erase(workshare)
    report.count("constructs serialized")


def _run_in_order(wrapper: omp.WorkshareLoopWrapper) -> None:
    (nest,) = ops_in(wrapper.entry_block, omp.LoopNest)
    to_do_loops(nest, Builder.before(wrapper, nest.location))
    erase(wrapper)
