"""The pass `acc-implicit-data`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, memory
from flang_passes import Builder, LiveIns, Pass, Report, Value
from flang_passes import ancestors, enclosing, find, replace_uses, users
from flang_passes.openacc.utils.scalar_recipes import scalar_recipe

from .clauses import Choice, add_data_clauses, create_entry
from .inputs import scalars_with_another_name, variables_without_clause
from .presence import Declarations, VisibleClauses
from .variables import Category, category_of, is_in_device_memory, is_member_in_fir


@dataclass(frozen=True)
class AccImplicitData(Pass):
    """Give a data clause to each variable that an OpenACC compute construct uses without one."""

    name = "acc-implicit-data"

    enable_implicit_reduction_copy: bool = True
    """Copy a scalar in and out if only the reduction clauses of loops use it."""
    ignore_default_none: bool = False
    """Add clauses under `default(none)` too, for what the front end lets pass without one."""
    copy_gang_reductions: bool = False
    """Copy a scalar in and out if a gang loop reduces it, whatever else uses it."""
    scalar_members: bool = False
    """Treat a scalar in a common block as a scalar in FIR too, and not only in HLFIR."""

    def run(self, module: ir.Operation, report: Report) -> None:
        declarations = Declarations(module)
        for construct in find(module, acc.ComputeConstruct, post_order=True):
            if _visible_default(construct) == "none" and not self.ignore_default_none:
                report.missed(construct, "'default(none)' allows no implicit clause")
            elif variables := variables_without_clause(construct):
                visible = VisibleClauses(construct, declarations)
                self._add_clauses(construct, variables, visible, report)

    def _add_clauses(
        self,
        construct: acc.ComputeConstruct,
        variables: LiveIns,
        visible: VisibleClauses,
        report: Report,
    ) -> None:
        builder, copies, mappings = Builder.before(construct), [], []
        aliased = scalars_with_another_name(construct, variables, visible)
        for variable, its_users in variables.items():
            category = category_of(variable)
            is_member = not self.scalar_members and is_member_in_fir(variable)
            if variable in aliased or (is_member and category is Category.SCALAR):
                category = Category.AGGREGATE
            choice = _clause_if_on_device(variable, category, visible)
            choice = choice or self._clause_by_category(construct, category, its_users)
            entry = create_entry(builder, variable, choice)
            replace_uses(variable, entry.result, within=its_users)
            if isinstance(entry, acc.Firstprivate):
                entry.recipe = scalar_recipe(entry).sym_name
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

    def _clause_by_category(
        self, construct: acc.ComputeConstruct, category: Category, users: list[ir.Operation]
    ) -> Choice:
        """The clause that OpenACC 3.4, section 2.6.2, gives a variable of this category."""
        match category:
            case Category.SCALAR if self._is_result_of_reduction(users):
                return Choice("reduction")
            case Category.SCALAR if all(map(memory.is_capture, users)):
                return Choice("copy")  # Only internal procedures name it, so it stays shared.
            case Category.SCALAR:
                return Choice("copy" if isinstance(construct, acc.Kernels) else "firstprivate")
            case Category.AGGREGATE if _visible_default(construct) == "present":
                return Choice("present", is_from_default=True)
            case Category.AGGREGATE:
                return Choice("copy")
        # Data of unknown size cannot be copied.
        return Choice("present")

    def _is_result_of_reduction(self, users: list[ir.Operation]) -> bool:
        reductions = list(filter(None, map(acc.Reduction.of, users)))
        if self.enable_implicit_reduction_copy and len(reductions) == len(users):
            return True
        return self.copy_gang_reductions and any(map(_is_across_gangs, reductions))


def _clause_if_on_device(
    variable: Value, category: Category, visible: VisibleClauses
) -> Choice | None:
    if (known := visible.clause_of(variable)) is not None:
        clause = {"acc.nocreate": "no_create", "acc.deviceptr": "deviceptr"}.get(known.name)
        return Choice(clause or "present", known.bounds)
    if is_in_device_memory(variable):
        return Choice("deviceptr")
    # An aggregate's `copy` finds the declared data by itself, but `firstprivate` would hide it.
    if category is Category.SCALAR and visible.is_declared(variable):
        return Choice("present")
    return None


def _is_across_gangs(reduction: acc.Reduction) -> bool:
    """Whether its loop has `gang`, or is an outermost parallel loop that names no level."""
    for loop in users(reduction.result, acc.Loop):
        if not loop.independent or enclosing(loop, acc.Parallel) is None:
            continue
        if loop.gang or loop.gang_operands:
            return True
        names_level = loop.worker or loop.vector or loop.worker_num_operands or loop.vector_operands
        is_nested = any(outer and outer.independent for outer in map(acc.Loop.of, ancestors(loop)))
        if not names_level and not is_nested:
            return True
    return False


def _visible_default(construct: acc.ComputeConstruct) -> str | None:
    around = (acc.ComputeConstruct.of(op) or acc.Data.of(op) for op in ancestors(construct))
    return next((op.default_attr for op in (construct, *around) if op and op.default_attr), None)
