"""Integer constants."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects.build import AnyType, Builder, to_type
from flang_passes.dialects.types import INDEX
from flang_passes.ir import Value
from flang_passes.ir.editing import EditError
from flang_passes.ir.errors import NativeError
from flang_passes.ir.traversal import defining_op


def constant(builder: Builder, value: int, type: AnyType = INDEX) -> Value:
    """An `arith.constant` of an integer type or of `index`."""
    native = to_type(type, builder.context)
    try:
        attribute = ir.Attribute.parse(f"{value:d} : {native}", builder.context)
    except NativeError:
        raise EditError(f"{value} is not a constant of type '{native}'") from None
    op = builder.create("arith.constant", results=[native], attributes={"value": attribute})
    return op.result


def constant_value(value: Value) -> int | None:
    """The integer that an `arith.constant` or an `llvm.mlir.constant` gives; else None.

    It is signed, but for `true`, which is 1. A vector of equal elements counts as one of them.
    """
    if (op := defining_op(value, "arith.constant", "llvm.mlir.constant")) is None:
        return None
    type = value.type
    element = type.element_type if isinstance(type, ir.VectorType) else type
    # Asked first, because the bindings raise on reading a dense attribute of complex numbers.
    if not isinstance(element, ir.IntegerType | ir.IndexType):
        return None
    attribute = op.attributes["value"]
    if isinstance(attribute, ir.DenseElementsAttr) and attribute.is_splat:
        attribute = attribute.get_splat_value()
    if isinstance(attribute, ir.BoolAttr):
        return int(attribute.value)
    if not isinstance(attribute, ir.IntegerAttr):
        return None
    # From the text, because the bindings abort on a value of more than 64 bits.
    return int(str(attribute).partition(" ")[0])
