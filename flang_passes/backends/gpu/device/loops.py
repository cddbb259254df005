"""The loops of `scf`, as those of FIR."""

from __future__ import annotations

from flang_passes import arith, builtin, fir, types
from flang_passes import Builder
from flang_passes import find, known_integer, move_body, replace
from flang_passes.backends.host import control_flow


def lower(module: builtin.Module) -> None:
    of_the_source = set(find(module, "fir.do_loop"))
    control_flow.lower(module.operation)
    for loop in find(module, fir.DoLoop):
        if loop.operation not in of_the_source and known_integer(loop.step) is None:
            _compare_with_bound(loop)


def _compare_with_bound(loop: fir.DoLoop) -> None:
    """A `fir.do_loop` divides to count its trips. That may cost a thread more than the trips do."""
    builder = Builder.before(loop)
    true, carried = arith.constant(builder, True, types.I1), loop.results.types
    bounds = loop.lower_bound, loop.upper_bound, loop.step
    new = fir.IterateWhile.create(
        builder, *bounds, true, loop.init_args, result_types=[types.I1, *carried]
    )
    inside = Builder.in_new_block(new.region, [types.INDEX, types.I1, *carried])
    index, _, *values = inside.block.arguments
    fir.Result.create(inside, [true, *move_body(loop.entry_block, inside, [index, *values])])
    replace(loop, list(new.results)[1:])
