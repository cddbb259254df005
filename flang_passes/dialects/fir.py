"""The typed ops of FIR, short forms for common ones, and the way back to a variable."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlir import ir

from flang_passes.dialects import types
from flang_passes.dialects.mangling import source_name as source_name
from flang_passes.dialects.ods.attributes import Symbol, attribute_of
from flang_passes.dialects.ods.build import AnyType, Builder, to_type
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.ods.views import classes_on_demand, op_class
from flang_passes.dialects.sources import Via, source_of, trace
from flang_passes.ir import Value
from flang_passes.ir.editing import EditError
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.symbols import string_attribute, string_value, symbol_path
from flang_passes.ir.traversal import defining_op, entry_block, owner_of

if TYPE_CHECKING:
    from flang_passes.dialects.ods.stubs.fir import *
else:
    __getattr__, __dir__ = classes_on_demand("fir", globals())

# A variable's value, and a section of it, go by its name.
_NAMED_AFTER_OPERAND = ("fir.load", "fir.embox", "fir.rebox")
_NO_NAME = "<acc.varname.placeholder>"


def alloca(builder: Builder, type: AnyType) -> Value:
    """A stack slot for a type of known size."""
    return builder.create("fir.alloca", attributes={"in_type": type}).result


def load(builder: Builder, address: Value) -> Value:
    if not isinstance(pointer := type_of(address), types.Pointer):
        raise EditError(f"cannot load from a value of type '{pointer}'")
    return builder.create("fir.load", [address], results=[pointer.element]).result


def store(builder: Builder, value: Value, address: Value) -> ir.Operation:
    return builder.create("fir.store", {"value": value, "memref": address})


def convert(builder: Builder, value: Value, type: AnyType) -> Value:
    """The value as another type, or itself if it has that type."""
    if value.type == (native := to_type(type, builder.context)):
        return value
    return builder.create("fir.convert", [value], results=[native]).result


def address_of(builder: Builder, variable: Global) -> Value:
    results, attributes = [types.reference_to(variable.type)], {"symbol": variable.sym_name}
    return builder.create("fir.address_of", results=results, attributes=attributes).result


def field_address(builder: Builder, address: Value, index: int) -> Value:
    """The address of a component, by its position in the derived type that `address` points to."""
    if not isinstance(record := types.pointee(type_of(address)), types.Record):
        raise EditError(f"'{record}' has no components")
    results = [types.reference_to(record.fields[index][1])]
    attributes = {"baseType": address.type, "field_indices": [index]}
    op = builder.create("fir.coordinate_of", [address], results=results, attributes=attributes)
    return op.result


def call(
    builder: Builder,
    callee: str | Symbol,
    arguments: Sequence[Value] = (),
    results: Sequence[AnyType] = (),
) -> ir.Operation:
    attributes = {"callee": callee}
    return builder.create("fir.call", {"args": arguments}, results=results, attributes=attributes)


def if_then(
    builder: Builder, condition: Value, results: Sequence[AnyType] = (), *, otherwise: bool = False
) -> If:
    """A `fir.if` with its blocks. They get their `fir.result` unless it has values to give."""
    op: If = op_class("fir.if").create(builder, condition, result_types=results)
    for region in (op.then_region, op.else_region) if results or otherwise else (op.then_region,):
        inside = Builder.in_new_block(region)
        if not results:
            inside.create("fir.result")
    return op


def do_loop(
    builder: Builder, first: Value, last: Value, step: Value, *, unordered: bool = False
) -> tuple[Builder, Value]:
    """A `fir.do_loop` that includes `last`. Gives a builder in its body, and its index."""
    loop = op_class("fir.do_loop").create(builder, first, last, step, unordered=unordered)
    inside = Builder.in_new_block(loop.region, [types.INDEX])
    return Builder.before(inside.create("fir.result")), inside.block.arguments[0]


def callee_name(op: AnyOp) -> str | None:
    """The name of the function that a `fir.call` calls. None if it is indirect, or another op."""
    op = live(op)
    callee = op.attributes.get("callee") if op.name == "fir.call" else None
    return None if callee is None else symbol_path(callee)[-1]


def function_type(function: ir.Operation) -> ir.FunctionType:
    """The type of a `func.func`."""
    return ir.FunctionType(ir.TypeAttr(function.attributes["function_type"]).value)


def is_store_to(op: AnyOp, address: Value) -> bool:
    op = live(op)
    return op.name == "fir.store" and op.operands[1] == address


def original_def(value: Value, *, strip_declare: bool = True, leave_regions: bool = True) -> Value:
    """The value behind converts, declares and the arguments of `acc.compute_region`.

    Without `leave_regions` it stops at such an argument, so the result may be used wherever
    `value` may.
    """
    through = Via.CAST | Via.NUMBER
    if strip_declare:
        through |= Via.DECLARE
    if leave_regions:
        through |= Via.ARGUMENT
    return trace(value, through)[-1]


def variable_name(value: Value) -> str | None:
    """What the Fortran source calls the variable that a value is, or is a form of."""
    seen: set[Value] = set()  # Unreachable code can derive a value from itself.
    while value not in seen:
        seen.add(value)
        if (op := defining_op(value)) is None:
            return _dummy_name(value)
        if name := _stated_name(op):
            return name
        symbol = op.attributes.get("symbol" if op.name == "fir.address_of" else "global_name")
        unique = string_attribute(op, "uniq_name") if symbol is None else symbol_path(symbol)[-1]
        if unique:
            return source_name(unique)
        is_whole = (step := source_of(value)) is not None and step[1] is not Via.PART
        if not is_whole and op.name not in _NAMED_AFTER_OPERAND:
            break
        value = op.operands[0]
    return None


def _stated_name(op: ir.Operation) -> str | None:
    native = op.attributes.get("acc.var_name")
    attribute = None if native is None else attribute_of(native)
    if attribute and attribute.name == "acc.var_name" and attribute.value != _NO_NAME:
        return str(attribute.value)
    return string_attribute(op, "bindc_name") or string_attribute(op, "name")


def _dummy_name(argument: Value) -> str | None:
    function = owner_of(argument)
    attributes = function.attributes.get("arg_attrs")
    if not isinstance(attributes, ir.ArrayAttr) or argument.owner != entry_block(
        function.regions[0]
    ):
        return None
    own = ir.DictAttr(attributes[ir.BlockArgument(argument).arg_number])
    name = own["fir.bindc_name"] if "fir.bindc_name" in own else None  # noqa: SIM401
    return string_value(name)


def describe(value: Value) -> str:
    """The variable as a remark names it."""
    name = variable_name(value)
    return f"'{name}'" if name else "an unnamed variable"
