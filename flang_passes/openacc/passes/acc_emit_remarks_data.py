"""The pass `acc-emit-remarks-data`."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

from mlir import ir

from flang_passes import acc, func
from flang_passes import Pass, Report
from flang_passes import defining_op, find, has_uses, is_a, operands
from flang_passes.openacc.utils.remarks import emit_remark, name_in_clause

_DIRECTIVES = {
    "acc.data": "",
    "acc.kernel_environment": "",
    "acc.update": "",
    "acc.declare_enter": "",
    "acc.enter_data": "enter data ",
    "acc.exit_data": "exit data ",
}
# How each clause starts, in the order of the remarks, which is that of the dialect's enum.
_CLAUSES = {
    "acc_copyin": "copyin(",
    "acc_copyin_readonly": "copyin(readonly:",
    "acc_copy": "copy(",
    "acc_copyout": "copyout(",
    "acc_copyout_zero": "copyout(zero:",
    "acc_present": "present(",
    "acc_create": "create(",
    "acc_create_zero": "create(zero:",
    "acc_delete": "delete(",
    "acc_attach": "attach(",
    "acc_detach": "detach(",
    "acc_no_create": "no_create(",
    "acc_private": "private(",
    "acc_firstprivate": "firstprivate(",
    "acc_deviceptr": "deviceptr(",
    "acc_update_host": "update_host(",
    "acc_update_self": "update_self(",
    "acc_update_device": "update_device(",
    "acc_use_device": "use_device(",
    "acc_reduction": "reduction(",
    "acc_declare_device_resident": "device_resident(",
    "acc_declare_link": "link(",
    "acc_cache": "cache(",
    "acc_cache_readonly": "cache(readonly:",
}
_UNLESS_PRESENT = ("copy", "create", "no_create")


@dataclass(frozen=True)
class AccEmitRemarksData(Pass):
    """Say in remarks what each data construct and kernel environment maps or moves."""

    name = "acc-emit-remarks-data"

    def run(self, function: func.Func, report: Report) -> None:
        for directive in find(function, *_DIRECTIVES, post_order=True):
            # Without an exit, a `declare` registers its variables for the whole program.
            if is_a(directive, acc.DeclareEnter) and not has_uses(directive.result):
                continue
            for (_, _, origin, start), group in groupby(_reported_clauses(directive), _heading):
                clauses = list(group)
                names = ", ".join(map(name_in_clause, clauses))
                text = f"Generating {_DIRECTIVES[directive.name]}{origin}{start}{names})"
                if start.startswith(_UNLESS_PRESENT):
                    text += " [if not already present]"
                emit_remark(report, clauses[0], self.name, text)


def _reported_clauses(directive: ir.Operation) -> list[acc.DataEntry]:
    found = (defining_op(v, acc.DataEntry) for v in operands(directive, "dataClauseOperands"))
    clauses = [
        clause
        for clause in filter(None, found)
        if clause.data_clause in _CLAUSES and not clause.synthetic and name_in_clause(clause)
    ]
    return sorted(clauses, key=lambda clause: (_heading(clause), name_in_clause(clause)))


def _heading(clause: acc.DataEntry) -> tuple[int, bool, str, str]:
    """Clauses with the same heading share a remark. Its first two parts only give the order."""
    kind = clause.data_clause
    origin = (
        "default " if "acc.from_default" in clause.attributes else "implicit " * clause.implicit
    )
    maps_reduction = kind == "acc_reduction" and is_a(clause, acc.Copyin)
    start = _CLAUSES["acc_copy" if maps_reduction else kind]
    return list(_CLAUSES).index(kind), clause.implicit, origin, start
