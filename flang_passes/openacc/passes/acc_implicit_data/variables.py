"""What OpenACC makes of a value: whether it is a variable, of which category, and its name."""

from __future__ import annotations

import re
from enum import Enum, auto

from mlir import ir

from flang_passes.dialects import acc, arith, fir, hlfir, types
from flang_passes.dialects.ods.attribute_values import get_attribute
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.fortran.variable_forms import is_trivial
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, is_a

_PARTS = ("fir.array_coor", "fir.coordinate_of", "hlfir.designate", "fircg.ext_array_coor")
_SAME_NAME = ("fir.rebox", "fir.embox", "fir.load", "fir.box_addr")
_MANGLED = re.compile(r"_Q(?!Q).*[ECP]([^A-Z]*)")
_LONGEST_CHAIN = 64
"""Flang's are a few ops long. This also ends a cycle in unreachable code."""


class Category(Enum):
    SCALAR = auto()
    AGGREGATE = auto()
    UNKNOWN = auto()


def is_mappable(value: Value) -> bool:
    type = type_of(value)
    return isinstance(type, types.Pointer | types.Box) or type.name in ("memref", "!llvm.ptr")


def declaration_of(variable: Value) -> fir.AnyDeclare | None:
    return defining_op(fir.original_def(variable, strip_declare=False), fir.AnyDeclare)


def is_in_device_memory(variable: Value) -> bool:
    """Whether CUDA Fortran's `device` attribute has put it there."""
    declare = declaration_of(variable)
    # The descriptor of an allocatable is not, though its data is.
    is_descriptor = types.is_box_address(type_of(variable))
    return declare is not None and declare.data_attr == "device" and not is_descriptor


def category_of(variable: Value) -> Category:
    if isinstance(memref := variable.type, ir.MemRefType):
        is_number = is_trivial(type_of(memref.element_type))
        return (
            Category.AGGREGATE
            if memref.rank
            else Category.SCALAR
            if is_number
            else Category.UNKNOWN
        )
    type = type_of(variable)
    if not isinstance(type, types.Pointer | types.Box) or type == types.reference_to(types.NONE):
        return Category.UNKNOWN
    is_scalar = isinstance(type, types.Pointer) and is_trivial(type.element)
    return Category.SCALAR if is_scalar and not _is_part(variable) else Category.AGGREGATE


def _is_part(address: Value) -> bool:
    """An element or a component counts as its array or record does."""
    op = defining_op(fir.original_def(address, strip_declare=False, leave_regions=False))
    declare = fir.Declare.of(op)
    return is_a(op, *_PARTS) or (declare is not None and declare.storage is not None)


def storage_of_member(variable: Value) -> Value | None:
    """The common block, or the group of equivalenced variables, that a variable is part of."""
    declare = declaration_of(variable)
    return None if declare is None else declare.storage


def base_of(variable: Value) -> Value | None:
    """The variable of which a value is a view or a part."""
    op = defining_op(variable)
    if (declare := fir.AnyDeclare.of(op)) is not None:
        return declare.storage
    return op.operands[0] if op is not None and (op.name in _PARTS or fir.is_view(op)) else None


def clause_name(variable: Value) -> str:
    """As it would be written in a clause, such as `grid%cells(i,?)`."""
    return _written(variable, _LONGEST_CHAIN) or fir.variable_name(variable) or ""


def _written(value: Value, patience: int) -> str:
    if (number := arith.constant_value(value)) is not None:
        return str(number)
    subscripts: list[Value] = []
    while (patience := patience - 1) > 0 and (op := defining_op(value)) is not None:
        part = hlfir.Designate.of(op) or fir.ArrayCoor.of(op)
        if name := _own_name(op, patience // 2):
            listed = ",".join(_written(index, patience // 2) or "?" for index in subscripts)
            return f"{name}({listed})" if subscripts else name
        if part is not None:
            subscripts += part.indices
        elif not (fir.is_view(op) or op.name in _SAME_NAME):
            break
        value = op.operands[0]
    return ""


def _own_name(op: ir.Operation, patience: int) -> str | None:
    if (declare := fir.AnyDeclare.of(op)) is not None:
        return _demangled(declare.uniq_name)
    if (slot := fir.Alloca.of(op)) is not None:
        return _demangled(slot.bindc_name or slot.uniq_name or "")
    if (clause := acc.DataEntry.of(op)) is not None:
        return clause.name_
    component = get_attribute(op, "component") if op.name == "hlfir.designate" else _field_name(op)
    return component and f"{_written(op.operands[0], patience)}%{component}"


def _field_name(op: ir.Operation) -> str | None:
    if (field := fir.CoordinateOf.of(op)) is None or not field.field_indices:
        return None
    record = types.scalar(types.contents(types.pointee(type_of(field.ref))))
    position = field.field_indices[0]
    is_known = isinstance(record, types.Record) and 0 <= position < len(record.fields)
    return record.fields[position][0] if is_known and isinstance(record, types.Record) else None


def _demangled(name: str) -> str:
    return found[1] if (found := _MANGLED.fullmatch(name)) else name
