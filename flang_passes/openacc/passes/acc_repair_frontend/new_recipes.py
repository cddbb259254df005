"""Recipes for sections, allocatables and pointers, in plain FIR so that they also serve HLFIR.

A copy has the shape and the bounds of the whole variable, so the body's subscripts stay as they
are. Only the elements of the section are set and combined.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import acc, arith, fir, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.fortran.arithmetic import Arithmetic, Term
from flang_passes.fortran.runtime import call_runtime
from flang_passes.fortran.variable_forms import address_in, dimensions_of
from flang_passes.ir import Value
from flang_passes.openacc.utils.frontend_faults import has_default_values
from flang_passes.openacc.utils.reduction_values import (
    can_reduce,
    combine,
    identity,
    rules_out_infinities,
)

_MOST_ELEMENTS_ON_STACK = 1024


class Request(NamedTuple):
    """All that a recipe depends on."""

    kind: str
    """The name of its op."""
    type: types.Type
    operator: str | None
    is_section: bool
    is_finite: bool
    """Whether a reduction must do without infinities."""

    @classmethod
    def for_clause(cls, clause: acc.RecipeClause, old: acc.Recipe) -> Request | None:
        """None if no recipe can be written for the clause's variable."""
        operator = old.reduction_operator if isinstance(old, acc.ReductionRecipe) else None
        is_finite = operator is not None and rules_out_infinities(old)
        request = cls(old.name, type_of(clause.var), operator, bool(clause.bounds), is_finite)
        data, box = request.data, request.box
        has_shape = not isinstance(data, types.Array) or data.shape is not None
        is_plain = box.name == "!fir.box" if box else not types.has_dynamic_size(data)
        has_size = request.unknown_string or not types.has_dynamic_size(types.scalar(data))
        if not (has_shape and is_plain and has_size):
            return None
        if len(clause.bounds) not in (0, len(request.shape)) or _owns_memory(data):
            return None
        return request if operator is None or can_reduce(operator, types.scalar(data)) else None

    @property
    def box(self) -> types.Box | None:
        held = types.pointee(self.type)
        return held if isinstance(held, types.Box) else None

    @property
    def data(self) -> types.Type:
        return types.contents(self.box or self.type)

    @property
    def shape(self) -> types.Shape:
        return (self.data.shape or ()) if isinstance(self.data, types.Array) else ()

    @property
    def unknown_string(self) -> types.Character | None:
        """The type of the elements, if they are strings whose length is only in the descriptor."""
        element = types.scalar(self.data)
        return element if isinstance(element, types.Character) and element.length is None else None

    @property
    def is_on_stack(self) -> bool:
        size = prod(extent or 0 for extent in self.shape)
        return self.box is None and size <= _MOST_ELEMENTS_ON_STACK

    @property
    def yields_storage(self) -> bool:
        """The body may point a pointer elsewhere, so its descriptor cannot say what to free."""
        is_pointer = self.box is not None and self.box.element.name == "!fir.ptr"
        return is_pointer and self.operator is None


def _owns_memory(data: types.Type) -> bool:
    """Whether it has allocatable components, which a load and a store would not copy."""
    if isinstance(data, types.Box):
        return data.element.name == "!fir.heap"
    record = types.scalar(data)
    return isinstance(record, types.Record) and any(_owns_memory(t) for _, t in record.fields)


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


def write_recipe(request: Request, old: acc.Recipe) -> acc.Recipe:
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
        storage = [_heap(request)] if request.yields_storage else []
        _write_destroy(request, Builder.in_new_block(recipe.destroy_region, both + storage))
    return recipe


def _heap(request: Request) -> types.Type:
    return types.Pointer("!fir.heap", request.data)


