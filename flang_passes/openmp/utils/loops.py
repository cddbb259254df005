"""From `omp.loop_nest` to `fir.do_loop` and back."""

from __future__ import annotations

from flang_passes.dialects import arith, fir, omp, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import Value
from flang_passes.ir.blocks import inline_block, move_blocks
from flang_passes.ir.editing import erase, set_attribute
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.traversal import last_op, ops_in


def to_loop_nest(loop: fir.DoLoop, wrapper: Builder) -> None:
    """Move a loop without results into a loop wrapper."""
    nest = omp.LoopNest.create(
        wrapper, [loop.lower_bound], [loop.upper_bound], [loop.step], loop_inclusive=True
    )
    set_attribute(nest, "collapse_num_loops", None)  # LLVM leaves the default out.
    move_blocks(loop.region, nest.region)
    end = ops_in(nest.entry_block)[-1]
    omp.Yield.create(Builder.before(end, loop.location))
    erase(end, loop)


def to_do_loops(nest: omp.LoopNest, builder: Builder) -> None:
    """Replace a nest by sequential loops at the builder."""
    if len(nest.region.blocks) != 1:
        raise InvalidOperation(nest, "with branches in its body cannot become a 'fir.do_loop'")
    indices: list[Value] = []
    for bounds in zip(nest.loop_lower_bounds, nest.loop_upper_bounds, nest.loop_steps, strict=True):
        lower, upper, step = (fir.convert(builder, bound, types.INDEX) for bound in bounds)
        if not nest.loop_inclusive:
            counts_up = arith.compare(builder, "sgt", step, arith.constant(builder, 0))
            back, forth = arith.constant(builder, -1), arith.constant(builder, 1)
            inward = arith.Select.create(builder, counts_up, back, forth).result
            upper = arith.Addi.create(builder, upper, inward).result
        loop = fir.DoLoop.create(builder, lower, upper, step)
        body = Builder.in_new_block(loop.region, [types.INDEX])
        builder = Builder.before(fir.Result.create(body))
        indices.append(fir.convert(builder, body.block.arguments[0], bounds[0].type))
    end = last_op(nest.entry_block)
    inline_block(nest.entry_block, builder.point, indices)
    erase(nest, *filter(None, [end]))
