"""The pass `openacc-legalize-data-values`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.dominance import Dominance
from flang_passes.analysis.post_dominance import PostDominance
from flang_passes.dialects import acc, fir, ops
from flang_passes.ir import Value
from flang_passes.ir.editing import replace_uses
from flang_passes.ir.traversal import defining_op, enclosing, find, is_a, next_op, users
from flang_passes.passes.base import Pass, Report
from flang_passes.support.live_ins import LiveIns, live_ins

_DATA_CONSTRUCTS = ("acc.data", "acc.declare", "acc.host_data")
_ENTRIES = ("acc.enter_data", "acc.declare_enter")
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
    anchor = "func.func"

    host_to_device: bool = True
    """If false, go the other way: use the variables in place of the results."""
    apply_to_acc_data_construct: bool = True
    """Also take the clauses of `acc.data`, `acc.declare` and `acc.host_data`."""

    def run(self, function: ir.Operation, report: Report) -> None:
        around = _DATA_CONSTRUCTS if self.apply_to_acc_data_construct else ()
        kinds = (*acc.COMPUTE_CONSTRUCTS, "acc.loop", *around, *_ENTRIES)
        lifetimes = _Lifetimes()
        for directive in find(function, *kinds, post_order=True):
            if not (changes := self._changes(directive)):
                continue
            if directive.name not in _ENTRIES:
                _replace_inside(directive, changes, report)
            elif (lifetime := lifetimes.of(directive)) is None:
                report.missed(directive, "nothing here ends the lifetime of this data")
            else:
                for old, new in changes:
                    covered = lifetimes.take_users(directive, lifetime, old)
                    _replace(old, new, filter(_is_on_device, covered), report)

    def _changes(self, directive: ir.Operation) -> list[tuple[Value, Value]]:
        """Each value to replace, with its replacement."""
        groups = _GROUPS.get(directive.name, ("dataClauseOperands",))
        values = (value for group in groups for value in ops.operands(directive, group))
        clauses = filter(None, (defining_op(value, acc.DataEntry) for value in values))
        pairs = [(clause.var, clause.result) for clause in clauses]
        return pairs if self.host_to_device else [(new, old) for old, new in pairs]


def _is_on_device(op: ir.Operation) -> bool:
    return enclosing(op, acc.ComputeConstruct) is not None


def _replace_inside(
    construct: ir.Operation, changes: list[tuple[Value, Value]], report: Report
) -> None:
    used = live_ins(construct)
    for old, new in changes:
        inside = used.pop(old, [])
        if is_a(construct, "acc.data", "acc.declare"):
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


class _Lifetime(NamedTuple):
    end: ir.Operation
    used: LiveIns | None
    """What the regions up to the end use, if that is in the same block as the start."""


class _Lifetimes:
    """The stretches of code between directives that enter and exit data."""

    def __init__(self) -> None:
        self._dominance, self._post_dominance = Dominance(), PostDominance()
        self._known: dict[ir.Operation, _Lifetime | None] = {}

    def of(self, entry: ir.Operation) -> _Lifetime | None:
        if entry.name == "acc.declare_enter":
            ends = users(entry.result, "acc.declare_exit")
            return _Lifetime(ends[0], None) if ends else None
        if entry not in self._known:
            # The entries on the way have the same end, so one search serves them all.
            entries, op = [entry], next_op(entry)
            used: LiveIns = {}
            while op is not None and op.name != "acc.exit_data":
                if op.name == "acc.enter_data":
                    entries.append(op)
                for value, inside in live_ins(op).items() if len(op.regions) else ():
                    used.setdefault(value, []).extend(inside)
                op = next_op(op)
            self._known.update(dict.fromkeys(entries, op and _Lifetime(op, used)))
        return self._known[entry]

    def take_users(
        self, entry: ir.Operation, lifetime: _Lifetime, value: Value
    ) -> list[ir.Operation]:
        """The ops from an entry to its end that use a value, for the caller to replace."""
        candidates = users(value) if lifetime.used is None else lifetime.used.pop(value, [])
        return [
            op
            for op in candidates
            if self._dominance.op_dominates(entry, op)
            and self._post_dominance.post_dominates(lifetime.end, op)
        ]
