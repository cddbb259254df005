"""Making and changing `acc.loop`s."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Literal

from flang_passes import acc, fir, hlfir, memory, types
from flang_passes import Builder, Report, Value
from flang_passes import clone, defining_op, move_to, replace_uses, type_of
from flang_passes.openacc.passes.acc_parallelize_kernels.last_values import keep_last_value
from flang_passes.openacc.passes.acc_parallelize_kernels.parts import reduce_part
from flang_passes.openacc.passes.acc_parallelize_kernels.planning import LoopPlan
from flang_passes.openacc.utils.new_reductions import reduce_in

_ANY_DEVICE = ["none"]


def set_mode(loop: acc.Loop, mode: Literal["seq", "auto", "independent"]) -> None:
    loop.seq, loop.auto_, loop.independent = (
        _ANY_DEVICE if mode == each else None for each in ("seq", "auto", "independent")
    )


def make_independent(plan: LoopPlan, live: Collection[memory.Location], report: Report) -> None:
    """`live` has the variables whose values may be read after their loops."""
    loop = plan.loop
    if plan.alias_test is not None:
        builder = Builder.before(loop)
        choice = fir.if_then(builder, plan.alias_test.are_apart(builder), otherwise=True)
        set_mode(clone(loop, Builder.at_start(choice.else_region.blocks[0]).point), "auto")
        move_to(loop, Builder.at_start(choice.entry_block).point)
        report.passed(loop, f"a test at run time checks that {plan.alias_test.claim}")
    set_mode(loop, "independent")
    report.passed(loop, "the loop is independent")
    report.count("independent loops")
    for addresses, operator in plan.reductions:
        report.passed(loop, f"{fir.describe(addresses[0])} is a reduction")
        reduce_in(loop, addresses, operator)
    for part in plan.reduced_parts:
        report.passed(loop, f"a part of {part.accesses[0].description} is a reduction")
        reduce_part(loop, part)
    for private in plan.privates:
        report.passed(loop, f"{private.description} is private")
        start = Builder.at_start(loop.entry_block)
        copy = fir.alloca(start, private.type)
        for address in private.addresses:
            replace_uses(address, _in_form_of(start, copy, address), inside=loop)
        if private.location in live:
            keep_last_value(loop, private, copy)


def _in_form_of(builder: Builder, copy: Value, original: Value) -> Value:
    declare = defining_op(original, hlfir.Declare)
    if declare is None or not isinstance(type_of(original), types.Box):
        return fir.convert(builder, copy, original.type)
    return hlfir.Declare.create(
        builder,
        copy,
        declare.shape,
        declare.typeparams,
        uniq_name=declare.uniq_name,
        result_types=[original.type, copy.type],
    ).results[0]


def open_nest(
    builder: Builder, ranges: Sequence[tuple[Value, Value, Value]]
) -> tuple[acc.Loop, Builder]:
    """An independent loop over these inclusive ranges, the last innermost, and a builder in it."""
    firsts, lasts, steps = zip(*ranges, strict=True)
    loop = acc.Loop.create(
        builder,
        lowerbound=firsts,
        upperbound=lasts,
        step=steps,
        inclusive_upperbound=[True] * len(ranges),
        independent=_ANY_DEVICE,
    )
    if len(ranges) > 1:
        loop.collapse, loop.collapse_device_type = [len(ranges)], _ANY_DEVICE
    body = Builder.in_new_block(loop.region, [types.INDEX] * len(ranges))
    return loop, Builder.before(acc.Yield.create(body))
