"""The clauses that have recipes, on any OpenACC construct."""

from __future__ import annotations

from flang_passes import Value, acc, symbols


def recipe_clause_operands(construct: acc.PrivatizingConstruct) -> dict[str, list[Value]]:
    """The operands of `private`, `firstprivate` and `reduction`, by those words."""
    return {
        "private": construct.private_operands,
        "firstprivate": construct.firstprivate_operands,
        "reduction": construct.reduction_operands,
    }


def recipe_of(clause: acc.RecipeClause) -> acc.Recipe | None:
    return symbols(clause).lookup(clause, clause.recipe, acc.Recipe) if clause.recipe else None
