"""Private copies of optional arguments, which are absent if the argument is."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, types
from flang_passes import Builder, Value
from flang_passes import entry_block, inline_region, move_before, ops_in, regions, replace_uses
from flang_passes import type_of, users

from .new_recipes import empty_recipe_like


def can_guard(recipe: acc.Recipe) -> bool:
    has_no_branches = all(len(region.blocks) <= 1 for region in regions(recipe))
    return has_no_branches and isinstance(recipe.type, types.Pointer)


def guarded_recipe(old: acc.Recipe) -> acc.Recipe:
    """A recipe for an address that does what the old one does, but only if it is present."""
    new = empty_recipe_like(old, "_optional", old.type)
    for source, target in zip(regions(old), regions(new), strict=True):
        if (block := entry_block(source)) is None:
            continue
        builder = Builder.in_new_block(target, [argument.type for argument in block.arguments])
        arguments, end = list(builder.block.arguments), ops_in(block)[-1]
        if source == old.init_region:
            acc.Yield.create(builder, _guarded_init(builder, source, arguments, end))
        else:
            # A destroy region's original may be long gone, so ask the copy.
            branch = fir.if_then(builder, _is_present(builder, arguments[1]))
            inline_region(source, Builder.at_start(branch.entry_block).point, arguments)
            builder.create(end.name, arguments[: len(end.operands)])
    return new


def _guarded_init(
    builder: Builder, init: ir.Region, arguments: list[Value], end: ir.Operation
) -> list[Value]:
    original, more = arguments[0], [value.type for value in end.operands][1:]
    branch = fir.if_then(builder, _is_present(builder, original), [original.type, *more])
    then = Builder.at_end(branch.entry_block)
    copy, *others = inline_region(init, then.point, arguments)
    fir.Result.create(then, [fir.convert(then, copy, original.type), *others])
    for slot in ops_in(branch.entry_block, fir.Alloca):
        if not len(slot.operands):
            move_before(slot, branch)

    otherwise = Builder.at_end(branch.else_region.blocks[0])
    nulls = [fir.ZeroBits.create(otherwise, result_type=t).result for t in (original.type, *more)]
    fir.Result.create(otherwise, nulls)
    return list(branch.results)


def _is_present(builder: Builder, variable: Value) -> Value:
    return fir.IsPresent.create(builder, variable).result


def stand_in_when_absent(clause: acc.RecipeClause) -> None:
    """Give the clause a descriptor without storage in place of an absent one.

    A test in the recipe would come too late, since bufferization stores the descriptor first.
    """
    builder, box = Builder.before(clause), type_of(clause.var)
    assert isinstance(box, types.Box)
    is_present = _is_present(builder, clause.var)
    branch = fir.if_then(builder, is_present, [box])
    fir.Result.create(Builder.at_end(branch.entry_block), [clause.var])
    otherwise = Builder.at_end(branch.else_region.blocks[0])
    fir.Result.create(otherwise, [_without_storage(otherwise, box)])
    clause.var = branch.result

    for construct in users(clause.result, acc.PrivatizingConstruct):
        # The address in the copy's descriptor is null already.
        addresses = users(clause.result, fir.BoxAddr)
        inside = Builder.at_start(construct.entry_block, clause.location)
        absent = fir.Absent.create(inside, result_type=box).result
        copy = arith.Select.create(inside, is_present, clause.result, absent)
        replace_uses(clause.result, copy.result, inside=construct, but=[copy, *addresses])


def _without_storage(builder: Builder, box: types.Box) -> Value:
    null = fir.ZeroBits.create(builder, result_type=types.address_type(box)).result
    data = types.unwrap_ref(box)
    known = (data.shape or ()) if isinstance(data, types.Array) else ()
    shape = fortran.make_shape(builder, extents=[arith.constant(builder, n or 0) for n in known])
    # The only unknown size that a new recipe allows in an element is the length of a string.
    needs_length = types.has_dynamic_size(types.element_type(data))
    lengths = [arith.constant(builder, 0)] if needs_length else []
    return fir.Embox.create(builder, null, shape, typeparams=lengths, result_type=box).result
