"""The pass `fir-acc-recipe-bufferization`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, fortran, types
from flang_passes import Builder, Pass, Report
from flang_passes import defining_op, enclosing, entry_block, find, is_inside, last_op, regions
from flang_passes import replace_uses, set_type, to_type, type_of, users, users_by_use
from flang_passes.openacc.utils.recipe_clauses import recipe_clauses_of, recipe_of


@dataclass(frozen=True)
class FirAccRecipeBufferization(Pass):
    """Make OpenACC recipes on descriptors work on the address of a descriptor.

    A private copy has to be memory, and a `!fir.box` is a value.
    """

    name = "fir-acc-recipe-bufferization"

    def run(self, module: ir.Operation, report: Report) -> None:
        recipes = [op for op in find(module, acc.Recipe) if isinstance(op.type, types.Box)]
        if not recipes:
            return
        for recipe in recipes:
            _bufferize_recipe(recipe)
            report.count("recipes bufferized")
            report.passed(recipe, f"recipe '{recipe.sym_name}' now works on an address")

        for clause in _clauses_using(recipes, module):
            subject = fir.describe(clause.result)
            if not isinstance(type_of(clause.var), types.Box):
                report.missed(clause, f"{subject} is left alone: it is not a descriptor")
                continue
            _bufferize_clause(clause)
            report.count("clauses bufferized")
            report.passed(clause, f"the descriptor of {subject} is placed in memory")


def _bufferize_recipe(recipe: acc.Recipe) -> None:
    box = to_type(recipe.type, recipe.context)
    recipe.type = address = to_type(types.reference_to(recipe.type), recipe.context)
    for region in regions(recipe):
        if (entry := entry_block(region)) is None:
            continue
        builder = Builder.at_start(entry, recipe.location)
        for argument in entry.arguments:
            if argument.type == box:
                set_type(argument, address)
                if readers := users(argument):
                    replace_uses(argument, fir.load(builder, argument), within=readers)
        for end in filter(None, (acc.Yield.of(last_op(block)) for block in region)):
            builder = Builder.before(end, recipe.location)
            end.operands_ = [
                fortran.spill(builder, v) if v.type == box else v for v in end.operands_
            ]


def _clauses_using(recipes: list[acc.Recipe], module: ir.Operation) -> list[acc.RecipeClause]:
    """The clauses that name these recipes, in the C++'s order: inner constructs first."""
    numbers = {recipe: number for number, recipe in enumerate(recipes)}
    named = ((clause, recipe_of(clause)) for clause in find(module, acc.RecipeClause))
    rank = {clause: numbers[recipe] for clause, recipe in named if recipe and recipe in numbers}
    ordered: list[acc.RecipeClause] = []
    for construct in find(module, acc.PrivatizingConstruct, post_order=True):
        clauses = recipe_clauses_of(construct)
        ordered += sorted((op for op in clauses if op in rank), key=rank.__getitem__)
    # A clause may serve several constructs, or none.
    return list(dict.fromkeys([*ordered, *rank]))


def _bufferize_clause(clause: acc.RecipeClause) -> None:
    clause.var = fortran.spill(_place_for_slot(clause), clause.var)
    set_type(clause.result, clause.var.type)
    for user in users_by_use(clause.result):
        if not acc.PrivatizingConstruct.of(user):
            box = fir.load(Builder.before(user, clause.location), clause.result)
            replace_uses(clause.result, box, within=[user])


def _place_for_slot(clause: acc.RecipeClause) -> Builder:
    """Next to the variable, unless that would hand device code an unmapped host address."""
    construct = enclosing(clause, acc.ComputeConstruct)
    source = defining_op(clause.var, acc.DataEntry) or defining_op(clause.var, acc.MapInfo)
    if construct and source and not is_inside(source, construct):
        return Builder.at_start(construct.entry_block, clause.location)
    return Builder.after_value(clause.var, clause.location)
