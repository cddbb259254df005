"""Putting the body of a construct in the construct's place."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.dialects import cf, scf
from flang_passes.dialects.ods.build import AnyType, Builder
from flang_passes.dialects.ods.ops import regions
from flang_passes.dialects.ods.traits import has_trait, is_terminator
from flang_passes.ir import Value
from flang_passes.ir.blocks import inline_block, move_blocks, split_block
from flang_passes.ir.editing import erase, erase_arguments, replace
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.traversal import has_uses, last_op, owner_of

_EXITS = ("acc.yield", "acc.terminator", "omp.yield", "omp.terminator", "fir.result", "scf.yield")


def exits(region: ir.Region) -> list[ir.Operation]:
    """The terminators that go back to the op that holds the region."""
    return [op for op in map(last_op, region) if op is not None and op.name in _EXITS]


def runs_to_its_end(region: ir.Region) -> bool:
    """Whether a region is one block that control leaves at its end, so its ops can go anywhere."""
    if len(region.blocks) != 1:
        return False
    return has_trait(owner_of(region), "no-terminator") or bool(exits(region))


def move_body(block: ir.Block, builder: Builder, arguments: Sequence[Value] = ()) -> list[Value]:
    """Move a block's ops to a builder, but for its terminator. Gives the values that it yielded."""
    end = last_op(block)
    inline_block(block, builder.point, arguments)
    if end is None or not is_terminator(end):
        return []
    yielded: list[Value] = list(end.operands)
    erase(end)
    return yielded


def move_to_execute_region(
    builder: Builder, region: ir.Region, results: Sequence[AnyType] = ()
) -> scf.ExecuteRegion:
    """An `scf.execute_region` that takes over the blocks of a region without arguments."""
    ends = exits(region)
    wrapper = scf.ExecuteRegion.create(builder, result_types=results)
    move_blocks(region, wrapper.region)
    for end in ends:
        scf.Yield.create(Builder.before(end), end.operands)
    erase(*ends)
    return wrapper


def inline_body(op: AnyOp, builder: Builder | None = None, *, branches: bool = False) -> None:
    """Replace an op that has one region by its code, which goes where the op or the builder is.

    The region's arguments must be unused. A body of several blocks is wrapped in an
    `scf.execute_region`, or with `branches` joins the blocks around an op that has no results.
    """
    op = live(op)
    builder, (body,) = builder or Builder.before(op), regions(op)
    if not len(body.blocks):
        return erase(op)
    entry = body.blocks[0]
    erase_arguments(entry, [argument for argument in entry.arguments if not has_uses(argument)])
    if runs_to_its_end(body):
        replace(op, move_body(entry, builder))
    elif branches and not len(op.results):
        ends, start, rest = exits(body), op.block, split_block(op)
        move_blocks(body, rest)
        cf.Br.create(Builder.at_end(start, op.location), dest=entry)
        for end in ends:
            cf.Br.create(Builder.before(end, op.location), dest=rest)
        erase(*ends, op)
    else:
        replace(op, move_to_execute_region(builder, body, op.results.types).results)
