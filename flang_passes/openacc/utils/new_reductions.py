"""Reduction clauses that a pass gives to a loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flang_passes import acc, fir, fortran, memory, types
from flang_passes import Builder, Value
from flang_passes import enclosing, replace_uses, symbols, type_of
from flang_passes.openacc.utils.reduction_values import (
    can_reduce,
    combine,
    identity,
    rules_out_infinities,
)


def loop_body(loop: acc.Loop, accesses: memory.Accesses) -> memory.LoopBody:
    """An `acc.loop`, for the analyses of memory."""
    controls = loop.entry_block.arguments, loop.lowerbound, loop.upperbound, loop.step
    own = [*loop.private_operands, *loop.firstprivate_operands, *loop.reduction_operands]
    return memory.LoopBody(loop.operation, list(map(memory.Counter, *controls)), accesses, own)


def can_be_reduced(variable: memory.WrittenVariable) -> bool:
    """Whether the loop only accumulates into a scalar that a reduction clause can name."""
    operator, type = variable.reduction_operator, variable.type
    if operator is None or type is None or variable.location.is_optional:
        return False
    is_plain = {type_of(each) for each in variable.addresses or ()} == {types.reference_to(type)}
    return is_plain and can_reduce(operator, type)


def reduce_in(loop: acc.Loop, addresses: Sequence[Value], operator: str) -> None:
    """Make the loop use the copy of a new reduction in place of these addresses of one scalar."""
    type = types.pointee(type_of(addresses[0]))
    finite = rules_out_infinities(enclosing(loop, acc.ComputeConstruct) or loop)

    def start(builder: Builder, copy: Value) -> None:
        fir.store(builder, identity(builder, operator, type, finite=finite), copy)

    def join(builder: Builder, total: Value, part: Value) -> None:
        both = fir.load(builder, total), fir.load(builder, part)
        fir.store(builder, combine(builder, operator, *both), total)

    name = f"{operator}_{fortran.type_in_name(type)}{'_finite' * finite}"
    copy = add_reduction(loop, addresses[0], name, operator, start, join)
    for address in addresses:
        replace_uses(address, copy, inside=loop)


def add_reduction(
    loop: acc.Loop,
    variable: Value,
    name: str,
    operator: str,
    start: Callable[[Builder, Value], None],
    join: Callable[[Builder, Value, Value], None],
) -> Value:
    """Add a clause, and give the address of its copy. Clauses of one name and type share a recipe.

    `start` sets a new copy, and `join` adds a copy to the total.
    """
    builder, type, name = Builder.before(loop), type_of(variable), f"implicit_reduction_{name}"
    # Types such as `f16` and `bf16` have one name.
    while (taken := symbols(loop).lookup(loop, name)) is not None:
        if (recipe := acc.ReductionRecipe.of(taken)) is not None and recipe.type == type:
            break
        name += "_"
    else:
        top = Builder.at_start(builder.symbol_table.regions[0].blocks[0], loop.location)
        recipe = acc.ReductionRecipe.create(
            top, sym_name=name, type=type, reduction_operator=operator
        )
        init = Builder.in_new_block(recipe.init_region, [type])
        start(init, copy := fir.alloca(init, types.pointee(type)))
        acc.Yield.create(init, [copy])
        combiner = Builder.in_new_block(recipe.combiner_region, [type, type])
        total, part = combiner.block.arguments
        join(combiner, total, part)
        acc.Yield.create(combiner, [total])
    clause = acc.Reduction.create(
        builder,
        variable,
        var_type=types.pointee(type),
        recipe=name,
        implicit=True,
        name_=fir.variable_name(variable),
    )
    loop.reduction_operands += [clause.result]
    return clause.result
