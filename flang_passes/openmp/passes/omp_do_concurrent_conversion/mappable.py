"""Whether a device can be given all that a `do concurrent` loop uses."""

from __future__ import annotations

from mlir import ir

from flang_passes import fir, func, hlfir, types
from flang_passes import Declined, Value
from flang_passes import defining_op, find, has_uses, is_a, is_inside, operands_first, symbols
from flang_passes import type_of, users, walk
from flang_passes.openmp.utils.bounds import (
    is_assumed_size,
    stated_layout,
    storage_form,
    variable_op,
)
from flang_passes.openmp.utils.components import descriptors_in
from flang_passes.openmp.utils.declare_target import declare_target
from flang_passes.openmp.utils.storage import can_be_stored

from .loops import Loop
from .offload import has_dynamic_length, needed_values, rebuilt_by, stated_lengths


def check_mappable(loop: Loop) -> None:
    for value in needed_values(loop):
        type, declaration = type_of(value), variable_op(value)
        if not can_be_stored(type) and not rebuilt_by(value):
            raise Declined(f"a value of type '{type}' cannot be mapped")
        if isinstance(types.pointee(type), types.Tuple):
            raise Declined("it calls an internal procedure that uses variables of its host")
        if declaration and "optional" in (declaration.fortran_attrs or ()):
            raise Declined(f"{fir.describe(value)} is optional, and cannot be mapped if absent")
        if not _has_known_size(value):
            raise Declined(f"the size of {fir.describe(value)} is not known")
    for variable in loop.scratch:
        if variable.is_on_heap:
            name = fir.describe(variable.addresses[0])
            raise Declined(f"each thread needs a copy of {name}, which may not fit on its stack")
    for value in loop.live_ins:
        is_scalar = isinstance(types.pointee(type_of(value)), types.Record)
        if _leads_to_unmapped_data(value, loop, gets_members=is_scalar):
            raise Declined(f"it may use a component of {fir.describe(value)} that is not mapped")
    _check_called_code(loop.op.operation)


def _has_known_size(value: Value) -> bool:
    address = storage_form(value)
    type, extents = type_of(address), stated_layout(value).extents
    if not isinstance(type, types.Pointer):
        return True
    if defining_op(address, fir.BoxAddr) or any(map(is_assumed_size, extents)):
        return False  # Map finalization would take the result of a `fir.box_addr` for its box.
    if isinstance(data := type.element, types.Array) and not extents:
        return not types.has_dynamic_size(data)
    return not has_dynamic_length(data) or bool(stated_lengths(value))


def _leads_to_unmapped_data(part: Value, loop: Loop, *, gets_members: bool) -> bool:
    """Whether the loop may follow a descriptor in this part of a variable to data without a map.

    Map finalization adds members for the allocatables that a chain of scalar components leads to.
    `gets_members` says that the part is on such a chain.
    """
    if not descriptors_in(types.unwrap_ref(types.pointee(type_of(part)))):
        return False
    for user in users(part):
        if not is_inside(user, loop.op) or is_a(user, fir.BoxDims):
            continue
        if not is_a(user, hlfir.Designate, fir.Load, fir.BoxAddr):
            return True  # It is used as a whole.
        step, data = hlfir.Designate.of(user), types.pointee(type_of(user.result))
        on_chain = gets_members and step is not None and not step.indices
        is_descriptor = step is not None and types.is_box_address(type_of(user.result))
        if is_descriptor and not (on_chain and types.is_allocatable(data)):
            return True
        on_chain = on_chain and isinstance(data, types.Record)
        if _leads_to_unmapped_data(user.result, loop, gets_members=on_chain):
            return True
    return False


def _check_called_code(loop: ir.Operation) -> None:
    """A region maps what it names itself, and not what its callees name."""

    def callees(code: ir.Operation) -> list[ir.Operation]:
        names = filter(None, (call.callee for call in find(code, fir.Call)))
        return [f.operation for name in names if (f := symbols(loop).lookup(loop, name, func.Func))]

    for code in operands_first([loop], callees):
        if any(is_a(op, fir.Dispatch, fir.SelectType) for op in walk(code)):
            raise Declined("it needs the dynamic type of a variable")
        for address in filter(_is_used, find(code, fir.AddressOf)):
            variable = symbols(loop).lookup(loop, address.symbol, fir.Global)
            if variable and not variable.constant and declare_target(variable) is None:
                name = fir.source_name(variable.sym_name)
                raise Declined(
                    f"a procedure that it calls uses '{name}', which is not 'declare target'"
                )


def _is_used(address: fir.AddressOf) -> bool:
    """Flang declares every variable of a module in each procedure that uses the module."""
    return any(
        not is_a(user, fir.AnyDeclare) or any(map(has_uses, user.results))
        for user in users(address.result)
    )
