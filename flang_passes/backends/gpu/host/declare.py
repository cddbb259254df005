"""`declare`, and the globals that device code names without it."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, builtin, fir, fortran, func, llvm, types
from flang_passes import Builder, InvalidOperation, Op, Report
from flang_passes import call_graph, enclosing, erase, find, get_attribute, ops_in
from flang_passes import has_uses, is_a, symbols, users
from flang_passes.backends.gpu.device.variables import describes_type, is_defined
from flang_passes.backends.gpu.host import calls, constructs, maps
from flang_passes.backends.gpu.host.remarks import report_moves
from flang_passes.backends.gpu.host.unchanged import is_only_read
from flang_passes.openacc.passes.acc_declare_ctor_dtor_conversion import (
    AccDeclareCtorDtorConversion,
)
from flang_passes.openacc.utils.map_queries import MapFlags

_CONSTRUCTOR = "acc.register_globals"
# How Flang ends the names of the functions that it calls around `allocate` and `deallocate`.
_AFTER_ALLOCATE = "_acc_declare_post_alloc"
_ACTIONS = (_AFTER_ALLOCATE, "_acc_declare_pre_dealloc", "_acc_declare_post_dealloc")
_FLAGS_OF_CLAUSE = {
    "acc_copyin": MapFlags.TO,
    "acc_copyin_readonly": MapFlags.TO,
    "acc_copy": MapFlags.TO,
    "acc_create_zero": MapFlags.TO,  # Flang's globals start as zeros, if as nothing else.
    "acc_declare_link": MapFlags.NO_CREATE,
}


def register_globals(module: builtin.Module, report: Report) -> None:
    """One constructor takes the place of Flang's. It tells the runtime, and touches no device."""
    declared = _remove_constructors(module)
    used = _used_on_device(module)
    changed = {address.symbol.name for address in used if not is_only_read(address.result)}
    named = {address.symbol.name for address in used}
    needed = declared | named
    variables = [v for v in ops_in(module.entry_block, fir.Global) if _is_registered(v, needed)]
    if not variables:
        return
    name = symbols(module).unique_name(module, _CONSTRUCTOR)
    constructor = acc.GlobalCtor.create(Builder.at_end(module.entry_block), sym_name=name)
    builder = Builder.in_new_block(constructor.region)
    devices = ops_in(module.entry_block, "gpu.module")
    asks_types = any(find(device, "fir.select_type", "fir.dispatch") for device in devices)
    for variable in variables:
        flags = _flags(variable, variable.sym_name in declared, variable.sym_name in changed)
        type_name = variable.sym_name.partition(".dt.")[2]
        name = type_name or fortran.source_name(variable.sym_name)
        map = maps.Map(flags.value, name, fir.address_of(builder, variable), _size(variable))
        symbol = variable.sym_name.replace(".", "X")  # As Flang spells it in LLVM IR.
        is_used = asks_types if describes_type(variable) else variable.sym_name in named
        arguments = calls.image(builder), symbol, calls.array(builder, map), int(is_used)
        calls.call(builder, "declare", *arguments)
        report.count("globals registered")
    acc.Terminator.create(builder)
    AccDeclareCtorDtorConversion().run(module, Report())


def _remove_constructors(module: builtin.Module) -> set[str]:
    """Gives the globals that they declare."""
    declared: set[str] = set()
    for function in ops_in(module.entry_block, acc.GlobalCtor, acc.GlobalDtor, llvm.Func):
        directives: list[Op] = find(function, acc.DeclareEnter, acc.DeclareExit)
        if directives:
            declared.update(address.symbol.name for address in find(function, fir.AddressOf))
        if isinstance(function, llvm.Func):  # LLVM's list names it, so it stays and does nothing.
            erase(*directives, *find(function, acc.DataExit))
        else:
            erase(function)
    return declared


def _used_on_device(module: builtin.Module) -> list[fir.AddressOf]:
    """Flang also declares names of modules that a procedure never uses."""

    def is_idle(user: ir.Operation) -> bool:
        return is_a(user, fir.AnyDeclare) and not any(map(has_uses, user.results))

    code = ops_in(module.entry_block, "gpu.module")
    addresses = (address for device in code for address in find(device, fir.AddressOf))
    return [address for address in addresses if not all(map(is_idle, users(address.result)))]


def _is_registered(variable: fir.Global, needed: set[str]) -> bool:
    """The device has its own copy of a constant whose value this file knows."""
    if "acc.declare" not in variable.attributes:
        return False
    if not is_defined(variable) and not describes_type(variable):
        return variable.sym_name in needed  # Some of the intrinsic modules' exist in no library.
    return not variable.constant or describes_type(variable)


def _flags(variable: fir.Global, is_declared_here: bool, is_changed: bool) -> MapFlags:
    if describes_type(variable):
        return MapFlags.LITERAL
    if variable.constant:
        return MapFlags.TO
    flags = MapFlags.PTR_AND_OBJ if isinstance(variable.type, types.Box) else MapFlags.NONE
    if is_declared_here:
        clause = get_attribute(variable, "acc.declare").parameters["dataClause"]
        return flags | _FLAGS_OF_CLAUSE.get(clause, MapFlags.NONE)
    return flags | MapFlags.IMPLICIT | MapFlags.TO | (MapFlags.FROM if is_changed else flags)


def _size(variable: fir.Global) -> int:
    layout = fortran.data_layout(variable.operation)
    size = None if layout is None else layout.size_of(variable.type)
    if size is None:
        raise InvalidOperation(variable, "cannot be given to a GPU, since its size is unknown")
    return size.bytes


def lower_directives(module: ir.Operation, report: Report) -> None:
    """Those of procedures, and those that follow the allocations of a variable."""
    actions = [f for f in find(module, func.Func) if f.sym_name.endswith(_ACTIONS)]
    erase(*(action for action in actions if not call_graph(module).calls_of(action)))
    for enter in find(module, acc.DeclareEnter):
        builder, clauses = Builder.before(enter), maps.clauses_of(enter)
        arguments, function = maps.arguments(builder, clauses), enclosing(enter, func.Func)
        if function is not None and function.sym_name.endswith(_AFTER_ALLOCATE):
            calls.call(builder, "declare_allocated", calls.position(builder), *arguments)
        else:
            report_moves(report, enter, clauses)
            handle = constructs.begin(builder, enter, constructs.Kind.DECLARE, arguments)
            for exit in users(enter.token, acc.DeclareExit):
                constructs.end(Builder.before(exit), handle)
                erase(exit)
        erase(enter)
    for exit in find(module, acc.DeclareExit):
        builder = Builder.before(exit)
        arguments = maps.arguments(builder, maps.clauses_of(exit))
        calls.call(builder, "declare_deallocated", calls.position(builder), *arguments)
        erase(exit)
