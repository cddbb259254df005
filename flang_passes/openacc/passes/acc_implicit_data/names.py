"""The name that an implicit clause gives its variable."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, sources, types
from flang_passes import Value
from flang_passes import defining_op, type_of

_MAX_DEPTH = 8
"""How deep subscripts and components are followed. Unreachable code can have cycles."""


def clause_name(variable: Value) -> str:
    """The variable as it would be written in a clause, such as `grid%cells(i,?)`."""
    return _designator(variable, depth=0) or fir.variable_name(variable) or ""


def _designator(value: Value, depth: int) -> str:
    """The Fortran text of a variable or a constant. Empty if it is unknown."""
    if (number := arith.constant_value(value)) is not None:
        return str(number)
    subscripts: list[Value] = []
    while depth < _MAX_DEPTH:
        chain = sources.trace(value, sources.Via.VIEW | sources.Via.NUMBER | sources.Via.LOAD)
        for op in filter(None, map(defining_op, chain)):
            if name := _name_given_by(op, depth + 1):
                listed = ",".join(_designator(index, depth + 1) or "?" for index in subscripts)
                return f"{name}({listed})" if subscripts else name
            if (element := hlfir.Designate.of(op) or fir.ArrayCoor.of(op)) is not None:
                subscripts += element.indices
            elif fir.CoordinateOf.of(op) is not None:
                return ""
        # The value of a subscript is named after the variable that it is loaded from.
        if (load := defining_op(chain[-1], fir.Load)) is None:
            break
        value, depth = load.memref, depth + 1
    return ""


def _name_given_by(op: ir.Operation, depth: int) -> str | None:
    if (declare := fir.AnyDeclare.of(op)) is not None:
        return fortran.source_name(declare.uniq_name, any_entity=True)
    if (slot := fir.Alloca.of(op)) is not None:
        return fortran.source_name(slot.bindc_name or slot.uniq_name or "", any_entity=True)
    if (clause := acc.DataEntry.of(op)) is not None:
        return clause.name_
    part = hlfir.Designate.of(op)
    component = _field_name(op) if part is None else part.component
    return component and f"{_designator(op.operands[0], depth)}%{component}"


def _field_name(op: ir.Operation) -> str | None:
    if (field := fir.CoordinateOf.of(op)) is None or not field.field_indices:
        return None
    record = types.declared_type(type_of(field.ref))
    position = field.field_indices[0]
    is_known = isinstance(record, types.Record) and 0 <= position < len(record.fields)
    return record.fields[position][0] if is_known and isinstance(record, types.Record) else None
