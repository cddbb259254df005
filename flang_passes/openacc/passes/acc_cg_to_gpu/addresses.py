"""Loads, stores and casts that work on a memref and on FIR's addresses alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, fir, hlfir, memref, sources, types
from flang_passes import AnyOp, Builder, Value
from flang_passes import defining_op, type_of, typed, users, walk


class Store(NamedTuple):
    op: ir.Operation
    value: Value
    address: Value
    indices: list[Value]


def as_store(op: ir.Operation) -> Store | None:
    match typed(op):
        case memref.Store() as store:
            return Store(op, store.value, store.memref, store.indices)
        case fir.Store() as store:
            return Store(op, store.value, store.memref, [])
        case hlfir.Assign() as assignment:
            return Store(op, assignment.rhs, assignment.lhs, [])
    return None


def stores_in(op: AnyOp) -> list[Store]:
    return list(filter(None, map(as_store, walk(op))))


def loaded_address(op: ir.Operation | None) -> Value | None:
    return op.operands[0] if op is not None and op.name in ("memref.load", "fir.load") else None


def load(builder: Builder, address: Value, indices: Sequence[Value] = ()) -> Value:
    if isinstance(address.type, ir.MemRefType):
        return memref.Load.create(builder, address, indices).result
    return fir.load(builder, address)


def store(builder: Builder, value: Value, address: Value, indices: Sequence[Value] = ()) -> None:
    if isinstance(address.type, ir.MemRefType):
        memref.Store.create(builder, value, address, indices)
    else:
        fir.store(builder, value, address)


def element_type(address: Value) -> types.Type:
    if isinstance(address.type, ir.MemRefType):
        return type_of(address.type.element_type)
    return types.element_type(types.unwrap_ref(type_of(address)))


def is_array(address: Value) -> bool:
    is_memref = isinstance(address.type, ir.MemRefType)
    return bool(ir.MemRefType(address.type).rank if is_memref else types.rank(type_of(address)))


def cast(builder: Builder, address: Value, type: ir.Type) -> Value:
    source = address.type
    if source == type:
        return address
    if type_of(address).name == "!acc.private_type":
        return acc.UnwrapPrivate.create(builder, address, result_type=type).result
    if not (isinstance(source, ir.MemRefType) and isinstance(type, ir.MemRefType)):
        return fir.convert(builder, address, type)
    if str(source.memory_space) != str(type.memory_space):
        moved = in_space(source, type.memory_space)
        address = memref.MemorySpaceCast.create(builder, address, result_type=moved).result
    if address.type != type:
        address = memref.Cast.create(builder, address, result_type=type).result
    return address


def in_space(type: ir.MemRefType, space: ir.Attribute | None) -> ir.MemRefType:
    return ir.MemRefType.get(type.shape, type.element_type, type.layout, space)


def workgroup_space() -> ir.Attribute:
    return ir.Attribute.parse("#gpu.address_space<workgroup>")


def is_in_workgroup(type: ir.MemRefType) -> bool:
    return type.memory_space is not None and type.memory_space == workgroup_space()


def in_workgroup(shape: Sequence[int], element: ir.Type) -> ir.MemRefType:
    return ir.MemRefType.get(list(shape), element, memory_space=workgroup_space())


def root_of(address: Value) -> Value:
    """The allocation, the private copy or the argument that an address leads into."""
    return sources.trace(address, sources.Via.VIEW)[-1]


def views_of(address: Value) -> list[Value]:
    """The address and all that lead into its memory."""
    found = [address]
    for value in found:
        for user in users(value):
            steps = ((result, sources.source_of(result)) for result in user.results)
            found += [
                r for r, step in steps if step and step[0] == value and step[1] & sources.Via.VIEW
            ]
    return found


def is_on_stack(address: Value) -> bool:
    """Whether each thread has its own. A slot of the host's, which is an input, does not count."""
    return defining_op(root_of(address), memref.Alloca, fir.Alloca) is not None
