"""Doing the runtime's `Assign` on a device: a fill in a kernel, a copy with `omp_target_memcpy`."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from mlir import ir

from flang_passes import arith, fir, fortran, func, llvm, memory, types
from flang_passes import AnyOp, Builder, Value
from flang_passes import declare_function, defining_op, erase, is_a, move_to, owner_of, symbols
from flang_passes import type_of, users
from flang_passes.openmp.utils.components import descriptors_in
from flang_passes.openmp.utils.storage import is_stack_temporary

_BYTES = types.Array((None,), types.I8)
_ADDRESS = types.llvm_pointer_to(types.I8)
_ROUTINES = {
    "omp_get_default_device": types.Function((), (types.I32,)),
    "omp_get_mapped_ptr": types.Function((_ADDRESS, types.I32), (_ADDRESS,)),
    "omp_target_memcpy": types.Function(
        (_ADDRESS, _ADDRESS, *[types.I64] * 3, types.I32, types.I32), (types.I32,)
    ),
}


class Assignment(NamedTuple):
    """A call of the runtime's `Assign`, with its arguments as they were before their converts."""

    call: ir.Operation
    destination: Value
    """A descriptor, or the address of an allocatable's."""
    source: Value


def assignment_of(op: ir.Operation) -> Assignment | None:
    if fir.callee_name(op) != "_FortranAAssign" or len(op.operands) < 2:
        return None
    destination, source = (
        value if (convert := defining_op(value, fir.Convert)) is None else convert.value
        for value in list(op.operands)[:2]
    )
    # The descriptor of what is not allocatable is put in a temporary, just for the call.
    if is_stack_temporary(destination) and len(stores := users(destination, fir.Store)) == 1:
        destination = stores[0].value
    return Assignment(op, destination, source)


def _data(descriptor: Value) -> types.Type:
    return types.unwrap_ref(types.pointee(type_of(descriptor)))


def _rank(descriptor: Value) -> int:
    return types.rank(type_of(descriptor))


def _copies_bits(assignment: Assignment) -> bool:
    """Whether no element is converted, padded or copied deeply."""
    sides = assignment.destination, assignment.source
    boxes = [types.pointee(type_of(side)) for side in sides]
    element, given = (types.element_type(_data(side)) for side in sides)
    return (
        element == given
        and element != types.NONE
        and all(isinstance(box, types.Box) and not types.is_class(box) for box in boxes)
        and not types.has_dynamic_size(element)
        and not descriptors_in(element)
    )


def is_fill(assignment: Assignment) -> bool:
    """Whether it gives one value to all elements of an array."""
    is_broadcast = _rank(assignment.destination) > 0 and _rank(assignment.source) == 0
    return is_broadcast and _copies_bits(assignment)


def fill_with_loop(assignment: Assignment, location: ir.Location) -> fir.DoLoop:
    builder = Builder.before(assignment.call, location)
    rank = _rank(assignment.destination)
    array = fortran.descriptor_in(builder, assignment.destination)
    scalar = fir.load(builder, fortran.address_in(builder, assignment.source))
    zero, one = arith.constant(builder, 0), arith.constant(builder, 1)
    size = fortran.dimension_of(builder, array, 0).extent
    for number in range(1, rank):
        size = arith.Muli.create(
            builder, size, fortran.dimension_of(builder, array, number).extent
        ).result
    # LLVM 22's loop ends at the size, where the subscripts wrap and set the first element again.
    # That is kept for the same output, where the array is known to have a first element.
    if not all(getattr(_data(array), "shape", ())) or array != assignment.destination:
        size = arith.Subi.create(builder, size, one).result
    body, position = fir.do_loop(builder, zero, size, one, unordered=True)
    extents = [fortran.dimension_of(body, array, number).extent for number in range(rank)]
    one = arith.constant(body, 1)
    subscripts: list[Value] = []
    for number in reversed(range(rank)):
        offset = arith.Remsi.create(body, position, extents[number]).result
        subscripts.insert(0, arith.Addi.create(body, offset, one).result)
        if number > 0:
            position = arith.Divsi.create(body, position, extents[number]).result
    element = fir.ArrayCoor.create(body, array, indices=subscripts)
    fir.store(body, scalar, element.result)
    erase(assignment.call)
    return fir.DoLoop(owner_of(body.block))


