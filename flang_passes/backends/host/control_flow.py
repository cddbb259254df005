"""From the loops of `scf` to those of FIR.

Flang's back end turns FIR's loops into branches before it lowers `scf`, and then refuses an `scf`
loop around them. Only `scf.execute_region`, which can hold branches, is left for it.
"""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.dialects import fir, llvm, scf, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.traits import has_trait
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.types import INDEX
from flang_passes.fortran.arithmetic import Arithmetic, Term
from flang_passes.fortran.temporaries import alloca_block
from flang_passes.ir import Value
from flang_passes.ir.blocks import inline_block, move_blocks
from flang_passes.ir.editing import erase, move_to, replace
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import enclosing, find, is_a, last_op, parent_of
from flang_passes.openacc.utils.regions import body_of, is_straight, move_to_execute_region

_STACK_SCOPES = ("scf.for", "scf.parallel", "scf.execute_region", "acc.compute_region")


def inline_body(op: AnyOp, builder: Builder | None = None) -> None:
    """Replace an op by its body, which goes where the op is unless a builder is given."""
    builder, body = builder or Builder.before(op), body_of(op.operation)
    if not len(body.blocks):
        return erase(op)
    if has_trait(op, "no-terminator"):
        Builder.at_end(body.blocks[0]).create("acc.terminator")
    if is_straight(body):
        replace(op, move_code(body.blocks[0], builder))
    else:
        replace(op, move_to_execute_region(builder, body, op.operation.results.types).results)


def move_code(block: ir.Block, builder: Builder, arguments: Sequence[Value] = ()) -> list[Value]:
    """Move a block's ops to a builder, without the terminator. Gives the values that it yielded."""
    end = last_op(block)
    assert end is not None
    inline_block(block, builder.point, arguments)
    yielded: list[Value] = list(end.operands)
    erase(end)
    return yielded


def open_loop(builder: Builder, start: Term, end: Term, step: Term = 1) -> tuple[Builder, Value]:
    """A new loop that stops short of `end`. Gives a builder in its body, and its index."""
    math = Arithmetic(builder)
    loop = fir.DoLoop.create(builder, *map(math.value, (start, math.subtract(end, 1), step)))
    inside = Builder.in_new_block(loop.region, [INDEX])
    return Builder.before(fir.Result.create(inside)), inside.block.arguments[0]


def free_stack_after_each_run(module: ir.Operation) -> None:
    """Flang gives each `fir.alloca` of a known size one place, but not those of other sizes."""
    growing = filter(_has_dynamic_size, find(module, fir.Alloca))
    for scope in dict.fromkeys(filter(None, (enclosing(s, *_STACK_SCOPES) for s in growing))):
        if any(isinstance(type_of(result), types.Wrapper) for result in scope.results):
            continue  # A result could be such a slot.
        start = Builder.at_start(body_of(scope).blocks[0])
        top = llvm.IntrStacksave.create(start, result_type="!llvm.ptr").result
        for end in filter(None, map(last_op, body_of(scope))):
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
            move_to(slot, Builder.at_start(alloca_block(slot.block)).point)


def _has_dynamic_size(slot: fir.Alloca) -> bool:
    return bool(slot.shape or slot.typeparams)


def replace_parallel(loop: scf.Parallel, builder: Builder, indices: Sequence[Value]) -> None:
    """Move the body into the loops that take the place of this one."""
    if loop.init_vals:
        raise InvalidOperation(loop, "with results cannot be lowered to host code")
    move_code(loop.entry_block, builder, indices)
    erase(loop)


def _lower_for(loop: scf.For) -> None:
    if loop.unsigned_cmp:
        raise InvalidOperation(loop, "with unsigned bounds cannot be lowered to host code")
    math = Arithmetic(Builder.before(loop))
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
    inside = Builder.in_new_block(new.region, [INDEX, *loop.results.types])
    index, *carried = inside.block.arguments
    index = Arithmetic(inside, loop.step.type).value(index)
    fir.Result.create(inside, move_code(loop.entry_block, inside, [index, *carried]))
    replace(loop, new.results)


def _lower_if(choice: scf.If) -> None:
    new = fir.If.create(Builder.before(choice), choice.condition, result_types=choice.results.types)
    for old, region in (choice.then_region, new.then_region), (choice.else_region, new.else_region):
        move_blocks(old, region)
        for end in filter(None, map(last_op, region)):
            fir.Result.create(Builder.before(end), end.operands)
            erase(end)
    replace(choice, new.results)
