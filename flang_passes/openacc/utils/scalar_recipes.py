"""The recipes of scalars that are implicitly private or firstprivate."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, fir, fortran, hlfir, memref, types
from flang_passes import Builder, Value
from flang_passes import nearest_table, symbols, type_of


def scalar_recipe(clause: acc.Private | acc.Firstprivate) -> acc.Recipe:
    """The recipe for a scalar's clause, under Flang's name. It is added if the module lacks it."""
    type, tables = clause.var.type, symbols(clause)
    is_private = isinstance(clause, acc.Private)
    kind = acc.PrivateRecipe if is_private else acc.FirstprivateRecipe
    name = f"{'' if is_private else 'first'}privatization_{fortran.type_in_name(type_of(type))}"
    # Types such as `f16` and `bf16` have one name.
    while (taken := tables.lookup(clause, name)) is not None:
        if (existing := kind.of(taken)) is not None and existing.type == type_of(type):
            return existing
        name += "_"
    module = nearest_table(clause)
    assert module is not None
    builder = Builder.at_start(module.regions[0].blocks[0], clause.location)
    recipe = kind.create(builder, sym_name=name, type=type)

    init = Builder.in_new_block(recipe.init_region, [type])
    acc.Yield.create(init, [_allocate(init, type)])
    if isinstance(recipe, acc.FirstprivateRecipe):
        _write_copy(recipe, type)
    return recipe


def _write_copy(recipe: acc.FirstprivateRecipe, type: ir.Type) -> None:
    copy = Builder.in_new_block(recipe.copy_region, [type, type])
    original, private = copy.block.arguments
    if isinstance(type, ir.MemRefType):
        memref.Copy.create(copy, original, private)
    else:
        fir.store(copy, fir.load(copy, original), private)
    acc.Terminator.create(copy)


def _allocate(builder: Builder, type: ir.Type) -> Value:
    if isinstance(type, ir.MemRefType):
        return memref.Alloca.create(builder, result_type=type).memref
    address = type_of(type)
    slot = fir.alloca(builder, types.pointee(address))
    if address.name == "!fir.llvm_ptr":
        return fir.convert(builder, slot, type)
    declare = hlfir.Declare.create(builder, slot, uniq_name="", result_types=[slot.type] * 2)
    return declare.results[0]
