"""Recipes for sections, allocatables and pointers, in plain FIR so that they also serve HLFIR.

A copy has the shape and the bounds of the whole variable, so the body's subscripts stay as they
are. Only the elements of the section are set and combined.
"""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import Builder, Value, acc, arith, fir, fortran, symbols, types
from flang_passes.openacc.utils.frontend_faults import has_default_values
from flang_passes.openacc.utils.reduction_values import combine, identity

from .element_loops import (
    fixed_shape,
    for_each_character,
    for_each_element,
    has_storage,
    if_has_storage,
    string_length,
)
from .recipe_request import RecipeRequest


def empty_recipe_like(old: acc.Recipe, suffix: str, type: types.Type) -> acc.Recipe:
    """A recipe of the same kind and operator, just before the old one, without blocks."""
    builder, name = Builder.before(old), symbols(old).unique_name(old, old.sym_name + suffix)
    if isinstance(old, acc.ReductionRecipe):
        operator = old.reduction_operator
        return acc.ReductionRecipe.create(
            builder, sym_name=name, type=type, reduction_operator=operator
        )
    maker = acc.FirstprivateRecipe if isinstance(old, acc.FirstprivateRecipe) else acc.PrivateRecipe
    return maker.create(builder, sym_name=name, type=type)


def write_recipe(request: RecipeRequest, old: acc.Recipe) -> acc.Recipe:
    recipe = empty_recipe_like(old, "_repaired", request.type)
    bounds = [types.INDEX] * 3 * len(request.shape) if request.is_section else []
    both = [request.type, request.type]
    builder = Builder.in_new_block(recipe.init_region, [request.type, *bounds])
    is_private = isinstance(recipe, acc.PrivateRecipe)
    _write_init(request, builder, initializes=is_private and has_default_values(request.data, old))
    if isinstance(recipe, acc.FirstprivateRecipe):
        _write_copy(request, Builder.in_new_block(recipe.copy_region, both + bounds))
    if isinstance(recipe, acc.ReductionRecipe):
        builder = Builder.in_new_block(recipe.combiner_region, both + bounds)
        _write_combiner(request, recipe.reduction_operator, builder)
    if not request.is_on_stack:
        storage = [types.heap_of(request.data)] if request.yields_storage else []
        _write_destroy(request, Builder.in_new_block(recipe.destroy_region, both + storage))
    return recipe


def _write_init(request: RecipeRequest, builder: Builder, *, initializes: bool) -> None:
    original, *bounds = builder.block.arguments
    if request.box is not None:
        storage, copy = _allocate_like(
            request, builder, fortran.descriptor_in(builder, original), bounds
        )
        if types.is_box_address(request.type):
            descriptor, copy = copy, fir.alloca(builder, request.box)
            fir.store(builder, descriptor, copy)
    else:
        if request.is_on_stack:
            storage = fir.alloca(builder, request.data)
        else:
            storage = fir.Allocmem.create(builder, in_type=request.data).res
        copy = _as_type(builder, storage, request.type)
    copy = _declared(request, builder, copy)
    if request.operator is not None:
        element_type = types.element_type(request.data)
        start = identity(builder, request.operator, element_type, finite=request.is_finite)
        inside, (element,) = for_each_element(request, builder, [copy], bounds)
        fir.store(inside, start, element)
    if initializes:
        _set_default_values(request, builder, copy)
    acc.Yield.create(builder, [copy, storage] if request.yields_storage else [copy])


def _declared(request: RecipeRequest, builder: Builder, copy: Value) -> Value:
    """Declare the copy, so that materialization can mark it if the original is a target."""
    shape, lengths = None, []
    if request.box is None:
        shape = fixed_shape(request, builder)
        if isinstance(string := types.element_type(request.data), types.Character):
            lengths = [arith.constant(builder, string.length or 0)]
    return fir.Declare.create(builder, copy, shape, lengths, uniq_name="acc.private.copy").result


def _as_type(builder: Builder, variable: Value, type: types.Type) -> Value:
    """`fir.convert`, which by itself may not make an address volatile."""
    if not (isinstance(type, types.Pointer) and type.volatile):
        return fir.convert(builder, variable, type)
    plain = fir.convert(builder, variable, types.Pointer(type.name, type.element))
    return fir.VolatileCast.create(builder, plain, result_type=type).result


def _set_default_values(request: RecipeRequest, builder: Builder, copy: Value) -> None:
    if request.box is None:
        type = types.box_of(request.data)
        box = fir.Embox.create(builder, copy, fixed_shape(request, builder), result_type=type)
        fortran.call_runtime(builder, "Initialize", box.result)
    else:
        descriptor = fortran.descriptor_in(builder, copy)
        fortran.call_runtime(if_has_storage(builder, descriptor), "Initialize", descriptor)


def _allocate_like(
    request: RecipeRequest, builder: Builder, box: Value, bounds: Sequence[Value]
) -> tuple[Value, Value]:
    """New storage and its descriptor. Where the original has no storage, the copy has none."""
    dimensions = fortran.dimensions_of(builder, box)
    extents = [dimension.extent for dimension in dimensions]
    if bounds:
        # The descriptor of an assumed-size array does not have its last extent.
        math = fortran.Arithmetic(builder)
        extents[-1] = math.value(math.maximum(extents[-1], math.add(bounds[-2], 1)))
    heap, string = types.heap_of(request.data), request.unknown_string
    lengths = [string_length(builder, box, string)] if string else []
    branch = fir.if_then(builder, has_storage(builder, box), [heap])
    then, otherwise = (
        Builder.at_end(r.blocks[0]) for r in (branch.then_region, branch.else_region)
    )
    unknown = [value for value, known in zip(extents, request.shape, strict=True) if known is None]
    allocation = fir.Allocmem.create(then, lengths, unknown, in_type=request.data)
    fir.Result.create(then, [allocation.res])
    fir.Result.create(otherwise, [fir.ZeroBits.create(otherwise, result_type=heap).result])

    shape = fortran.make_shape(builder, lower_bounds=[d.lower for d in dimensions], extents=extents)
    return branch.result, fir.Embox.create(
        builder, branch.result, shape, typeparams=lengths, result_type=box.type
    ).result


def _write_copy(request: RecipeRequest, builder: Builder) -> None:
    original, copy, *bounds = builder.block.arguments
    inside, (source, target) = for_each_element(request, builder, [original, copy], bounds)
    if string := request.unknown_string:
        length = string_length(inside, fortran.descriptor_in(inside, original), string)
        inside, (source, target) = for_each_character(inside, [source, target], length, string)
    fir.store(inside, fir.load(inside, source), target)
    acc.Terminator.create(builder)


def _write_combiner(request: RecipeRequest, operator: str, builder: Builder) -> None:
    original, copy, *bounds = builder.block.arguments
    inside, (total, part) = for_each_element(request, builder, [original, copy], bounds)
    both = fir.load(inside, total), fir.load(inside, part)
    fir.store(inside, combine(inside, operator, *both), total)
    acc.Yield.create(builder, [original])


def _write_destroy(request: RecipeRequest, builder: Builder) -> None:
    # That is the storage if the init region yields it, and else the copy.
    owner = fortran.descriptor_in(builder, builder.block.arguments[-1])
    fir.Freemem.create(
        builder,
        fir.convert(builder, fortran.address_in(builder, owner), types.heap_of(request.data)),
    )
    acc.Terminator.create(builder)
