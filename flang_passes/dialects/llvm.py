"""The typed ops of the LLVM dialect, and what the bindings do not tell about them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlir import ir

from flang_passes.dialects.arith import constant_value
from flang_passes.dialects.ods.traits import has_trait
from flang_passes.dialects.ods.views import classes_on_demand
from flang_passes.ir import editing

if TYPE_CHECKING:
    from flang_passes.dialects.ods.stubs.llvm import *
else:
    __getattr__, __dir__ = classes_on_demand("llvm", globals())


def is_pure(op: ir.Operation) -> bool:
    """Whether this is an LLVM op that touches no memory and cannot trap."""
    if op.name in ("llvm.sdiv", "llvm.udiv"):
        return _has_safe_divisor(op)
    is_ours = op.name.startswith("llvm.")
    return is_ours and has_trait(op, "no-effect") and has_trait(op, "speculatable")


def _has_safe_divisor(division: ir.Operation) -> bool:
    _, divisor = division.operands
    type = divisor.type
    element = type.element_type if isinstance(type, ir.VectorType) else type
    if (number := constant_value(divisor)) is None:
        return False
    # The attribute of an `llvm.mlir.constant` may be wider than its result.
    all_ones = (1 << ir.IntegerType(element).width) - 1
    bits = number & all_ones
    return bits != 0 and (division.name == "llvm.udiv" or bits != all_ones)


def retype_as_procedure(function: ir.Operation) -> bool:
    """Make an `llvm.func` return nothing, and take its entry block's arguments, which grew.

    Says whether the type changed.
    """
    context = function.context
    types = function.regions[0].blocks[0].arguments.types
    new = ir.Attribute.parse(f"!llvm.func<void ({', '.join(map(str, types))})>", context)
    if function.attributes["function_type"] == new:
        return False
    editing.set_attribute(function, "function_type", new)
    editing.set_attribute(function, "res_attrs", None)
    if isinstance(known := function.attributes.get("arg_attrs"), ir.ArrayAttr):
        added = [ir.DictAttr.get({}, context)] * (len(types) - len(known))
        editing.set_attribute(function, "arg_attrs", ir.ArrayAttr.get([*known, *added], context))
    return True


def set_linkage(op: ir.Operation, linkage: str) -> bool:
    """Give a function or a global a linkage such as `internal`. Says whether it had another."""
    attribute = ir.Attribute.parse(f"#llvm.linkage<{linkage}>", op.context)
    if op.attributes["linkage"] == attribute:
        return False
    editing.set_attribute(op, "linkage", attribute)
    return True
