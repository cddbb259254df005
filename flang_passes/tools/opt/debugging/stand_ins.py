"""Values for the reducer to put in the place of those that it takes away."""

from __future__ import annotations

from mlir import ir

from flang_passes.ir import Value, editing
from flang_passes.ir.traversal import ancestors, has_uses
from flang_passes.pass_manager.pipeline import is_anchor

FUNCTION = "func.func"
UNDEFINED = "fir.undefined"


def replace_by_stand_ins(values: list[Value], op: ir.Operation, at_hand: list[Value]) -> None:
    editing.check_live(op.context, op)
    for value in filter(has_uses, values):
        editing.replace_uses(value, stand_in(value.type, op, at_hand))


def stand_in(type: ir.Type, op: ir.Operation, at_hand: list[Value]) -> Value:
    """A value that `op` can use: one at hand, or else a new argument, which takes no line."""
    for value in at_hand:
        if value.type == type:
            return value
    function = next(parent for parent in ancestors(op) if is_anchor(parent.name))
    if function.name != FUNCTION:
        return undefined(type, op)
    argument = editing.add_argument(function.regions[0].blocks[0], type, op.location)
    _update_signature(function, [*_argument_attributes(function), ir.DictAttr.get({})])
    return argument


def undefined(type: ir.Type, before: ir.Operation) -> Value:
    editing.check_live(before.context, before)
    point = ir.InsertionPoint(before)
    return ir.Operation.create(UNDEFINED, [type], loc=before.location, ip=point).result


def drop_argument(function: ir.Operation, index: int) -> None:
    block, attributes = function.regions[0].blocks[0], _argument_attributes(function)
    editing.erase_arguments(block, [block.arguments[index]])
    _update_signature(function, attributes[:index] + attributes[index + 1 :])


def _argument_attributes(function: ir.Operation) -> list[ir.Attribute]:
    listed = function.attributes.get("arg_attrs")
    return [listed[n] for n in range(len(listed))] if isinstance(listed, ir.ArrayAttr) else []


def _update_signature(function: ir.Operation, attributes: list[ir.Attribute]) -> None:
    results = ir.FunctionType(ir.TypeAttr(function.attributes["function_type"]).value).results
    type = ir.FunctionType.get(function.regions[0].blocks[0].arguments.types, results)
    editing.set_attribute(function, "function_type", ir.TypeAttr.get(type))
    if "arg_attrs" in function.attributes:
        listed = ir.ArrayAttr.get(attributes) if attributes else None
        editing.set_attribute(function, "arg_attrs", listed)