def _write_init(request: Request, builder: Builder, *, initializes: bool) -> None:
    original, *bounds = builder.block.arguments
    if request.box is not None:
        storage, copy = _allocate_like(request, builder, _loaded(builder, original), bounds)
        if types.is_box_address(request.type):
            descriptor, copy = copy, fir.alloca(builder, request.box)
            fir.store(builder, descriptor, copy)
    else:
        if request.is_on_stack:
            storage = fir.alloca(builder, request.data)
        else:
            storage = fir.Allocmem.create(
                builder, in_type=request.data, result_type=_heap(request)
            ).res
        copy = _as_type(builder, storage, request.type)
    if request.operator is not None:
        element_type = types.scalar(request.data)
        start = identity(builder, request.operator, element_type, finite=request.is_finite)
        inside, (element,) = _for_each_element(request, builder, [copy], bounds)
        fir.store(inside, start, element)
    if initializes:
        _set_default_values(request, builder, copy)
    acc.Yield.create(builder, [copy, storage] if request.yields_storage else [copy])


def _as_type(builder: Builder, variable: Value, type: types.Type) -> Value:
    """`fir.convert`, which by itself may not make an address volatile."""
    if not (isinstance(type, types.Pointer) and type.volatile):
        return fir.convert(builder, variable, type)
    plain = fir.convert(builder, variable, types.Pointer(type.name, type.element))
    return fir.VolatileCast.create(builder, plain, result_type=type).result


def _set_default_values(request: Request, builder: Builder, copy: Value) -> None:
    if request.box is None:
        type = types.Box("!fir.box", request.data)
        box = fir.Embox.create(builder, copy, _fixed_shape(request, builder), result_type=type)
        call_runtime(builder, "Initialize", box.result)
    else:
        descriptor = _loaded(builder, copy)
        call_runtime(_if_has_storage(builder, descriptor), "Initialize", descriptor)


def _allocate_like(
    request: Request, builder: Builder, box: Value, bounds: Sequence[Value]
) -> tuple[Value, Value]:
    """New storage and its descriptor. Where the original has no storage, the copy has none."""
    dimensions = dimensions_of(builder, box)
    extents = [dimension.extent for dimension in dimensions]
    if bounds:
        # The descriptor of an assumed-size array does not have its last extent.
        math = Arithmetic(builder)
        extents[-1] = math.value(math.maximum(extents[-1], math.add(bounds[-2], 1)))
    heap, string = _heap(request), request.unknown_string
    lengths = [_string_length(builder, box, string)] if string else []
    branch = fir.if_then(builder, _has_storage(builder, box), [heap])
    then, otherwise = (
        Builder.at_end(r.blocks[0]) for r in (branch.then_region, branch.else_region)
    )
    unknown = [value for value, known in zip(extents, request.shape, strict=True) if known is None]
    allocation = fir.Allocmem.create(then, lengths, unknown, in_type=request.data, result_type=heap)
    fir.Result.create(then, [allocation.res])
    fir.Result.create(otherwise, [fir.ZeroBits.create(otherwise, result_type=heap).result])

    shape = None
    if dimensions:
        pairs = [v for d, n in zip(dimensions, extents, strict=True) for v in (d.lower, n)]
        shape_type = types.Numbered("!fir.shapeshift", len(extents))
        shape = fir.ShapeShift.create(builder, pairs, result_type=shape_type).result
    return branch.result, fir.Embox.create(
        builder, branch.result, shape, typeparams=lengths, result_type=box.type
    ).result


def _write_copy(request: Request, builder: Builder) -> None:
    original, copy, *bounds = builder.block.arguments
    inside, (source, target) = _for_each_element(request, builder, [original, copy], bounds)
    if string := request.unknown_string:
        length = _string_length(inside, _loaded(inside, original), string)
        inside, (source, target) = _for_each_character(inside, [source, target], length, string)
    fir.store(inside, fir.load(inside, source), target)
    acc.Terminator.create(builder)


def _write_combiner(request: Request, operator: str, builder: Builder) -> None:
    original, copy, *bounds = builder.block.arguments
    inside, (total, part) = _for_each_element(request, builder, [original, copy], bounds)
    both = fir.load(inside, total), fir.load(inside, part)
    fir.store(inside, combine(inside, operator, *both), total)
    acc.Yield.create(builder, [original])