def why_not_memcpy(assignment: Assignment) -> str | None:
    sides = assignment.destination, assignment.source
    if not _copies_bits(assignment) or _rank(sides[0]) != _rank(sides[1]):
        return "an assignment is more than a copy of bytes"
    starts = [_contiguous_start(side) for side in sides]
    if None in starts:
        return "an assignment has an array that may not be contiguous"
    # Columns of one array that start in the same row are either apart or the same.
    are_columns = starts[0] == starts[1] and _rank(sides[0]) == 1
    if memory.may_overlap(*map(memory.Accesses().locate_data, sides)) and not (
        are_columns and starts[0]
    ):
        return "the two sides of an assignment may overlap"
    return None


def why_no_device_routines(user: AnyOp) -> str | None:
    for name, signature in _ROUTINES.items():
        taken = symbols(user).lookup(user, name)
        if taken and getattr(func.Func.of(taken), "function_type", None) != signature:
            return f"the module declares '{name}' with another type"
    return None


def _contiguous_start(descriptor: Value) -> tuple[Hashable, ...] | None:
    """An array with the first subscript of a section of it; empty for all of one.

    None if the elements may have gaps. Those of a variable that is mapped have none.
    """
    start: tuple[Hashable, ...] = ()
    while (op := defining_op(descriptor)) is not None:
        box = fir.Embox.of(op) or fir.Rebox.of(op)
        element = fir.ArrayCoor.of(op)
        if box is not None and box.slice is not None:
            if start or (first := _first_of_column(box.slice)) is None:
                return None
            start = (op.operands[0], _subscript(first))
        elif element is not None:
            return start or (element.memref, _subscript(element.indices[0]))
        elif box is None and not is_a(op, fir.Convert, fir.Declare):
            break
        descriptor = op.operands[0]
    return start


def _first_of_column(slice: Value) -> Value | None:
    """The first subscript of a section that runs with a step of 1 along the first dimension."""
    op = defining_op(slice, fir.Slice)
    if op is None or op.fields or op.substr:
        return None
    lowers, steps = op.triples[0::3], op.triples[2::3]
    are_scalar = all(defining_op(step, fir.Undefined) for step in steps[1:])
    return lowers[0] if are_scalar and arith.constant_value(steps[0]) == 1 else None


def _subscript(value: Value) -> Hashable:
    return value if (number := arith.constant_value(value)) is None else number


def default_device(builder: Builder) -> Value:
    return _call(builder, "omp_get_default_device")


def copy_on_device(call: fir.Call, device: Value) -> None:
    """Replace a call of `Assign` that is in host code, between data on a device."""
    builder = Builder.before(call)
    destination, source = call.args[:2]
    source_data, destination_data = (_bytes_of(builder, side) for side in (source, destination))
    each = fir.BoxElesize.create(builder, source, result_type=types.I64).result
    count = fir.BoxTotalElements.create(builder, source, result_type=types.I64).result
    length = arith.Muli.create(builder, count, each).result
    pair = [_on_device(builder, data, device) for data in (destination_data, source_data)]
    offset = llvm.MlirConstant.create(builder, value=0, result_type=types.I64).result
    device = fir.convert(builder, device, types.I32)
    _call(builder, "omp_target_memcpy", *pair, length, offset, offset, device, device)
    erase(call)


def _bytes_of(builder: Builder, descriptor: Value) -> Value:
    box = fir.convert(builder, fortran.descriptor_in(builder, descriptor), types.box_of(_BYTES))
    return fortran.address_in(builder, box)


def _on_device(builder: Builder, address: Value, device: Value) -> Value:
    """The device's copy of mapped data. A temporary has its device address already."""
    host = fir.convert(builder, address, _ADDRESS)
    number = fir.Convert.create(builder, device, result_type=types.I32).result
    mapped = _call(builder, "omp_get_mapped_ptr", host, number)
    bits = fir.convert(builder, mapped, types.I64)
    is_null = arith.compare(builder, "eq", bits, arith.constant(builder, 0, types.I64))
    unmapped = fir.convert(builder, address, _ADDRESS)
    return arith.Select.create(builder, is_null, unmapped, mapped).result


def _call(builder: Builder, name: str, *arguments: Value) -> Value:
    signature, module = _ROUTINES[name], builder.symbol_table
    if symbols(module).lookup(module, name) is None:
        routine = declare_function(
            module, name, signature.inputs, signature.results, location=builder.location
        )
        move_to(routine, Builder.at_start(module.regions[0].blocks[0]).point)
    return fir.call(builder, name, arguments, signature.results).result
