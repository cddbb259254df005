"""The pass `fir-acc-recipe-bufferization`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.dialects import fir, ops, types
from flang_passes.dialects.acc import CLAUSES_WITH_RECIPE, COMPUTE_CONSTRUCTS, RECIPES
from flang_passes.dialects.build import Builder, set_attribute, set_operand, to_type
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value, editing
from flang_passes.ir.symbols import Symbols, symbol_name
from flang_passes.ir.traversal import (
    defining_op,
    enclosing,
    entry_block,
    find,
    is_inside,
    last_op,
    users,
    users_by_use,
)
from flang_passes.passes.base import Pass, Report

_CLAUSE_GROUPS = ("privateOperands", "firstprivateOperands", "reductionOperands")
_CONSTRUCTS = (*COMPUTE_CONSTRUCTS, "acc.loop")


@dataclass(frozen=True)
class FirAccRecipeBufferization(Pass):
    """Make OpenACC recipes on descriptors work on the address of a descriptor.

    A private copy has to be memory, and a `!fir.box` is a value.
    """

    name = "fir-acc-recipe-bufferization"

    def run(self, module: ir.Operation, report: Report) -> None:
        found = find(module, *RECIPES, *CLAUSES_WITH_RECIPE, *_CONSTRUCTS, post_order=True)
        recipes = [op for op in found if op.name in RECIPES and _is_on_descriptors(op)]
        if not recipes:
            return
        for recipe in recipes:
            _bufferize_recipe(recipe)
            report.count("recipes bufferized")
            report.passed(recipe, f"recipe '{symbol_name(recipe)}' now works on an address")

        for clause in _clauses_using(recipes, found):
            variable = ops.operand(clause, "var")
            subject = fir.describe(clause.result) if report.wants_remarks else ""
            if not isinstance(type_of(variable), types.Box):
                report.missed(clause, f"{subject} is left alone: it is not a descriptor")
                continue
            _bufferize_clause(clause, variable)
            report.count("clauses bufferized")
            report.passed(clause, f"the descriptor of {subject} is placed in memory")


def _recipe_type(recipe: ir.Operation) -> ir.Type:
    return ir.TypeAttr(recipe.attributes["type"]).value


def _is_on_descriptors(recipe: ir.Operation) -> bool:
    return isinstance(type_of(_recipe_type(recipe)), types.Box)


def _bufferize_recipe(recipe: ir.Operation) -> None:
    box = _recipe_type(recipe)
    address = to_type(types.reference_to(type_of(box)), recipe.context)
    set_attribute(recipe, "type", address)
    for region in ops.regions(recipe):
        if (entry := entry_block(region)) is None:
            continue
        builder = Builder.at_start(entry, recipe.location)
        for argument in entry.arguments:
            if argument.type == box:
                editing.set_type(argument, address)
                if readers := users(argument):
                    editing.replace_uses(argument, fir.load(builder, argument), within=readers)
        for terminator in map(last_op, region):
            if terminator is not None and terminator.name == "acc.yield":
                builder = Builder.before(terminator, recipe.location)
                for position, value in enumerate(terminator.operands):
                    if value.type == box:
                        editing.set_operand(terminator, position, _in_memory(builder, value))


def _in_memory(builder: Builder, box: Value) -> Value:
    slot = fir.alloca(builder, box.type)
    fir.store(builder, box, slot)
    return slot


def _clauses_using(recipes: list[ir.Operation], found: list[ir.Operation]) -> list[ir.Operation]:
    """In the order that decides where new ops go: inner constructs first, then by recipe."""
    symbols = Symbols()
    numbers = {recipe: number for number, recipe in enumerate(recipes)}
    rank: dict[ir.Operation, int] = {}
    for op in found:
        if op.name in CLAUSES_WITH_RECIPE and "recipe" in op.attributes:
            recipe = symbols.lookup(op, op.attributes["recipe"])
            if recipe in numbers:
                rank[op] = numbers[recipe]

    ordered: list[ir.Operation] = []
    for construct in (op for op in found if op.name in _CONSTRUCTS):
        groups = ops.operand_groups(construct)
        values = (value for name in _CLAUSE_GROUPS for value in groups[name])
        clauses = [op for op in map(defining_op, values) if op is not None and op in rank]
        ordered += sorted(clauses, key=rank.__getitem__)
    # A clause may serve several constructs, or none.
    return list(dict.fromkeys([*ordered, *rank]))


def _bufferize_clause(clause: ir.Operation, variable: Value) -> None:
    slot = _in_memory(_place_for_slot(clause, variable), variable)
    set_operand(clause, "var", slot)
    editing.set_type(clause.result, slot.type)
    for user in users_by_use(clause.result):
        if user.name not in _CONSTRUCTS:
            box = fir.load(Builder.before(user, clause.location), clause.result)
            editing.replace_uses(clause.result, box, within=[user])


def _place_for_slot(clause: ir.Operation, variable: Value) -> Builder:
    """Next to the variable, unless that would hand device code an unmapped host address."""
    construct = enclosing(clause, *COMPUTE_CONSTRUCTS)
    source = defining_op(variable)
    if construct and source and _is_data_clause(source) and not is_inside(source, construct):
        entry = ops.region(construct, "region").blocks[0]
        return Builder.at_start(entry, clause.location)
    return Builder.after_value(variable, clause.location)


def _is_data_clause(op: ir.Operation) -> bool:
    return op.name.startswith("acc.") and "accVar" in ops.spec_of(op).results
