"""The loops and the inquiries of which a new recipe is made."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import Builder, Value, arith, fir, fortran, types
from flang_passes.openacc.passes.acc_repair_frontend.recipe_request import RecipeRequest


def for_each_element(
    request: RecipeRequest, builder: Builder, variables: list[Value], bounds: Sequence[Value]
) -> tuple[Builder, list[Value]]:
    """Loop over the section. Returns a builder in the body, and each variable's element there."""
    variables = [fortran.descriptor_in(builder, variable) for variable in variables]
    if request.box is not None:
        builder = if_has_storage(builder, variables[0])
    if not request.shape:
        return builder, [fortran.address_in(builder, variable) for variable in variables]

    math, shape = fortran.Arithmetic(builder), None
    extents: list[fortran.Term] = [extent or 0 for extent in request.shape]
    if request.box is None:
        shape = fixed_shape(request, builder)
    elif not bounds:
        extents = [dimension.extent for dimension in fortran.dimensions_of(builder, variables[0])]
    # `fir.array_coor` counts from 1, and a clause's bounds from 0.
    firsts = [math.add(lower, 1) for lower in bounds[0::3]] or [1] * len(extents)
    lasts = [math.add(upper, 1) for upper in bounds[1::3]] or extents
    ranges = [(math.value(a), math.value(b)) for a, b in zip(firsts, lasts, strict=True)]
    step = math.value(1)

    indices: list[Value] = []
    for first, last in reversed(ranges):
        builder, index = fir.do_loop(builder, first, last, step, unordered=True)
        indices.insert(0, index)
    element = types.reference_to(types.element_type(request.data))
    return builder, [
        fir.ArrayCoor.create(builder, variable, shape, indices=indices, result_type=element).result
        for variable in variables
    ]


def for_each_character(
    builder: Builder, strings: list[Value], length: Value, string: types.Character
) -> tuple[Builder, list[Value]]:
    character = types.Character(string.kind)
    as_array = types.reference_to(types.Array((None,), character))
    arrays = [fir.convert(builder, value, as_array) for value in strings]
    shape = fir.Shape.create(builder, [length]).result
    one = arith.constant(builder, 1)
    builder, index = fir.do_loop(builder, one, length, one, unordered=True)
    return builder, [
        fir.ArrayCoor.create(builder, array, shape, indices=[index]).result for array in arrays
    ]


def fixed_shape(request: RecipeRequest, builder: Builder) -> Value | None:
    extents = [arith.constant(builder, extent or 0) for extent in request.shape]
    return fortran.make_shape(builder, extents=extents)


def string_length(builder: Builder, box: Value, string: types.Character) -> Value:
    size = fir.BoxElesize.create(builder, box).result
    math = fortran.Arithmetic(builder)
    return math.value(math.divide(size, string.kind))


def if_has_storage(builder: Builder, box: Value) -> Builder:
    return Builder.at_start(fir.if_then(builder, has_storage(builder, box)).entry_block)


def has_storage(builder: Builder, box: Value) -> Value:
    address = fir.convert(builder, fortran.address_in(builder, box), types.INDEX)
    return arith.compare(builder, "ne", address, arith.constant(builder, 0))
