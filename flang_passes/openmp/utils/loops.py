"""From `omp.loop_nest` to `fir.do_loop` and back."""

from __future__ import annotations

from flang_passes import arith, fir, omp, types
from flang_passes import Builder, InvalidOperation, Value
from flang_passes import erase, move_blocks, move_body, ops_in, remove_attribute


def create_loop_nest(
    builder: Builder, lower: list[Value], upper: list[Value], steps: list[Value]
) -> omp.LoopNest:
    """One that includes its upper bounds, as Fortran's loops do. It has no block yet."""
    nest = omp.LoopNest.create(builder, lower, upper, steps, loop_inclusive=True)
    # LLVM leaves this default out, which shows in the generic form.
    remove_attribute(nest, "collapse_num_loops")
    return nest


def to_loop_nest(loop: fir.DoLoop, wrapper: Builder) -> None:
    """Move a loop without results into a loop wrapper."""
    nest = create_loop_nest(wrapper, [loop.lower_bound], [loop.upper_bound], [loop.step])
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
        builder, index = fir.do_loop(builder, lower, upper, step)
        indices.append(fir.convert(builder, index, bounds[0].type))
    move_body(nest.entry_block, builder, indices)
    erase(nest)
