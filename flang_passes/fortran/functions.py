"""Declaring a function, and making one out of a region."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import fir, func
from flang_passes.dialects.ods.build import AnyType, Builder, add_argument, to_type
from flang_passes.dialects.ods.ops import spec_of
from flang_passes.dialects.ods.traits import is_terminator
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.blocks import move_blocks
from flang_passes.ir.editing import check_live, erase, replace_uses
from flang_passes.ir.errors import EditError
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.symbols import nearest_table
from flang_passes.ir.traversal import last_op, owner_of, values_from_above


def function_type(
    context: ir.Context, inputs: Sequence[AnyType], results: Sequence[AnyType]
) -> ir.FunctionType:
    natives = ([to_type(type, context) for type in types] for types in (inputs, results))
    return ir.FunctionType.get(next(natives), next(natives), context)


def _at_end_of_table(user: AnyOp, location: ir.Location | None) -> Builder:
    if (table := nearest_table(user)) is None:
        raise EditError(f"'{live(user).name}' is not in a module")
    return Builder.at_end(table.regions[0].blocks[0], location or live(user).location)


def declare_function(
    user: AnyOp,
    name: str,
    inputs: Sequence[AnyType] = (),
    results: Sequence[AnyType] = (),
    *,
    attributes: Mapping[str, Any] | None = None,
    location: ir.Location | None = None,
) -> func.Func:
    """The function of this name in the module nearest to an op; if none, a new last one in it."""
    type = function_type(live(user).context, inputs, results)
    if (existing := symbols(user).lookup(user, name)) is None:
        return func.Func.create(
            _at_end_of_table(user, location),
            sym_name=name,
            function_type=type,
            sym_visibility="private",
            attributes=attributes,
        )
    if (function := func.Func.of(existing)) is None or function.function_type != type_of(type):
        raise EditError(f"'{name}' is already defined, and not as a function of type '{type}'")
    return function


def outline_region(region: ir.Region, name: str) -> func.Func:
    """Move a region's blocks to a new private function, and call that in their place.

    The function takes the region's arguments and then the values that it used from above, and
    returns what the region's terminators gave. The name is made unique.
    """
    owner, blocks = owner_of(region), list(region)
    check_live(owner.context, region)
    ends = [last_op(block) for block in blocks]
    exits = [end for end in ends if end is not None and not len(end.successors)]
    if not exits or not all(end is not None and is_terminator(end) for end in ends):
        raise EditError(f"cannot outline a region of '{owner.name}' that has no end")
    kinds = {(end.name, *(value.type for value in end.operands)) for end in exits}
    if len(kinds) > 1 or "segments" in spec_of(exits[0]).traits:
        raise EditError(f"cannot outline a region of '{owner.name}' whose ends differ")

    captured: list[Value] = values_from_above(region)
    own_types, results = blocks[0].arguments.types, [value.type for value in exits[0].operands]
    locations = [argument.location for argument in blocks[0].arguments]
    inputs = [*own_types, *(value.type for value in captured)]
    function = declare_function(owner, symbols(owner).unique_name(owner, name), inputs, results)
    move_blocks(region, function.body)
    for value in captured:
        replace_uses(value, add_argument(blocks[0], value.type, value.location), inside=function)

    builder = Builder.in_new_block(region)
    arguments = [
        add_argument(builder.block, *pair) for pair in zip(own_types, locations, strict=True)
    ]
    call = fir.call(builder, function.sym_name, [*arguments, *captured], results)
    attributes = dict(exits[0].attributes.items())
    builder.at(exits[0].location).create(exits[0].name, list(call.results), attributes=attributes)
    for end in exits:
        func.Return.create(Builder.before(end), list(end.operands))
        erase(end)
    return function
