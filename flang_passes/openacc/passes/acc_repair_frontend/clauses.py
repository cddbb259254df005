"""Repairing the recipes of private copies, and the bodies that should use those copies."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, fir, fortran, memory, types
from flang_passes import Report
from flang_passes import defining_op, erase, find, set_type, type_of
from flang_passes.openacc.passes.acc_repair_frontend import optionals
from flang_passes.openacc.passes.acc_repair_frontend.new_recipes import write_recipe
from flang_passes.openacc.passes.acc_repair_frontend.rebinding import rebind
from flang_passes.openacc.passes.acc_repair_frontend.recipe_request import RecipeRequest
from flang_passes.openacc.utils.frontend_faults import RecipeFault, faulty_recipes, starting_values
from flang_passes.openacc.utils.misbound_uses import MisboundUse, misbound_uses, original_of
from flang_passes.openacc.utils.recipe_clauses import recipe_of

_FIXED_IN_PLACE = {RecipeFault.PRESENCE, RecipeFault.MAXIMUM, RecipeFault.FINITE_START}
"""Any other fault needs a new recipe."""


def repair_clauses(module: ir.Operation, report: Report, *, implicit_only: bool = False) -> None:
    places, clauses = memory.Places(), find(module, acc.RecipeClause)
    chosen = [clause for clause in clauses if clause.implicit or not implicit_only]
    faulty_clauses = faulty_recipes(chosen, places)
    uses = [] if implicit_only else misbound_uses(module, places)
    for clause in filter(_is_of_unknown_size, chosen):
        problem = "is an assumed-size array, so the clause must name a section of it"
        report.error(clause, f"{fir.describe(clause.result)} {problem}")
    recipes = _Recipes(report)
    for clause, faults in faulty_clauses.items():
        recipes.repair(clause, faults)
    _repair_bodies(uses, report)
    # Last, since it must find every use of the copy.
    for clause in recipes.optional_descriptors:
        optionals.stand_in_when_absent(clause)
    if recipes.replaced:
        erase(*recipes.replaced.difference(map(recipe_of, clauses)))


def _is_of_unknown_size(clause: acc.RecipeClause) -> bool:
    declare = defining_op(clause.var, fir.AnyDeclare)
    extents = fortran.read_shape(declare.shape).extents if declare and not clause.bounds else []
    return any(defining_op(extent, fir.AssumedSizeExtent) for extent in extents)


def _repair_bodies(uses: list[MisboundUse], report: Report) -> None:
    for use in uses:
        if use.is_ambiguous:
            subject = fir.describe(use.value)
            problem = "is used across its sections, each of which has a copy of its own"
            report.error(use.op, f"{subject} {problem}; name one section that covers them all")
    clear = [use for use in uses if not use.is_ambiguous]
    for clause in dict.fromkeys(choice.clause for use in clear for choice in use.choices):
        report.passed(clause, f"the body now uses the copy of {fir.describe(clause.result)}")
        report.count("clauses bound to their body")
    rebind(clear)


class _Recipes:
    """Gives each faulty clause a correct recipe. Clauses with the same needs share one."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._written: dict[RecipeRequest, acc.Recipe] = {}
        self._guarded: dict[acc.Recipe, acc.Recipe] = {}
        self.replaced: set[acc.Recipe] = set()
        """The recipes that some clause has given up."""
        self.optional_descriptors: list[acc.RecipeClause] = []

    def repair(self, clause: acc.RecipeClause, faults: list[RecipeFault]) -> None:
        old = recipe_of(clause)
        assert old is not None
        if not {RecipeFault.MAXIMUM, RecipeFault.FINITE_START}.isdisjoint(faults):
            for constant, right in starting_values(old).items():
                constant.value = right
        new = self._replacement(clause, old, faults)
        problem = f"the recipe for {fir.describe(clause.result)} {faults[0].value}"
        if new is None:
            advice = "use a local variable of a BLOCK in the body instead"
            self._report.error(clause, f"{problem}, and cannot be repaired; {advice}")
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
        if is_optional and original_of(clause) != clause.var:
            return None  # Bufferization has stored the descriptor, whether it is present or not.
        if not _FIXED_IN_PLACE.issuperset(faults) or (is_optional and is_descriptor):
            if (request := RecipeRequest.for_clause(clause, recipe)) is None:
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
