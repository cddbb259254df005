"""The typed ops of `arith`, and constants."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlir import ir

from flang_passes.dialects.ods.attribute_values import number_attribute
from flang_passes.dialects.ods.build import AnyType, Builder, to_type
from flang_passes.dialects.ods.traits import is_constant
from flang_passes.dialects.ods.views import classes_on_demand
from flang_passes.dialects.types import INDEX
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op

if TYPE_CHECKING:
    from flang_passes.dialects.ods.stubs.arith import *
else:
    __getattr__, __dir__ = classes_on_demand("arith", globals())


def constant(builder: Builder, value: float, type: AnyType = INDEX) -> Value:
    """An `arith.constant` of an integer type, a float type or `index`."""
    native = to_type(type, builder.context)
    attributes = {"value": number_attribute(value, native)}
    return builder.create("arith.constant", results=[native], attributes=attributes).result


def compare(builder: Builder, predicate: str, lhs: Value, rhs: Value) -> Value:
    """An `arith.cmpi` of scalars such as `slt`, or for floats an `arith.cmpf` such as `olt`."""
    name = "arith.cmpi" if isinstance(lhs.type, ir.IntegerType | ir.IndexType) else "arith.cmpf"
    op = builder.create(name, [lhs, rhs], attributes={"predicate": predicate})
    return op.result


def constant_value(value: Value) -> int | None:
    """The integer that a constant op gives; else None.

    It is signed, but for `true`, which is 1. A vector of equal elements counts as one of them.
    """
    if (op := defining_op(value)) is None or not is_constant(op):
        return None
    type = value.type
    element = type.element_type if isinstance(type, ir.VectorType) else type
    # Asked first, because the bindings raise on reading a dense attribute of complex numbers.
    if not isinstance(element, ir.IntegerType | ir.IndexType):
        return None
    attribute = op.attributes.get("value")
    if isinstance(attribute, ir.DenseElementsAttr) and attribute.is_splat:
        attribute = attribute.get_splat_value()
    if isinstance(attribute, ir.BoolAttr):
        return int(attribute.value)
    if not isinstance(attribute, ir.IntegerAttr):
        return None
    # From the text, because the bindings abort on a value of more than 64 bits.
    return int(str(attribute).partition(" ")[0])
