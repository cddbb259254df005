"""The pass `omp-function-filtering`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.analysis.calls import symbol_references
from flang_passes.dialects import fir, func, omp
from flang_passes.dialects.ods.attribute_values import set_attribute
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir.editing import erase, replace
from flang_passes.ir.handles import is_erased
from flang_passes.ir.symbols import SYMBOL_TABLES
from flang_passes.ir.traversal import enclosing, find, has_uses, ops_in, walk
from flang_passes.openmp.utils.declare_target import (
    DeclareTarget,
    declare_target,
    is_device_module,
    set_declare_target,
)
from flang_passes.pass_manager.base import Pass, Report


@dataclass(frozen=True)
class OmpFunctionFiltering(Pass):
    """Erase the host functions of a device module, and all calls of them.

    One that holds a target region is kept, and marked for the host. A module for the host is left
    alone.
    """

    name = "omp-function-filtering"
    anchor = None

    def run(self, module: ir.Operation, report: Report) -> None:
        if module.name != "builtin.module" or not is_device_module(module):
            return
        body = module.regions[0].blocks[0]
        on_host = [function for function in ops_in(body, func.Func) if _is_for_host(function)]
        # Uses go in the order of the functions, which decides what results are still needed.
        uses: dict[str, list[ir.Operation]] = {function.sym_name: [] for function in on_host}
        with_targets = {enclosing(target, func.Func) for target in find(module, omp.Target)}
        doomed = []
        for function in on_host:
            if function in with_targets:
                own = declare_target(function) or DeclareTarget()
                set_declare_target(function, DeclareTarget("host", "to", own.automap))
                report.missed(function, f"kept '{function.sym_name}' for its target regions")
            else:
                doomed.append(function)
                report.passed(function, f"erased the host function '{function.sym_name}'")
        erase(*doomed)
        report.count("functions erased", len(doomed))
        for outer in ops_in(body):
            for user in () if outer.name in SYMBOL_TABLES else walk(outer):
                for symbol in filter(uses.__contains__, symbol_references(user)):
                    uses[symbol.name].append(user)
        for name, found in uses.items():
            for user in dict.fromkeys(found):
                if not is_erased(user):
                    _drop_reference(user, name, report)


def _is_for_host(function: func.Func) -> bool:
    clauses = declare_target(function)
    return clauses is None or clauses.device_type == "host"


def _drop_reference(user: ir.Operation, name: str, report: Report) -> None:
    if internal := func.Func.of(user):
        # An internal procedure names its host. If it were private, it would go with its calls.
        set_attribute(internal, "fir.host_symbol", None)
        internal.sym_visibility = None
        return
    function = enclosing(user, func.Func)
    if enclosing(user, omp.Target) or (function and not _is_for_host(function)):
        report.warning(
            user, f"device code loses its use of '{name}', which is not 'declare target'"
        )
    if (single := omp.Single.of(user)) and find(single, omp.Target):
        # The host module has these target regions, so the device needs their kernels.
        single.copyprivate_vars, single.copyprivate_syms = [], None
    elif any(map(has_uses, user.results)):
        builder = Builder.before(user)
        undefined = [fir.Undefined.create(builder, result_type=r.type) for r in user.results]
        replace(user, [op.result for op in undefined])
    else:
        erase(user)
