"""Remarks in the form that LLVM's OpenACC passes give them."""

from __future__ import annotations

from flang_passes import AnyOp, Report, acc, enclosing, fir, func


def emit_remark(report: Report, op: AnyOp, category: str, message: str) -> None:
    """Tools read these fields, so they are those of MLIR's remark engine."""
    function = func.AnyFunction.of(op) or enclosing(op, func.AnyFunction)
    place = [] if function is None else [f"Function={function.sym_name}"]
    fields = ["[Passed] openacc", f"Category:{category}", *place, f'Remark="{message}"']
    report.passed(op, " | ".join(fields))


def name_in_clause(clause: acc.DataEntry) -> str:
    """Empty if neither the clause nor its variable has a name."""
    return clause.name_ or fir.variable_name(clause.var) or ""
