"""The pass `openacc-legalize-data-values`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, func
from flang_passes import Dominance, Pass, PostDominance, Report, Value
from flang_passes import defining_op, enclosing, find, is_a, live_ins, operands, replace_uses, users

_DATA_CONSTRUCTS = ("acc.data", "acc.declare", "acc.host_data")
_PRIVATE_GROUPS = ("reductionOperands", "privateOperands", "firstprivateOperands")
# Of two clauses on one variable, that in the earlier group wins.
_GROUPS = {
    "acc.loop": _PRIVATE_GROUPS[:2],
    "acc.parallel": ("dataClauseOperands", *_PRIVATE_GROUPS),
    "acc.serial": ("dataClauseOperands", *_PRIVATE_GROUPS),
}


@dataclass(frozen=True)
class OpenaccLegalizeDataValues(Pass):
    """Make OpenACC's device code use the results of the data clauses around it."""

    name = "openacc-legalize-data-values"

    host_to_device: bool = True
    """If false, go the other way: use the variables in place of the results."""
    apply_to_acc_data_construct: bool = True
    """Also take the clauses of `acc.data`, `acc.declare` and `acc.host_data`."""

    def run(self, function: func.Func, report: Report) -> None:
        around = _DATA_CONSTRUCTS if self.apply_to_acc_data_construct else ()
        kinds = (*acc.COMPUTE_CONSTRUCTS, "acc.loop", *around, "acc.declare_enter")
        dominance, post_dominance = Dominance(), PostDominance()
        for directive in find(function, *kinds, post_order=True):
            changes = self._changes(directive)
            if directive.name != "acc.declare_enter":
                _replace_inside(directive, changes, report)
            elif not (ends := users(directive.result, acc.DeclareExit)):
                report.missed(directive, "nothing here ends the lifetime of this data")
            else:
                for old, new in changes:
                    covered = (
                        op
                        for op in filter(_is_on_device, users(old))
                        if dominance.op_dominates(directive, op)
                        and any(post_dominance.post_dominates(end, op) for end in ends)
                    )
                    _replace(old, new, covered, report)

    def _changes(self, directive: ir.Operation) -> list[tuple[Value, Value]]:
        """Each value to replace, with its replacement."""
        groups = _GROUPS.get(directive.name, ("dataClauseOperands",))
        values = (value for group in groups for value in operands(directive, group))
        clauses = filter(None, (defining_op(value, acc.DataEntry) for value in values))
        pairs = [(clause.var, clause.result) for clause in clauses]
        return pairs if self.host_to_device else [(new, old) for old, new in pairs]


def _is_on_device(op: ir.Operation) -> bool:
    return enclosing(op, acc.ComputeConstruct) is not None


def _replace_inside(
    construct: ir.Operation, changes: list[tuple[Value, Value]], report: Report
) -> None:
    used = live_ins(construct) if changes else {}
    for old, new in changes:
        inside = used.pop(old, [])
        if is_a(construct, acc.Data, acc.Declare):
            inside = [op for op in inside if _is_on_device(op)]
        _replace(old, new, inside, report)
        used.setdefault(new, []).extend(inside)


def _replace(old: Value, new: Value, within: Iterable[ir.Operation], report: Report) -> None:
    if not (changed := list(within)):
        return
    if old.type != new.type:
        problem = "has a clause of another type; run 'acc-repair-frontend' first"
        report.warning(changed[0], f"{fir.describe(old)} {problem}")
    replace_uses(old, new, within=changed)
    report.count("uses replaced", len(changed))
    if report.wants_remarks:
        report.passed(changed[0], f"uses of {fir.describe(old)} are replaced from here on")
