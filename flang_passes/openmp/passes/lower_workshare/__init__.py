"""The pass `lower-workshare`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import builtin, omp
from flang_passes import Builder, Declined, Pass, Report
from flang_passes import erase, find, move_blocks, move_body, ops_in, owner_of, set_attribute
from flang_passes.openmp.passes.lower_workshare.barriers import drop_barriers
from flang_passes.openmp.passes.lower_workshare.building import build
from flang_passes.openmp.passes.lower_workshare.planning import Plan, SharedLoop
from flang_passes.openmp.passes.lower_workshare.thread_memory import broadcast_thread_memory
from flang_passes.openmp.utils.constructs import closest_construct
from flang_passes.openmp.utils.loops import to_do_loops

_UNSTRUCTURED = (
    "omp workshare with unstructured control flow is currently unsupported and will be serialized."
)


@dataclass(frozen=True)
class LowerWorkshare(Pass):
    """Turn `omp.workshare` into loops that the team shares, with `omp.single` for the rest."""

    name = "lower-workshare"

    def run(self, module: builtin.Module, report: Report) -> None:
        for workshare in find(module, omp.Workshare, post_order=True):
            # Its parent may now hold several constructs.
            set_attribute(owner_of(workshare.block), "omp.combined", None)
            if len(workshare.region.blocks) > 1:
                report.warning(workshare, _UNSTRUCTURED)
                _serialize(workshare, report)
                continue
            try:
                _share(workshare, report)
            except Declined as reason:
                report.missed(workshare, f"run by one thread: {reason}")
                _serialize(workshare, report)


def _share(workshare: omp.Workshare, report: Report) -> None:
    for wrapper in find(workshare, omp.WorkshareLoopWrapper):
        if closest_construct(wrapper) != workshare:
            report.missed(wrapper, "loop not shared: only one thread comes to it")
            _run_in_order(wrapper)
    plan = Plan(workshare)
    broadcast_thread_memory(plan, report)
    drop_barriers(plan, report)
    loops = sum(isinstance(unit, SharedLoop) for unit in plan.units)
    report.passed(workshare, f"workshare lowered; loops that the team shares: {loops}")
    report.count("loops shared", loops)
    build(plan)

    builder = Builder.before(workshare)
    move_body(workshare.entry_block, builder)
    if not workshare.nowait:
        omp.Barrier.create(builder)
    erase(workshare)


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
