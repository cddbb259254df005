"""The clauses that have recipes, on any OpenACC construct."""

from __future__ import annotations

from flang_passes import Value, acc, defining_op, fir, replace, symbols, users


def recipe_clause_operands(construct: acc.PrivatizingConstruct) -> dict[str, list[Value]]:
    """The operands of `private`, `firstprivate` and `reduction`, by those words."""
    return {
        "private": construct.private_operands,
        "firstprivate": construct.firstprivate_operands,
        "reduction": construct.reduction_operands,
    }


def recipe_clauses_of(construct: acc.PrivatizingConstruct) -> list[acc.RecipeClause]:
    values = (value for group in recipe_clause_operands(construct).values() for value in group)
    return list(filter(None, (defining_op(value, acc.RecipeClause) for value in values)))


def recipe_of(clause: acc.RecipeClause) -> acc.Recipe | None:
    return symbols(clause).lookup(clause, clause.recipe, acc.Recipe) if clause.recipe else None


def drop_private(clause: acc.Private, construct: acc.PrivatizingConstruct) -> None:
    """Make the body of a construct use the original of a scalar."""
    construct.private_operands = [v for v in construct.private_operands if v != clause.result]
    for declare in users(clause.result, fir.AnyDeclare):
        if all(result.type == clause.var.type for result in declare.results):
            replace(declare, [clause.var] * len(declare.results))
    replace(clause, clause.var)
