"""Loads and stores by which host code would reach into device memory."""

from __future__ import annotations

from mlir import ir

from flang_passes import cuf, fir, fortran, sources, types
from flang_passes import Builder, Report, Value
from flang_passes import erase, type_of, users
from flang_passes.cuda.utils.device import runs_on_device


def transfer_host_accesses(variable: Value, report: Report) -> None:
    """Make a transfer of each. Flang leaves some, as in `<<<blocks, 1>>>` and `if (x_d > 0)`."""
    for part in parts_of(variable):
        if not isinstance(type_of(part), types.Pointer) or types.is_box_address(type_of(part)):
            continue
        for user in users(part):
            if not runs_on_device(user):
                _transfer(user, part, report)


def parts_of(variable: Value) -> list[Value]:
    """A variable, and the addresses and descriptors that are derived from it."""
    parts = [variable]
    for part in parts:
        for result in (result for user in users(part) for result in user.results):
            source, via = sources.source_of(result) or (None, sources.Via.NUMBER)
            is_view = via & (sources.Via.VIEW | sources.Via.LOAD) and sources.is_address(result)
            if is_view and source == part:
                parts.append(result)
    return parts


def _transfer(access: ir.Operation, address: Value, report: Report) -> None:
    builder = Builder.before(access)

    def reference() -> Value:
        return fir.convert(builder, address, types.reference_to(types.pointee(type_of(address))))

    if load := fir.Load.of(access):
        load.memref = fortran.temporary(builder, load.result.type)
        cuf.DataTransfer.create(builder, reference(), load.memref, transfer_kind="device_host")
        report.passed(load, "the value is fetched from the device")
        return
    if (store := fir.Store.of(access)) and store.memref == address:
        value = fortran.in_memory(builder, store.value)
    elif (copy := fir.Copy.of(access)) and copy.destination == address:
        value = copy.source
    else:
        return
    cuf.DataTransfer.create(builder, value, reference(), transfer_kind="host_device")
    report.passed(access, "the value is sent to the device")
    erase(access)
