"""From `cuf.data_transfer` to calls of the runtime."""

from __future__ import annotations

from flang_passes import arith, cuf, fir, fortran, func, hlfir, types
from flang_passes import Builder, InvalidOperation, Rewriter, Value
from flang_passes import defining_op, enclosing, pattern, type_of
from flang_passes.cuda.passes.cuf_convert.variables import declared_global
from flang_passes.cuda.utils.allocation import replace_with_call
from flang_passes.cuda.utils.sizes import fixed_part, product, size_of

# The runtime's numbers for the directions.
_MODES = {"host_device": 0, "device_host": 1, "device_device": 2}

_COPY = "CUFDataTransferPtrPtr"
_FILL = "CUFDataTransferCstDesc"
_ASSIGN = "CUFDataTransferDescDesc"
_ASSIGN_AND_SYNC = "CUFDataTransferGlobalDescDesc"
_ASSIGN_IN_PLACE = "CUFDataTransferDescDescNoRealloc"


@pattern
def lower_transfer(transfer: cuf.DataTransfer, rewriter: Rewriter) -> None:
    source, target = (types.pointee(type_of(side)) for side in (transfer.src, transfer.dst))
    function = enclosing(transfer, func.AnyFunction)
    if function is not None and "acc.specialized_routine" in function.attributes:
        _assign(rewriter, transfer, target)
        rewriter.erase(transfer)
        return
    mode = arith.constant(rewriter, _MODES[transfer.transfer_kind], types.I32)
    if isinstance(target, types.Box):
        routine = _ASSIGN_AND_SYNC if declared_global(transfer.dst) else _ASSIGN
        fortran.declare_routine(rewriter, routine)
        origin = _descriptor(rewriter, transfer, _source(rewriter, transfer))
        destination = _descriptor(rewriter, transfer, transfer.dst)
        routine = _FILL if types.is_trivial(source) else routine
    elif types.is_trivial(source) and isinstance(target, types.Array):
        origin = _descriptor(rewriter, transfer, _source(rewriter, transfer))
        destination = _descriptor(rewriter, transfer, transfer.dst)
        routine = _FILL
    elif _is_block_copy(source, target):
        replace_with_call(rewriter, transfer, _copy_bytes(rewriter, transfer, mode))
        return
    else:
        destination = _descriptor(rewriter, transfer, transfer.dst)
        origin = _descriptor(rewriter, transfer, transfer.src)
        routine = _ASSIGN_IN_PLACE
    call = fortran.call_runtime(rewriter, routine, destination, origin, mode)
    replace_with_call(rewriter, transfer, call)


def _assign(builder: Builder, transfer: cuf.DataTransfer, target: types.Type) -> None:
    """In the device copy of an `acc.routine`, both sides are in the same memory."""
    value = transfer.src
    if isinstance(pointer := type_of(value), types.Pointer):
        is_loaded = types.is_trivial(pointer.element) or types.is_box_address(pointer)
        value = fir.load(builder, value) if is_loaded else _embox(builder, transfer, value)
    element = types.element_type(types.unwrap_ref(target))
    if types.is_trivial(type_of(value)) and types.is_trivial(element):
        value = fir.convert(builder, value, element)
    variable = transfer.dst
    if type_of(value) == target and types.is_trivial(target):
        fir.store(builder, value, variable)
        return
    reallocates = types.is_box_address(type_of(variable)) and types.is_allocatable(target)
    if not isinstance(target, types.Box):
        variable = _embox(builder, transfer, variable)
    elif types.is_box_address(type_of(variable)) and not reallocates:
        variable = fir.load(builder, variable)
    hlfir.Assign.create(builder, value, variable, realloc=reallocates)


def _is_block_copy(source: types.Type, target: types.Type) -> bool:
    """Whether the target's bytes, or its first ones, are just the source's."""
    is_array = isinstance(target, types.Array)
    if isinstance(source, types.Box) or isinstance(source, types.Array) != is_array:
        return False
    given, wanted = types.element_type(source), types.element_type(target)
    if isinstance(given, types.Character) and isinstance(wanted, types.Character):
        are_known = given.length is not None and wanted.length is not None
        return are_known and (given == wanted or not is_array)
    return True


