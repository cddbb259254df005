"""What Flang 22's front end has got wrong in a module's OpenACC; see docs/flang-22-faults.md."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import acc, arith, fir, types
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import entry_block, find, find_with_attribute
from flang_passes.support.misbound_uses import MisboundUse, misbound_uses, original_of
from flang_passes.support.places import Places
from flang_passes.support.reduction_values import is_smallest_negative

# What Flang 22 calls the storage in its recipes. Later versions mark it with `acc.var_name`.
_STORAGE_NAMES = ("acc.private.init", "acc.reduction.init", ".tmp")


class RecipeFault(Enum):
    """Each value goes on from "the recipe for 'x'"."""

    SECTION = "does not fit the section that the clause names"
    ALLOCATION = "does not keep the bounds, the allocation status or the target of the variable"
    PRESENCE = "does not test whether the argument is present"
    MAXIMUM = "starts a maximum just below zero"


class Faults(NamedTuple):
    uses: list[MisboundUse]
    recipes: dict[acc.RecipeClause, list[RecipeFault]]
    """Only clauses with a fault are listed."""


def frontend_faults(module: AnyOp) -> Faults:
    clauses = find(module, acc.RecipeClause)
    if not clauses:
        return Faults([], {})
    places = Places()
    facts: dict[acc.Recipe, _RecipeFacts] = {}
    recipes = {}
    for clause in clauses:
        if (recipe := recipe_of(clause)) is not None:
            if recipe not in facts:
                facts[recipe] = _facts_of(recipe)
            if faults := list(_recipe_faults(clause, facts[recipe], places)):
                recipes[clause] = faults
    return Faults(misbound_uses(module, places), recipes)


def unrepaired_clauses(module: AnyOp) -> dict[acc.RecipeClause, str]:
    """Each clause that `acc-repair-frontend` has work on, with a sentence on its worst fault."""
    uses, recipes = frontend_faults(module)
    found = {
        clause: f"the recipe for {fir.describe(clause.result)} {faults[0].value}"
        for clause, faults in recipes.items()
    }
    for clause in dict.fromkeys(choice.clause for use in uses for choice in use.choices):
        kind, subject = clause.name.removeprefix("acc."), fir.describe(clause.result)
        found[clause] = f"the body uses the original of {subject}, and not its {kind} copy"
    return found


def recipe_of(clause: acc.RecipeClause) -> acc.Recipe | None:
    name = clause.recipe
    return None if name is None else symbols(clause).lookup(clause, name, acc.Recipe)


def wrong_starting_values(recipe: acc.Recipe) -> list[arith.Constant]:
    """The constants in a recipe for a real maximum that are the negative number nearest to zero."""
    if not isinstance(recipe, acc.ReductionRecipe) or recipe.reduction_operator != "max":
        return []
    return [
        constant
        for constant in find(recipe, arith.Constant)
        if is_smallest_negative(constant.attributes["value"])
    ]


class _RecipeFacts(NamedTuple):
    is_from_flang_22: bool
    takes_bounds: bool
    tests_presence: bool
    starts_wrongly: bool


def _facts_of(recipe: acc.Recipe) -> _RecipeFacts:
    has_storage = any(op.uniq_name in _STORAGE_NAMES for op in find(recipe, fir.AnyDeclare))
    blocks = [block for region in recipe.regions if (block := entry_block(region)) is not None]
    return _RecipeFacts(
        is_from_flang_22=has_storage and not find_with_attribute(recipe, "acc.var_name"),
        takes_bounds=any(len(block.arguments) > 2 for block in blocks),
        tests_presence=bool(find(recipe, fir.IsPresent)),
        starts_wrongly=bool(wrong_starting_values(recipe)),
    )


def _recipe_faults(
    clause: acc.RecipeClause, recipe: _RecipeFacts, places: Places
) -> Iterator[RecipeFault]:
    if recipe.is_from_flang_22:
        # A whole array may have the recipe of a section, since the two have one name.
        if clause.bounds or recipe.takes_bounds:
            yield RecipeFault.SECTION
        held = types.pointee(type_of(clause.var))
        if isinstance(held, types.Box) and isinstance(held.element, types.Pointer):
            yield RecipeFault.ALLOCATION
    if not recipe.tests_presence and places.of(original_of(clause)).is_optional:
        yield RecipeFault.PRESENCE
    if recipe.starts_wrongly:
        yield RecipeFault.MAXIMUM
