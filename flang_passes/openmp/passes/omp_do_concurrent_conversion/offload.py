"""The `omp.target` around a `do concurrent` loop, with maps of all that the loop uses."""

from __future__ import annotations

from typing import NamedTuple

from flang_passes import arith, fir, fortran, hlfir, omp, types
from flang_passes import Builder, IRMapping, Op, Value
from flang_passes import add_block, clone, defining_op, operands_first, type_of
from flang_passes.openmp.utils.bounds import (
    Layout,
    array_bounds,
    descriptor_bounds,
    read_layout,
    stated_layout,
    storage_form,
    variable_op,
)
from flang_passes.openmp.utils.maps import add_maps, create_map, fits_in_pointer, is_c_pointer

from .loops import Loop


def rebuilt_by(value: Value) -> Op | None:
    """The op of a shape or the like, which has no form in memory. The region runs it again."""
    op: Op | None = defining_op(
        value, fir.Shape, fir.ShapeShift, fir.Shift, fir.Slice, fir.FieldIndex
    )
    return op


class TargetRegion(NamedTuple):
    body: Builder
    bounds: list[Value]
    """The loop's bounds, as the region sees them."""
    mapping: IRMapping
    """The region's value for each of the host's."""


def has_dynamic_length(data: types.Type) -> bool:
    return (
        isinstance(element := types.element_type(data), types.Character) and element.length is None
    )


def stated_lengths(variable: Value) -> list[Value]:
    declaration = variable_op(variable)
    return declaration.typeparams if declaration else []


def needed_values(loop: Loop) -> list[Value]:
    """All that the region needs, in the order of the maps. A value may come more than once."""

    def parts(value: Value) -> list[Value]:
        return list(op.operands) if (op := rebuilt_by(value)) else []

    variables: dict[Value, Value] = {}
    for value in operands_first(loop.live_ins, parts):
        # Of a declaration's two results, only the first has the variable's own lower bounds.
        first = variables.setdefault(storage := storage_form(value), value)
        if first == storage and isinstance(type_of(storage), types.Box):
            variables[storage] = value
    return [*loop.bounds, *variables.values(), *loop.op.local_vars, *loop.op.reduce_vars]


def create_target(loop: Loop, *, in_device_module: bool, guard_arguments: bool) -> TargetRegion:
    builder, needed = Builder.before(loop.wrapper), needed_values(loop)
    mapped = [value for value in needed if not rebuilt_by(value)]
    results = {*loop.results, *loop.op.reduce_vars}
    read_only = {"parameter", "intent_in"} if guard_arguments else {"parameter"}
    maps = [_map(builder, loop, value, read_only, is_result=value in results) for value in mapped]
    # The host passes on the bounds, to choose the size of the launch.
    evaluated = [] if in_device_module else loop.bounds
    target = omp.Target.create(builder, host_eval_vars=evaluated, map_vars=[m.result for m in maps])
    if guard_arguments and not in_device_module:
        target.if_expr = _are_contiguous(Builder.before(target), mapped)
    operands = [*evaluated, *target.map_vars]
    block = add_block(target.region, [v.type for v in operands], [v.location for v in operands])
    arguments = list(block.arguments)
    body = Builder.before(omp.Terminator.create(Builder.at_end(block)))
    mapping: IRMapping = {}
    for value, entry, argument in zip(mapped, maps, arguments[len(evaluated) :], strict=True):
        _receive(body.at(argument.location), target, value, entry, argument, mapping)
    for value in needed:
        if op := rebuilt_by(value):
            clone(op, body.point, mapping)
    bounds = dict(zip(evaluated, arguments, strict=False)) or mapping
    return TargetRegion(body, [bounds[value] for value in loop.bounds], mapping)


def _attributes(variable: Value) -> set[str]:
    declaration = variable_op(variable)
    return set(declaration.fortran_attrs or ()) if declaration else set()


def _are_contiguous(builder: Builder, variables: list[Value]) -> Value | None:
    """A map moves one block of bytes. None if no variable can have gaps."""
    result = None
    for variable in variables:
        box = types.pointee(type_of(storage_form(variable)))
        if not isinstance(box, types.Box) or not isinstance(types.unwrap_ref(box), types.Array):
            continue
        if types.is_allocatable(box) or "contiguous" in _attributes(variable):
            continue
        answer = fir.IsContiguousBox.create(
            builder, fortran.descriptor_in(builder, variable)
        ).result
        result = answer if result is None else arith.Andi.create(builder, result, answer).result
    return result