def _source(builder: Builder, transfer: cuf.DataTransfer) -> Value:
    """The source. A constant, or a host number that needs converting, goes to a temporary."""
    value, wanted = (
        transfer.src,
        types.declared_type(type_of(transfer.dst)),
    )
    given = types.pointee(type_of(value))
    is_in_memory = isinstance(type_of(value), types.Pointer)
    if not types.is_trivial(given):
        return value
    if types.is_trivial(wanted) and given != wanted:
        if is_in_memory and transfer.transfer_kind != "host_device":
            raise InvalidOperation(transfer, f"cannot convert '{given}' on the device")
        value = fir.convert(builder, fir.load(builder, value) if is_in_memory else value, wanted)
    elif is_in_memory:
        return value
    return fortran.in_memory(builder, value)


def _descriptor(builder: Builder, transfer: cuf.DataTransfer, side: Value) -> Value:
    """The address of a descriptor for one side of a transfer."""
    type = type_of(side)
    if types.is_box_address(type):
        return side
    if isinstance(type, types.Box):
        load = defining_op(side, fir.Load)
        return load.memref if load else fortran.in_memory(builder, side)
    return fortran.in_memory(builder, _embox(builder, transfer, side))


def _embox(builder: Builder, transfer: cuf.DataTransfer, side: Value) -> Value:
    data, declare = types.pointee(type_of(side)), defining_op(side, fir.AnyDeclare)
    shape = declare.shape if declare else None
    if shape is None and _has_open_extents(data):
        shape = _some_shape(transfer)
    lengths = []
    if isinstance(element := types.element_type(data), types.Character) and element.length is None:
        lengths = declare.typeparams if declare else []
        if not lengths:
            raise InvalidOperation(transfer, f"does not give the length of '{data}'")
    box = fir.Embox.create(builder, side, shape, typeparams=lengths, result_type=types.box_of(data))
    return box.result


def _has_open_extents(type: types.Type) -> bool:
    return isinstance(type, types.Array) and (type.shape is None or None in type.shape)


def _some_shape(transfer: cuf.DataTransfer) -> Value:
    """The transfer's own shape, or that of either side, since they conform."""
    declares = [defining_op(side, fir.AnyDeclare) for side in (transfer.dst, transfer.src)]
    for shape in transfer.shape, *(declare.shape for declare in declares if declare):
        if shape is not None and fortran.read_shape(shape).extents:
            return shape
    raise InvalidOperation(transfer, "does not give the extents of its arrays")


def _copy_bytes(builder: Builder, transfer: cuf.DataTransfer, mode: Value) -> fir.Call:
    source, target = (types.pointee(type_of(side)) for side in (transfer.src, transfer.dst))
    counts = _element_count(builder, transfer, source, target)
    width = size_of(transfer, types.element_type(target)).stride
    if isinstance(target, types.Character) and (given := size_of(transfer, source).stride) < width:
        _fill_with_blanks(builder, transfer, target)
        width = given
    size = product(builder, [*counts, arith.constant(builder, width, types.I64)], types.I64)
    fortran.declare_routine(builder, _COPY)
    position = fortran.source_file(builder), fortran.source_line(builder)
    origin = _source(builder, transfer)
    return fortran.call_runtime(builder, _COPY, transfer.dst, origin, size, mode, *position)


def _element_count(
    builder: Builder, transfer: cuf.DataTransfer, source: types.Type, target: types.Type
) -> list[Value]:
    """None for a scalar, and else one value."""
    if not isinstance(target, types.Array):
        return []
    if not fortran.read_shape(transfer.shape).extents:
        for side in target, source:
            if not _has_open_extents(side):
                return [arith.constant(builder, fixed_part(side)[1], types.I64)]
    extents = fortran.read_shape(_some_shape(transfer)).extents
    return [product(builder, extents, types.I64)]


def _fill_with_blanks(
    builder: Builder, transfer: cuf.DataTransfer, target: types.Character
) -> None:
    """Pad a string before a shorter one is copied over it. The runtime cannot, on the device."""
    if target.kind != 1:
        raise InvalidOperation(transfer, f"cannot pad a string of kind {target.kind}")
    blanks = fortran.string_literal(builder, " " * (target.length or 0))
    if transfer.transfer_kind == "device_host":
        fir.store(builder, fir.load(builder, blanks), transfer.dst)
        return
    size = arith.constant(builder, target.length or 0, types.I64)
    to_device = arith.constant(builder, _MODES["host_device"], types.I32)
    fortran.call_runtime(builder, _COPY, transfer.dst, blanks, size, to_device)
