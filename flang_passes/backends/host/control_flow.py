"""From the loops of `scf` to those of FIR.

Flang's back end turns FIR's loops into branches before it lowers `scf`, and then refuses an `scf`
loop around them. Only `scf.execute_region`, which can hold branches, is left for it.
"""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes import fir, fortran, llvm, scf, types
from flang_passes import Builder, InvalidOperation, Value
from flang_passes import enclosing, erase, find, is_a, last_op, move_blocks, move_body, move_to
from flang_passes import parent_of, regions, replace, type_of

_STACK_SCOPES = ("scf.for", "scf.parallel", "scf.execute_region", "acc.compute_region")


def open_loop(
    builder: Builder, start: fortran.Term, end: fortran.Term, step: fortran.Term = 1
) -> tuple[Builder, Value]:
    """A new loop that stops short of `end`. Gives a builder in its body, and its index."""
    math = fortran.Arithmetic(builder)
    return fir.do_loop(builder, *map(math.value, (start, math.subtract(end, 1), step)))


def free_stack_after_each_run(module: ir.Operation) -> None:
    """Restore the stack after each body with a `fir.alloca` of dynamic size, or it would grow."""
    growing = filter(_has_dynamic_size, find(module, fir.Alloca))
    for scope in dict.fromkeys(filter(None, (enclosing(s, *_STACK_SCOPES) for s in growing))):
        if any(isinstance(type_of(result), types.Wrapper) for result in scope.results):
            continue  # A result could be such a slot.
        start = Builder.at_start(regions(scope)[0].blocks[0])
        top = llvm.IntrStacksave.create(start).result
        for end in filter(None, map(last_op, regions(scope)[0])):
            if not len(end.successors):
                llvm.IntrStackrestore.create(Builder.before(end), top)


def lower(module: ir.Operation) -> None:
    for parallel in find(module, scf.Parallel):
        builder, indices = Builder.before(parallel), []
        for bounds in zip(parallel.lower_bound, parallel.upper_bound, parallel.step, strict=True):
            builder, index = open_loop(builder, *bounds)
            indices.append(index)
        replace_parallel(parallel, builder, indices)
    for loop in find(module, scf.For):
        _lower_for(loop)
    for choice in find(module, scf.If):
        _lower_if(choice)
    # Flang saves the stack around the body of a loop that has a slot, which stops vectorization.
    for slot in find(module, fir.Alloca):
        if not _has_dynamic_size(slot) and is_a(parent_of(slot), fir.DoLoop):
            move_to(slot, Builder.at_start(fortran.alloca_block(slot.block)).point)


def _has_dynamic_size(slot: fir.Alloca) -> bool:
    return bool(slot.shape or slot.typeparams)


def replace_parallel(loop: scf.Parallel, builder: Builder, indices: Sequence[Value]) -> None:
    """Move the body into the loops that take the place of this one."""
    if loop.init_vals:
        raise InvalidOperation(loop, "with results cannot be lowered to host code")
    move_body(loop.entry_block, builder, indices)
    erase(loop)


def _lower_for(loop: scf.For) -> None:
    if loop.unsigned_cmp:
        raise InvalidOperation(loop, "with unsigned bounds cannot be lowered to host code")
    math = fortran.Arithmetic(Builder.before(loop))
    last = math.subtract(math.term(loop.upper_bound), 1)
    new = fir.DoLoop.create(
        math.builder,
        math.value(loop.lower_bound),
        math.value(last),
        math.value(loop.step),
        init_args=loop.init_args,
        loop_annotation=loop.attributes.get("llvm.loop_annotation"),
        result_types=loop.results.types,
    )
    inside = Builder.in_new_block(new.region, [types.INDEX, *loop.results.types])
    index, *carried = inside.block.arguments
    index = fortran.Arithmetic(inside, loop.step.type).value(index)
    fir.Result.create(inside, move_body(loop.entry_block, inside, [index, *carried]))
    replace(loop, new.results)


def _lower_if(choice: scf.If) -> None:
    new = fir.If.create(Builder.before(choice), choice.condition, result_types=choice.results.types)
    for old, region in (choice.then_region, new.then_region), (choice.else_region, new.else_region):
        move_blocks(old, region)
        for end in filter(None, map(last_op, region)):
            fir.Result.create(Builder.before(end), end.operands)
            erase(end)
    replace(choice, new.results)
