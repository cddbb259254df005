"""The pass `acc-repair-frontend`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.analysis.places import Places
from flang_passes.dialects import acc, fir, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir.editing import erase, set_type
from flang_passes.ir.traversal import find
from flang_passes.openacc.passes.acc_repair_frontend import optionals
from flang_passes.openacc.passes.acc_repair_frontend.do_variables import keep_final_values
from flang_passes.openacc.passes.acc_repair_frontend.new_recipes import Request, write_recipe
from flang_passes.openacc.passes.acc_repair_frontend.rebinding import rebind
from flang_passes.openacc.utils.frontend_faults import (
    RecipeFault,
    faulty_recipes,
    wrong_starting_values,
)
from flang_passes.openacc.utils.misbound_uses import MisboundUse, misbound_uses
from flang_passes.openacc.utils.recipe_clauses import recipe_of
from flang_passes.openacc.utils.reduction_values import huge
from flang_passes.pass_manager.base import Pass, Report

_NEED_A_NEW_RECIPE = {RecipeFault.NO_COPY, RecipeFault.SECTION, RecipeFault.ALLOCATION}


@dataclass(frozen=True)
class AccRepairFrontend(Pass):
    """Mend what Flang 22 gets wrong in OpenACC's private, firstprivate and reduction clauses.

    Correct IR is left alone.
    """

    name = "acc-repair-frontend"

    implicit_only: bool = False
    """Look only at the recipes of implicit clauses, for a second run after `acc-implicit-data`."""

    def run(self, module: ir.Operation, report: Report) -> None:
        for construct in [] if self.implicit_only else find(module, acc.ComputeConstruct):
            keep_final_values(construct, report)
        places, clauses = Places(), find(module, acc.RecipeClause)
        chosen = [clause for clause in clauses if clause.implicit or not self.implicit_only]
        faulty_clauses = faulty_recipes(chosen, places)
        uses = [] if self.implicit_only else misbound_uses(module, places)
        recipes = _Recipes(report)
        for clause, faults in faulty_clauses.items():
            recipes.repair(clause, faults)
        _repair_bodies(uses, report)
        # Last, since it must find every use of the copy.
        for clause in recipes.optional_descriptors:
            optionals.stand_in_when_absent(clause)
        if recipes.replaced:
            erase(*recipes.replaced.difference(map(recipe_of, clauses)))


def _repair_bodies(uses: list[MisboundUse], report: Report) -> None:
    for use in uses:
        if use.is_ambiguous:
            subject = fir.describe(use.value)
            problem = "is used as a whole, so the copies of its sections are not used here"
            report.warning(use.op, f"{subject} {problem}")
    clear = [use for use in uses if not use.is_ambiguous]
    for clause in dict.fromkeys(choice.clause for use in clear for choice in use.choices):
        report.passed(clause, f"the body now uses the copy of {fir.describe(clause.result)}")
        report.count("clauses bound to their body")
    rebind(clear)


class _Recipes:
    """Gives clauses right recipes, and makes each only once."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._written: dict[Request, acc.Recipe] = {}
        self._guarded: dict[acc.Recipe, acc.Recipe] = {}
        self.replaced: set[acc.Recipe] = set()
        """The recipes that some clause has given up."""
        self.optional_descriptors: list[acc.RecipeClause] = []

    def repair(self, clause: acc.RecipeClause, faults: list[RecipeFault]) -> None:
        old = recipe_of(clause)
        assert old is not None
        for constant in wrong_starting_values(old):
            constant.value = huge(constant.result.type, negative=True)
        new = self._replacement(clause, old, faults)
        problem = f"the recipe for {fir.describe(clause.result)} {faults[0].value}"
        if new is None:
            self._report.warning(clause, f"{problem}, and cannot be repaired")
            return
        if new != old:
            self.replaced.add(old)
            clause.recipe = new.sym_name
            set_type(clause.result, clause.var.type)
        self._report.passed(clause, f"repaired: {problem}")
        self._report.count("recipes of clauses repaired")

    def _replacement(
        self, clause: acc.RecipeClause, recipe: acc.Recipe, faults: list[RecipeFault]
    ) -> acc.Recipe | None:
        is_optional = RecipeFault.PRESENCE in faults
        is_descriptor = isinstance(type_of(clause.var), types.Box)
        is_misshapen = not _NEED_A_NEW_RECIPE.isdisjoint(faults)
        if is_misshapen or (is_optional and is_descriptor):
            if (request := Request.for_clause(clause, recipe)) is None:
                return None
            if request not in self._written:
                self._written[request] = write_recipe(request, recipe)
            recipe = self._written[request]
        if is_optional and is_descriptor:
            self.optional_descriptors.append(clause)
        elif is_optional:
            if not optionals.can_guard(recipe):
                return None
            if recipe not in self._guarded:
                self._guarded[recipe] = optionals.guarded_recipe(recipe)
            self.replaced.add(recipe)
            recipe = self._guarded[recipe]
        return recipe
