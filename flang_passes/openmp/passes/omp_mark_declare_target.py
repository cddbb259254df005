"""The pass `omp-mark-declare-target`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, fir, fortran, func, omp
from flang_passes import AnyOp, Pass, Report
from flang_passes import find, is_a, ops_in, symbol_name, symbol_references, symbols
from flang_passes.openmp.utils.declare_target import (
    DeclareTarget,
    declare_target,
    set_declare_target,
)

# Their code runs wherever the op that names them does.
_RECIPES = (omp.Private, omp.DeclareReduction, fir.Local, fir.DeclareReduction)
# The ops that can name a function or a recipe, for code that runs where they do.
_NAMING = (
    *(fir.Call, fir.Dispatch, fir.AddressOf, fir.DoConcurrentLoop),
    *(func.Call, func.Constant),
    *(omp.Distribute, omp.Loop, omp.Parallel, omp.Sections, omp.Simd, omp.Single),
    *(omp.Target, omp.Task, omp.Taskgroup, omp.Taskloop, omp.Teams, omp.Wsloop),
)


@dataclass(frozen=True)
class OmpMarkDeclareTarget(Pass):
    """Make `declare target` each function that a target region or such a function needs."""

    name = "omp-mark-declare-target"

    def run(self, module: builtin.Module, report: Report) -> None:
        marker = _Marker(report)
        for function in ops_in(module.entry_block, func.Func):
            if clauses := declare_target(function):
                marker.mark_all_needed_by(function.operation, clauses)
        for target in find(module, omp.Target):
            marker.mark_all_needed_by(target.operation, DeclareTarget("nohost"))


def _named_by(user: AnyOp) -> list[ir.Operation | None]:
    if call := fir.Dispatch.of(user):
        return [each.operation for each in fortran.bound_procedures(call)]
    return [symbols(user).lookup(user, name) for name in symbol_references(user)]


class _Marker:
    def __init__(self, report: Report) -> None:
        self._report = report
        # A second visit for the same device type would change nothing.
        self._visited: set[tuple[ir.Operation, str]] = set()

    def mark_all_needed_by(self, root: ir.Operation, clauses: DeclareTarget) -> None:
        pending = [root]
        while pending:
            code = pending.pop()
            if (code, clauses.device_type) in self._visited:
                continue
            self._visited.add((code, clauses.device_type))
            for user in find(code, *_NAMING):
                for needed in _named_by(user):
                    if needed is not None and is_a(needed, func.Func, *_RECIPES):
                        pending.append(needed)
                        if is_a(needed, func.Func):
                            self._mark(needed, clauses)

    def _mark(self, function: ir.Operation, clauses: DeclareTarget) -> None:
        if (own := declare_target(function)) is not None:
            if own.device_type in ("any", clauses.device_type):
                return
            clauses = own._replace(device_type="any")
        set_declare_target(function, clauses)
        self._report.passed(
            function, f"marked '{symbol_name(function)}' for device_type({clauses.device_type})"
        )
        self._report.count("functions marked" if own is None else "device types widened")
