"""What Flang 22's front end has got wrong in a module's OpenACC; see docs/flang-22-faults.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, fir, memory, types
from flang_passes import AnyOp
from flang_passes import entry_block, find, find_with_attribute, first_op, ops_in, symbols, type_of
from flang_passes.openacc.utils.misbound_uses import misbound_uses, original_of
from flang_passes.openacc.utils.recipe_clauses import recipe_of
from flang_passes.openacc.utils.reduction_values import (
    can_reduce,
    extreme,
    is_smallest_negative,
    rules_out_infinities,
)

# What Flang 22 calls the storage in its recipes. Later versions mark it with `acc.var_name`.
_STORAGE_NAMES = ("acc.private.init", "acc.reduction.init", ".tmp")


class RecipeFault(Enum):
    """What is wrong with a recipe. Each value completes the message "the recipe for 'x' ..."."""

    NO_COPY = "gives the original in place of a copy"
    SECTION = "does not fit the section that the clause names"
    ALLOCATION = "does not keep the bounds, the allocation status or the target of the variable"
    TYPE = "is for another type"
    LOGICAL_KIND = "starts from a logical of another kind"
    DEFAULT_VALUES = "does not give the copy the default values of its type"
    PRESENCE = "does not test whether the argument is present"
    MAXIMUM = "starts a maximum just below zero"
    FINITE_START = "starts from a finite number, which hides an infinite result"


def faulty_recipes(
    clauses: Iterable[acc.RecipeClause], places: memory.Places
) -> dict[acc.RecipeClause, list[RecipeFault]]:
    """The clauses whose recipe is wrong for them, with the worst fault first."""
    facts_of = cache(_facts_of)
    found = {}
    for clause in clauses:
        recipe = recipe_of(clause)
        if recipe and (faults := list(_recipe_faults(clause, facts_of(recipe), places))):
            found[clause] = faults
    return found


def unrepaired_clauses(module: AnyOp) -> dict[acc.RecipeClause, str]:
    """Each clause that `acc-repair-frontend` has work on, with a sentence on its worst fault."""
    places = memory.Places()
    recipes = faulty_recipes(find(module, acc.RecipeClause), places)
    uses = misbound_uses(module, places)
    found = {
        clause: f"the recipe for {fir.describe(clause.result)} {faults[0].value}"
        for clause, faults in recipes.items()
    }
    for clause in dict.fromkeys(choice.clause for use in uses for choice in use.choices):
        kind, subject = clause.name.removeprefix("acc."), fir.describe(clause.result)
        found[clause] = f"the body uses the original of {subject}, and not its {kind} copy"
    return found


def starting_values(recipe: acc.Recipe) -> dict[arith.Constant, ir.Attribute]:
    """The real constants from which a `max` or a `min` starts, each with its right value."""
    operator = recipe.reduction_operator if isinstance(recipe, acc.ReductionRecipe) else None
    if operator not in ("max", "min"):
        return {}
    finite = rules_out_infinities(recipe)
    return {
        constant: extreme(constant.result.type, operator, finite=finite)
        for op in ops_in(recipe.init_region.blocks[0])
        for constant in find(op, arith.Constant)
        if can_reduce(operator, type := type_of(constant.result)) and isinstance(type, types.Float)
    }


def has_default_values(type: types.Type, user: AnyOp) -> bool:
    """Whether it is a derived type, or an array of one, whose new variables are initialized."""
    if not isinstance(record := types.element_type(type), types.Record):
        return False
    info = symbols(user).lookup(user, record.symbol, fir.TypeInfo)
    return info is not None and not info.no_init


class _RecipeFacts(NamedTuple):
    type: types.Type
    is_from_flang_22: bool
    makes_no_copy: bool
    takes_bounds: bool
    tests_presence: bool
    lacks_default_values: bool
    starts_below_zero: bool
    starts_wrongly: bool


def _facts_of(recipe: acc.Recipe) -> _RecipeFacts:
    has_storage = any(op.uniq_name in _STORAGE_NAMES for op in find(recipe, fir.AnyDeclare))
    blocks = [block for region in recipe.regions if (block := entry_block(region)) is not None]
    starts = {op.attributes["value"]: right for op, right in starting_values(recipe).items()}
    data = types.unwrap_ref(types.pointee(recipe.type))
    needs_defaults = isinstance(recipe, acc.PrivateRecipe) and has_default_values(data, recipe)
    return _RecipeFacts(
        type=recipe.type,
        is_from_flang_22=has_storage and not find_with_attribute(recipe, "acc.var_name"),
        makes_no_copy=_makes_no_copy(recipe),
        takes_bounds=any(len(block.arguments) > 2 for block in blocks),
        tests_presence=bool(find(recipe, fir.IsPresent)),
        # The runtime initializes what it allocates.
        lacks_default_values=needs_defaults and not find(recipe, fir.Call),
        starts_below_zero=any(map(is_smallest_negative, starts)),
        starts_wrongly=any(given != right for given, right in starts.items()),
    )


def _makes_no_copy(recipe: acc.Recipe) -> bool:
    """Whether init yields the original, as Flang's does for fixed arrays of strings or records."""
    array, block = types.pointee(recipe.type), entry_block(recipe.init_region)
    if not isinstance(array, types.Array) or block is None:
        return False
    end = acc.Yield.of(first_op(block))
    gives_original = end is not None and end.operands_ == [block.arguments[0]]
    return gives_original and isinstance(array.element, types.Record | types.Character)


def _is_array_of_unusual_logicals(type: types.Type) -> bool:
    data = types.unwrap_ref(type)
    element = data.element if isinstance(data, types.Array) else types.NONE
    return element.name == "!fir.logical" and element != types.Numbered("!fir.logical", 4)


def _recipe_faults(
    clause: acc.RecipeClause, recipe: _RecipeFacts, places: memory.Places
) -> Iterator[RecipeFault]:
    if recipe.makes_no_copy:
        yield RecipeFault.NO_COPY
    if recipe.is_from_flang_22:
        # A whole array may have the recipe of a section, since the two have one name.
        if clause.bounds or recipe.takes_bounds:
            yield RecipeFault.SECTION
        held = types.pointee(type_of(clause.var))
        if isinstance(held, types.Box) and isinstance(held.element, types.Pointer):
            yield RecipeFault.ALLOCATION
        # Flang gives types such as `f16` and `bf16` one name, and so one recipe.
        if recipe.type != type_of(clause.var):
            yield RecipeFault.TYPE
        if isinstance(clause, acc.Reduction) and _is_array_of_unusual_logicals(held):
            yield RecipeFault.LOGICAL_KIND
        if recipe.lacks_default_values:
            yield RecipeFault.DEFAULT_VALUES
    if not recipe.tests_presence and places.of(original_of(clause)).is_optional:
        yield RecipeFault.PRESENCE
    if recipe.starts_below_zero:
        yield RecipeFault.MAXIMUM
    elif recipe.is_from_flang_22 and recipe.starts_wrongly:
        yield RecipeFault.FINITE_START
