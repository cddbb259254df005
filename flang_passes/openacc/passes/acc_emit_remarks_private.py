"""The pass `acc-emit-remarks-private`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import acc, func
from flang_passes import Pass, Report
from flang_passes import defining_op, find, operands
from flang_passes.openacc.utils.remarks import emit_remark, name_in_clause


@dataclass(frozen=True)
class AccEmitRemarksPrivate(Pass):
    """Say in remarks which variables are private to each compute construct and loop."""

    name = "acc-emit-remarks-private"

    def run(self, function: func.Func, report: Report) -> None:
        for construct in find(function, acc.PrivatizingConstruct, post_order=True):
            for kind in "firstprivate", "private":
                values = operands(construct, f"{kind}Operands")
                clauses = list(filter(None, (defining_op(v, acc.DataEntry) for v in values)))
                for implicit in True, False:
                    names = [
                        name_in_clause(c) or "<unknown>" for c in clauses if c.implicit == implicit
                    ]
                    if names:
                        text = f"Generating {'implicit ' * implicit}{kind}({','.join(names)})"
                        emit_remark(report, construct, self.name, text)
