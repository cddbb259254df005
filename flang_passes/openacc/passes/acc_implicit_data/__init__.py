"""The pass `acc-implicit-data`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.analysis.live_ins import live_ins
from flang_passes.dialects import acc, fir
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import Value
from flang_passes.ir.editing import replace_uses
from flang_passes.ir.traversal import ancestors, defining_op, find
from flang_passes.openacc.passes.acc_implicit_data.clauses import (
    Choice,
    add_data_clauses,
    create_entry,
)
from flang_passes.openacc.passes.acc_implicit_data.presence import Declarations, VisibleClauses
from flang_passes.openacc.passes.acc_implicit_data.scalar_recipes import firstprivate_recipe
from flang_passes.openacc.passes.acc_implicit_data.variables import (
    Category,
    category_of,
    is_in_device_memory,
    is_mappable,
)
from flang_passes.pass_manager.base import Pass, Report


@dataclass(frozen=True)
class AccImplicitData(Pass):
    """Give a data clause to each variable that an OpenACC compute construct uses without one."""

    name = "acc-implicit-data"

    enable_implicit_reduction_copy: bool = True
    """Copy a scalar in and out if only the reduction clauses of loops use it."""

    def run(self, module: ir.Operation, report: Report) -> None:
        declarations = Declarations()
        for construct in find(module, acc.ComputeConstruct, post_order=True):
            if _visible_default(construct) == "none":
                report.missed(construct, "'default(none)' allows no implicit clause")
            elif variables := _variables_without_clause(construct):
                self._add_clauses(
                    construct, variables, VisibleClauses(construct, declarations), report
                )

    def _add_clauses(
        self,
        construct: acc.ComputeConstruct,
        variables: dict[Value, list[ir.Operation]],
        visible: VisibleClauses,
        report: Report,
    ) -> None:
        builder, copies, mappings = Builder.before(construct), [], []
        for variable, users in variables.items():
            if (choice := self._choose(construct, variable, users, visible)) is None:
                problem = f"of type '{variable.type}' gets no clause, since its size is unknown"
                report.warning(construct, f"{fir.describe(variable)} {problem}")
                continue
            entry = create_entry(builder, variable, choice)
            replace_uses(variable, entry.result, within=users)
            if isinstance(entry, acc.Firstprivate):
                entry.recipe = firstprivate_recipe(entry).sym_name
                copies.append(entry.result)
            else:
                visible.add(entry)
                mappings.append(entry)
            report.count(f"{choice.clause} clauses added")
            if report.wants_remarks:
                report.passed(construct, f"{fir.describe(variable)} gets '{choice.clause}'")
        if copies:
            construct.firstprivate_operands += copies
        add_data_clauses(construct, mappings)

    def _choose(
        self,
        construct: acc.ComputeConstruct,
        variable: Value,
        users: list[ir.Operation],
        visible: VisibleClauses,
    ) -> Choice | None:
        """By OpenACC 3.4, section 2.6.2."""
        if (known := visible.clause_of(variable)) is not None:
            clause = {"acc.nocreate": "no_create", "acc.deviceptr": "deviceptr"}.get(known.name)
            return Choice(clause or "present", known.bounds)
        if is_in_device_memory(variable):
            return Choice("deviceptr")
        match category_of(variable):
            case Category.SCALAR:
                is_reduced = all(user.name == "acc.reduction" for user in users)
                if is_reduced and self.enable_implicit_reduction_copy:
                    return Choice("reduction")
                return Choice("copy" if isinstance(construct, acc.Kernels) else "firstprivate")
            case Category.AGGREGATE if _visible_default(construct) == "present":
                return Choice("present", is_from_default=True)
            case Category.AGGREGATE:
                return Choice("copy")
        return None


def _visible_default(construct: acc.ComputeConstruct) -> str | None:
    holders = (acc.ComputeConstruct.of(op) or acc.Data.of(op) for op in ancestors(construct))
    return next((op.default_attr for op in (construct, *holders) if op and op.default_attr), None)


def _variables_without_clause(construct: acc.ComputeConstruct) -> dict[Value, list[ir.Operation]]:
    """Each with the ops in the construct that use it."""
    return {
        value: users
        for value, users in live_ins(construct).items()
        if is_mappable(value)
        and defining_op(value, acc.DataEntry) is None
        and not all(user.name == "acc.private" for user in users)
    }
