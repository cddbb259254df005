"""The device's copies of module variables, as the host sees them."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, builtin, cuf, fir, fortran, types
from flang_passes import Builder, InvalidOperation, Report, Rewriter, Symbol, Value
from flang_passes import ancestors, clone, defining_op, find, has_uses, is_a, is_inside, ops_in
from flang_passes import pattern, replace_uses, symbols, users
from flang_passes.cuda.utils.allocation import replace_with_call
from flang_passes.cuda.utils.device import is_device_region, is_device_variable, runs_on_device


def declared_global(value: Value) -> fir.AddressOf | None:
    """The address behind a value that declares a global."""
    declare = defining_op(value, fir.AnyDeclare)
    return defining_op(declare.memref, fir.AddressOf) if declare else None


def device_address(builder: Builder, variable: fir.Global) -> Value:
    call = _ask_for_address(builder, variable)
    return fir.convert(builder, call.result, types.reference_to(variable.type))


def _ask_for_address(builder: Builder, variable: fir.Global) -> fir.Call:
    fortran.declare_routine(builder, "CUFGetDeviceAddress")
    address = fir.convert(builder, fir.address_of(builder, variable), fortran.C_TYPES["void *"])
    return fortran.call_runtime(builder, "CUFGetDeviceAddress", address)


def _global(op: cuf.DeviceAddress | cuf.SyncDescriptor, name: Symbol) -> fir.Global:
    if (variable := symbols(op).lookup(op, name, fir.Global)) is None:
        raise InvalidOperation(op, f"refers to {name}, which is not a 'fir.global'")
    return variable


@pattern
def lower_device_address(op: cuf.DeviceAddress, rewriter: Rewriter) -> None:
    variable = _global(op, op.host_symbol)
    if (holder := _managed_pointer(variable)) is None:
        replace_with_call(rewriter, op, _ask_for_address(rewriter, variable))
    else:
        address = fir.load(rewriter, fir.address_of(rewriter, holder))
        rewriter.replace(op, fir.convert(rewriter, address, op.result.type))


def _managed_pointer(variable: fir.Global) -> fir.Global | None:
    """The global in which newer runtimes leave the address of a managed variable."""
    if variable.data_attr != "managed":
        return None
    # Late in Flang's pipeline, `X` stands for a dot.
    names = (variable.sym_name + suffix for suffix in (".managed.ptr", "XmanagedXptr"))
    found = (symbols(variable).lookup(variable, name, fir.Global) for name in names)
    return next(filter(None, found), None)


@pattern
def lower_sync(sync: cuf.SyncDescriptor, rewriter: Rewriter) -> None:
    address = fir.address_of(rewriter, _global(sync, sync.global_name))
    replace_with_call(
        rewriter, sync, fortran.call_runtime(rewriter, "CUFSyncGlobalDescriptor", address)
    )


def host_declarations(module: builtin.Module) -> list[tuple[fir.Declare, fir.Global]]:
    """Those of device variables that host code uses. Of a descriptor it has its own copy."""
    variables = {
        variable.sym_name: variable
        for variable in ops_in(module.entry_block, fir.Global)
        if is_device_variable(variable) and not isinstance(variable.type, types.Box)
    }
    if not variables:
        return []
    return [
        (declare, variable)
        for address in find(module, fir.AddressOf)
        if (variable := variables.get(address.symbol.name)) is not None
        for declare in reversed(users(address.result, fir.Declare))
        if has_uses(declare.result) and not runs_on_device(declare)
    ]


def declare_on_device(declare: fir.Declare, variable: fir.Global, report: Report) -> None:
    builder = Builder.after_value(declare.memref, declare.location)
    declare.memref = fir.convert(builder, device_address(builder, variable), declare.memref.type)
    report.count("runtime calls made")
    if report.wants_remarks:
        report.passed(declare, f"{fir.describe(declare.result)} stands for its copy on the device")


def declare_at_uses(declare: fir.Declare, variable: fir.Global) -> list[fir.Declare]:
    """Repeat a declaration before each use, since a call may have chosen another device."""
    uses: dict[ir.Operation, list[ir.Operation]] = {}
    for user in users(declare.result):
        uses.setdefault(_last_chance_before(user, declare), []).append(user)
    copies = []
    for place, its_users in uses.items():
        builder = Builder.before(place)
        address = fir.address_of(builder, variable)
        copy = clone(declare, builder.point)
        copy.memref = address
        replace_uses(declare.result, copy.result, within=its_users)
        copies.append(copy)
    return copies


def _last_chance_before(user: ir.Operation, declare: fir.Declare) -> ir.Operation:
    """The op itself, the device code around it, or a loop around it that keeps to one device."""
    place = user
    for outer in ancestors(user):
        if is_inside(declare, outer):
            break
        if is_device_region(outer) or (is_a(outer, fir.DoLoop) and not _may_set_device(outer)):
            place = outer
    return place


def _may_set_device(loop: ir.Operation) -> bool:
    calls = find(loop, fir.Call, fir.Dispatch, acc.Set)
    return any(not (fir.callee_name(op) or "").startswith(fortran.RUNTIME_PREFIX) for op in calls)