def _write_destroy(request: Request, builder: Builder) -> None:
    # That is the storage if the init region yields it, and else the copy.
    owner = _loaded(builder, builder.block.arguments[-1])
    fir.Freemem.create(builder, fir.convert(builder, address_in(builder, owner), _heap(request)))
    acc.Terminator.create(builder)


def _for_each_element(
    request: Request, builder: Builder, variables: list[Value], bounds: Sequence[Value]
) -> tuple[Builder, list[Value]]:
    """Loop over the section. Gives the innermost place, and there each variable's element."""
    variables = [_loaded(builder, variable) for variable in variables]
    if request.box is not None:
        builder = _if_has_storage(builder, variables[0])
    if not request.shape:
        return builder, [address_in(builder, variable) for variable in variables]

    math, shape = Arithmetic(builder), None
    extents: list[Term] = [extent or 0 for extent in request.shape]
    if request.box is None:
        shape = _fixed_shape(request, builder)
    elif not bounds:
        extents = [dimension.extent for dimension in dimensions_of(builder, variables[0])]
    # `fir.array_coor` counts from 1, and a clause's bounds from 0.
    firsts = [math.add(lower, 1) for lower in bounds[0::3]] or [1] * len(extents)
    lasts = [math.add(upper, 1) for upper in bounds[1::3]] or extents
    ranges = [(math.value(a), math.value(b)) for a, b in zip(firsts, lasts, strict=True)]
    step = math.value(1)

    indices: list[Value] = []
    for first, last in reversed(ranges):
        builder, index = _open_loop(builder, first, last, step)
        indices.insert(0, index)
    element = types.reference_to(types.scalar(request.data))
    return builder, [
        fir.ArrayCoor.create(builder, variable, shape, indices=indices, result_type=element).result
        for variable in variables
    ]


def _for_each_character(
    builder: Builder, strings: list[Value], length: Value, string: types.Character
) -> tuple[Builder, list[Value]]:
    character = types.Character(string.kind)
    as_array = types.reference_to(types.Array((None,), character))
    arrays = [fir.convert(builder, value, as_array) for value in strings]
    shape = fir.Shape.create(builder, [length], result_type=types.Numbered("!fir.shape", 1)).result
    one = arith.constant(builder, 1)
    builder, index = _open_loop(builder, one, length, one)
    element = types.reference_to(character)
    return builder, [
        fir.ArrayCoor.create(builder, array, shape, indices=[index], result_type=element).result
        for array in arrays
    ]


def _open_loop(builder: Builder, first: Value, last: Value, step: Value) -> tuple[Builder, Value]:
    loop = fir.DoLoop.create(builder, first, last, step, unordered=True)
    body = Builder.in_new_block(loop.region, [types.INDEX])
    return Builder.before(fir.Result.create(body)), loop.entry_block.arguments[0]


def _fixed_shape(request: Request, builder: Builder) -> Value | None:
    extents = [arith.constant(builder, extent or 0) for extent in request.shape]
    type = types.Numbered("!fir.shape", len(extents))
    return fir.Shape.create(builder, extents, result_type=type).result if extents else None


def _string_length(builder: Builder, box: Value, string: types.Character) -> Value:
    size = fir.BoxElesize.create(builder, box, result_type=types.INDEX).result
    math = Arithmetic(builder)
    return math.value(math.divide(size, string.kind))


def _if_has_storage(builder: Builder, box: Value) -> Builder:
    return Builder.at_start(fir.if_then(builder, _has_storage(builder, box)).entry_block)


def _loaded(builder: Builder, variable: Value) -> Value:
    return fir.load(builder, variable) if types.is_box_address(type_of(variable)) else variable


def _has_storage(builder: Builder, box: Value) -> Value:
    address = fir.convert(builder, address_in(builder, box), types.INDEX)
    return arith.compare(builder, "ne", address, arith.constant(builder, 0))
