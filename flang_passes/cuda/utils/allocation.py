"""The patterns that turn CUDA Fortran's allocation ops into calls of the runtime."""

from __future__ import annotations

from flang_passes import arith, cuf, fir, fortran, types
from flang_passes import AnyOp, Builder, InvalidOperation, Rewriter, Value
from flang_passes import enum_attribute, pattern, set_attribute, type_of
from flang_passes.cuda.utils.device import runs_on_device
from flang_passes.cuda.utils.sizes import fixed_part, product, run_time_factors, size_of

# The runtime's kMemType constants.
_MEMORY_KINDS = {"device": 0, "managed": 1, "unified": 2, "pinned": 3}


@pattern
def lower_alloc(alloc: cuf.Alloc, rewriter: Rewriter) -> None:
    if runs_on_device(alloc):
        slot = fir.Alloca.create(
            rewriter,
            alloc.typeparams,
            alloc.shape,
            in_type=alloc.in_type,
            uniq_name=alloc.uniq_name or None,
            bindc_name=alloc.bindc_name or None,
        )
        _mark(slot, alloc.data_attr)
        rewriter.report.passed(alloc, "allocated on the stack, since this is device code")
        rewriter.replace(alloc, slot)
        return
    file = fortran.source_file(rewriter)
    if isinstance(alloc.in_type, types.Box):
        line = fortran.source_line(rewriter)
        size = arith.constant(rewriter, size_of(alloc, alloc.in_type).stride)
        call = fortran.call_runtime(rewriter, "CUFAllocDescriptor", size, file, line)
    else:
        size, line = _bytes(rewriter, alloc), fortran.source_line(rewriter)
        call = fortran.call_runtime(
            rewriter, "CUFMemAlloc", size, _memory(rewriter, alloc), file, line
        )
    _mark(call, alloc.data_attr)
    replace_with_call(rewriter, alloc, call)


def _bytes(builder: Builder, alloc: cuf.Alloc) -> Value:
    type = alloc.in_type
    element, count = fixed_part(type)
    factors = run_time_factors(alloc, type, alloc.shape, alloc.typeparams)
    width = arith.constant(builder, size_of(alloc, element).stride)
    if isinstance(type, types.Array) and (count != 1 or not factors):
        factors.append(arith.constant(builder, count))
    return product(builder, [*factors, width])


@pattern
def lower_free(free: cuf.Free, rewriter: Rewriter) -> None:
    if runs_on_device(free):
        rewriter.erase(free)
        return
    file, line = fortran.source_file(rewriter), fortran.source_line(rewriter)
    if types.is_box_address(type_of(free.devptr)):
        call = fortran.call_runtime(rewriter, "CUFFreeDescriptor", free.devptr, file, line)
        _mark(call, free.data_attr)
    else:
        memory = _memory(rewriter, free)
        call = fortran.call_runtime(rewriter, "CUFMemFree", free.devptr, memory, file, line)
    replace_with_call(rewriter, free, call)


def _memory(builder: Builder, op: cuf.Alloc | cuf.Free) -> Value:
    if op.data_attr not in _MEMORY_KINDS:
        raise InvalidOperation(op, f"cannot manage {op.data_attr} memory")
    return arith.constant(builder, _MEMORY_KINDS[op.data_attr], types.I32)


def _mark(op: AnyOp, memory: str) -> None:
    set_attribute(op, "cuf.data_attr", enum_attribute("cuf.cuda", memory))


@pattern
def lower_allocate(allocate: cuf.Allocate, rewriter: Rewriter) -> None:
    sources = [allocate.source] if allocate.source else []
    routine = "CUFPointerAllocate" if allocate.pointer else "CUFAllocatableAllocate"
    routine += "Source" if sources else ""
    # A module variable has a second descriptor on the device, which these routines update.
    routine += "Sync" if allocate.has_double_descriptor else ""
    fortran.declare_routine(rewriter, routine)
    status = _status_arguments(rewriter, allocate)
    pinned = allocate.pinned or _null(rewriter, "bool *")
    if sources:
        on_device = arith.constant(rewriter, allocate.device_source, types.I1)
        stream = allocate.stream or _null(rewriter, "int64_t *")
    else:
        stream = allocate.stream or _null(rewriter, "int64_t *")
        on_device = arith.constant(rewriter, allocate.data_attr == "device", types.I1)
    arguments = allocate.box, *sources, stream, pinned, *status, on_device
    replace_with_call(rewriter, allocate, fortran.call_runtime(rewriter, routine, *arguments))


@pattern
def lower_deallocate(deallocate: cuf.Deallocate, rewriter: Rewriter) -> None:
    # The descriptor names its allocator, so the host's routines can free device memory.
    if deallocate.pointer:
        routine = "PointerDeallocate"
    elif deallocate.has_double_descriptor:
        routine = "CUFAllocatableDeallocate"
    else:
        routine = "AllocatableDeallocate"
    fortran.declare_routine(rewriter, routine)
    call = fortran.call_runtime(
        rewriter, routine, deallocate.box, *_status_arguments(rewriter, deallocate)
    )
    if deallocate.pointer and deallocate.has_double_descriptor:
        fortran.call_runtime(rewriter, "CUFSyncGlobalDescriptor", deallocate.box)
    replace_with_call(rewriter, deallocate, call)


def _status_arguments(builder: Builder, op: cuf.Allocate | cuf.Deallocate) -> list[Value]:
    """Those that say how the runtime reports a failure."""
    position = fortran.source_file(builder), fortran.source_line(builder)
    has_stat = arith.constant(builder, op.has_stat, types.I1)
    message = op.errmsg or _null(builder, "const Descriptor *")
    return [has_stat, message, *position]


def _null(builder: Builder, c_type: str) -> Value:
    type = fortran.C_TYPES[c_type]
    op = fir.Absent if isinstance(type, types.Box) else fir.ZeroBits
    return op.create(builder, result_type=type).result


def replace_with_call(rewriter: Rewriter, op: AnyOp, call: fir.Call) -> None:
    """Let a call's result, converted, stand for an op's, and report that."""
    rewriter.report.count("runtime calls made")
    if rewriter.report.wants_remarks:
        rewriter.report.passed(op, f"'{op.operation.name}' became a call of {call.callee}")
    wanted = op.operation.results.types
    rewriter.replace(op, [fir.convert(rewriter, call.result, type) for type in wanted])


ALLOCATION_PATTERNS = (lower_alloc, lower_free, lower_allocate, lower_deallocate)
