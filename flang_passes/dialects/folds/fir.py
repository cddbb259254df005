"""The folds of FIR."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import fir
from flang_passes.dialects.folds import Folded, Folder
from flang_passes.dialects.ods.traits import is_constant
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value, editing
from flang_passes.ir.traversal import defining_op


def _convert(op: ir.Operation) -> Folded:
    """To the same type; from a logical to an integer and back; from `i1` to a logical and back."""
    value, type = op.operands[0], op.result.type
    if value.type == type:
        return [value]
    inner = value.owner
    if isinstance(inner, ir.Block) or inner.name != "fir.convert":
        return None
    original = inner.operands[0]
    if original.type != type:
        return None
    if _is_logical(original):
        return [original] if isinstance(value.type, ir.IntegerType) else None
    is_bit = isinstance(type, ir.IntegerType) and type.width == 1
    return [original] if is_bit and _is_logical(value) else None


def _is_logical(value: Value) -> bool:
    return type_of(value).name == "!fir.logical"


def _volatile_cast(op: ir.Operation) -> Folded:
    value = op.operands[0]
    return [value] if value.type == op.result.type else None


def _box_addr(op: ir.Operation) -> Folded:
    box = defining_op(op.operands[0], "fir.embox", "fir.emboxchar")
    if box is None or (address := box.operands[0]).type != op.result.type:
        return None
    if embox := fir.Embox.of(box):
        if embox.slice is not None:
            return None
        if (source := defining_op(address)) is not None:
            for name, attribute in op.attributes.items():
                if name.startswith("acc"):
                    editing.set_attribute(source, name, attribute)
    return [address]


def _boxchar_len(op: ir.Operation) -> Folded:
    box = defining_op(op.operands[0], fir.Emboxchar)
    # The C++ does not compare the types, and then leaves users with a length of another.
    return [box.len] if box and box.len.type == op.result.type else None


def _commute(op: ir.Operation) -> Folded:
    """A constant goes to the right."""
    left, right = operands = list(op.operands)
    constant = [(source := defining_op(value)) and is_constant(source) for value in operands]
    if not constant[0] or constant[1]:
        return None
    editing.set_all_operands(op, [right, left])
    return ()


FOLDERS: dict[str, Folder] = {
    "fir.addc": _commute,
    "fir.box_addr": _box_addr,
    "fir.boxchar_len": _boxchar_len,
    "fir.convert": _convert,
    "fir.mulc": _commute,
    "fir.volatile_cast": _volatile_cast,
}