def _spill(value: Value) -> Value:
    """A stack slot that holds a value from its definition on."""
    return fortran.in_memory(Builder.after_value(value), value)


def _map(
    builder: Builder, loop: Loop, value: Value, read_only: set[str], *, is_result: bool
) -> omp.MapInfo:
    """A variable with one of the attributes in `read_only` is not copied back."""
    address = storage_form(value)
    if not isinstance(type_of(address), types.Pointer):
        address = _spill(value)
    data = types.pointee(type_of(address))
    declare = defining_op(value, hlfir.Declare)
    capture, flags = "ByRef", ["implicit", "to", "from"]
    if types.is_trivial(data) and not is_result:
        is_small = fits_in_pointer(data, loop.wrapper)
        capture, flags = ("ByCopy", ["implicit"]) if is_small else ("ByRef", ["implicit", "to"])
    elif is_c_pointer(data):
        flags = ["implicit"]
    elif read_only & _attributes(value) and "pointer" not in _attributes(value):
        flags = ["implicit", "to"]
    bounds = _bounds(builder.at(address.location), value, address)
    name = declare.uniq_name if declare else ""
    return create_map(
        builder.at(value.location), address, flags, capture=capture, bounds=bounds, name=name
    )


def _bounds(builder: Builder, value: Value, address: Value) -> list[Value]:
    layout, data = read_layout(builder, value), types.pointee(type_of(address))
    if isinstance(data, types.Box):
        declare = defining_op(address, hlfir.Declare)
        box = fir.load(builder, declare.results[0] if declare else address)
        return descriptor_bounds(builder, box, layout)
    # The size of an unknown length is that of one character, so the length is one more dimension.
    lengths = stated_lengths(value) if has_dynamic_length(data) else []
    return array_bounds(builder, Layout(extents=lengths)) + array_bounds(builder, layout)


def _receive(
    body: Builder,
    target: omp.Target,
    value: Value,
    entry: omp.MapInfo,
    argument: Value,
    mapping: IRMapping,
) -> None:
    """Declare a mapped variable in the region, and note what stands for its forms on the host."""
    original, data = defining_op(value, hlfir.Declare), types.pointee(type_of(argument))
    name, shape, lengths, variable_type = entry.name_ or "", None, [], argument.type
    if original and entry.var_ptr == original.results[1]:
        shape = _receive_shape(body, target, stated_layout(value), name)
        if isinstance(types.element_type(data), types.Character):
            lengths = [_receive_value(target, v, f"{name}.len") for v in original.typeparams]
        variable_type = original.results[0].type
    elif isinstance(data, types.Array | types.Character):
        mapping[value] = argument  # There is no shape or length to declare it with.
        return
    variable, storage = hlfir.Declare.create(
        body, argument, shape, lengths, uniq_name=name, result_types=[variable_type, argument.type]
    ).results

    def in_form_of(host: Value, device: Value) -> Value:
        is_spilled = isinstance(type_of(device), types.Pointer) and host.type != device.type
        return fir.load(body.at(host.location), device) if is_spilled else device

    # Flang loads even a whole array here, in vain. That is kept so that the IR can be compared.
    mapping[value] = storage if lengths else in_form_of(value, storage)
    if original:
        host_variable, host_storage = original.results
        mapping[host_storage] = storage if host_storage.type == storage.type else mapping[value]
        mapping[host_variable] = in_form_of(host_variable, variable)


def _receive_shape(body: Builder, target: omp.Target, layout: Layout, name: str) -> Value | None:
    lower_bounds, extents = [], []
    for number, extent in enumerate(layout.extents):
        if layout.lower_bounds:
            start = layout.lower_bounds[number]
            lower_bounds.append(_receive_value(target, start, f"{name}.start_idx.dim{number}"))
        extents.append(_receive_value(target, extent, f"{name}.extent.dim{number}"))
    return fortran.make_shape(body, lower_bounds=lower_bounds, extents=extents)


def _receive_value(target: omp.Target, value: Value, name: str) -> Value:
    """Pass a number to a target region by copy."""
    builder = Builder.before(target, value.location)
    entry = create_map(builder, _spill(value), ["implicit"], capture="ByCopy", name=name)
    (argument,) = add_maps(target, [entry.result])
    return fir.load(Builder.at_start(target.entry_block, value.location), argument)
