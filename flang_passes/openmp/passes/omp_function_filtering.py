"""The pass `omp-function-filtering`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, fir, func, omp, types
from flang_passes import Builder, InvalidOperation, Pass, Report
from flang_passes import enclosing, erase, find, has_uses, is_a, is_erased, nearest_table, ops_in
from flang_passes import owner_of, replace, set_attribute, symbol_references, type_of, walk
from flang_passes.openmp.utils.declare_target import (
    DeclareTarget,
    declare_target,
    is_device_module,
    set_declare_target,
)


@dataclass(frozen=True)
class OmpFunctionFiltering(Pass):
    """Erase the host functions of a device module, and all calls of them.

    One that holds a target region is kept, and marked for the host. A module for the host is left
    alone.
    """

    name = "omp-function-filtering"
    anchor = None

    def run(self, root: ir.Operation, report: Report) -> None:
        if (module := builtin.Module.of(root)) is None or not is_device_module(module):
            return
        on_host = list(filter(_is_for_host, ops_in(module.entry_block, func.Func)))
        names = [function.sym_name for function in on_host]
        with_targets = {enclosing(target, func.Func) for target in find(module, omp.Target)}
        unneeded = []
        for function in on_host:
            if function in with_targets:
                own = declare_target(function) or DeclareTarget()
                set_declare_target(function, DeclareTarget("host", "to", own.automap))
                report.missed(function, f"kept '{function.sym_name}' for its target regions")
            else:
                unneeded.append(function)
                report.passed(function, f"erased the host function '{function.sym_name}'")
        erase(*unneeded)
        report.count("functions erased", len(unneeded))
        uses = _uses_of(names, module)
        _drop_bound_calls(module, uses)
        for name, found in uses.items():
            for user in dict.fromkeys(found):
                if not is_erased(user):
                    _drop_reference(user, name)


def _uses_of(names: list[str], module: builtin.Module) -> dict[str, list[ir.Operation]]:
    """In the order of the names, which decides what results are still needed as the uses go."""
    uses: dict[str, list[ir.Operation]] = {name: [] for name in names}
    own_code = (op for op in ops_in(module.entry_block) if nearest_table(op) == module)
    for user in (inner for op in own_code for inner in walk(op)):
        for symbol in filter(uses.__contains__, symbol_references(user)):
            uses[symbol.name].append(user)
    return uses


def _is_for_host(function: func.Func) -> bool:
    clauses = declare_target(function)
    return clauses is None or clauses.device_type == "host"


def _is_device_code(op: ir.Operation) -> bool:
    function = enclosing(op, func.Func)
    return bool(enclosing(op, omp.Target) or (function and not _is_for_host(function)))


def _drop_bound_calls(module: builtin.Module, uses: dict[str, list[ir.Operation]]) -> None:
    """Erase the host's `fir.dispatch` ops whose binding goes.

    If device code dispatches, the bindings are taken out of `uses` and stay: a call finds its
    procedure by the position of the binding.
    """
    calls = find(module, fir.Dispatch)
    if any(_is_device_code(call.operation) for call in calls):
        for found in uses.values():
            found[:] = [user for user in found if not is_a(user, fir.DtEntry)]
        return
    lost = {
        (fir.TypeInfo(owner_of(user.block)).type, entry.method)
        for found in uses.values()
        for user in found
        if (entry := fir.DtEntry.of(user))
    }
    for call in calls:
        if (types.declared_type(type_of(call.object)), call.method) in lost:
            _drop(call.operation)


def _drop_reference(user: ir.Operation, name: str) -> None:
    if internal := func.Func.of(user):
        # An internal procedure names its host. If it were private, it would go with its calls.
        set_attribute(internal, "fir.host_symbol", None)
        internal.sym_visibility = None
    elif _is_device_code(user):
        problem = f"in device code uses '{name}', which is not 'declare target'"
        raise InvalidOperation(user, f"{problem}; run omp-mark-declare-target first")
    elif (single := omp.Single.of(user)) and find(single, omp.Target):
        # The host module has these target regions, so the device needs their kernels.
        single.copyprivate_vars, single.copyprivate_syms = [], None
    else:
        _drop(user)


def _drop(op: ir.Operation) -> None:
    if any(map(has_uses, op.results)):
        builder = Builder.before(op)
        replace(op, [fir.Undefined.create(builder, result_type=r.type).result for r in op.results])
    else:
        erase(op)
