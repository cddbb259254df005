"""The entry and exit ops of implicit data clauses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, fir, fortran, types
from flang_passes import AnyType, Builder, Dominance, Value
from flang_passes import defining_op, move_before, op_class, operands_first, set_attribute, type_of
from flang_passes import users
from flang_passes.openacc.passes.acc_implicit_data.names import clause_name
from flang_passes.openacc.passes.acc_implicit_data.variables import base_of

_ENTRY_OPS = {
    "copy": "acc.copyin",
    "reduction": "acc.copyin",
    "present": "acc.present",
    "no_create": "acc.nocreate",
    "deviceptr": "acc.deviceptr",
    "firstprivate": "acc.firstprivate",
}


class Choice(NamedTuple):
    clause: str
    """As it is written in a directive."""
    bounds: Sequence[Value] = ()
    is_from_default: bool = False


def create_entry(builder: Builder, variable: Value, choice: Choice) -> acc.DataEntry:
    bounds = choice.bounds
    if not bounds and choice.clause != "deviceptr":
        bounds = _bounds_of_whole(builder.at(variable.location), variable)
    entry: acc.DataEntry = op_class(_ENTRY_OPS[choice.clause]).create(
        builder,
        variable,
        bounds=bounds,
        var_type=_variable_type(variable),
        data_clause=f"acc_{choice.clause}",
        implicit=True,
        name_=clause_name(variable),
    )
    if choice.is_from_default:
        set_attribute(entry, "acc.from_default", ir.UnitAttr.get(builder.context))
    return entry


def _variable_type(variable: Value) -> AnyType:
    if isinstance(memref := variable.type, ir.MemRefType | ir.UnrankedMemRefType):
        return memref.element_type
    type = type_of(variable)
    return types.I8 if type.name == "!llvm.ptr" else types.pointee(type)


def _bounds_of_whole(builder: Builder, variable: Value) -> list[Value]:
    """Bounds for an array without a descriptor whose size is only known at run time; else none."""
    array = types.pointee(type_of(variable))
    if not isinstance(array, types.Array) or not types.has_dynamic_size(array):
        return []
    if (address := defining_op(variable, fir.BoxAddr)) is not None:
        return _bounds_from_descriptor(builder, address.val)
    declare = defining_op(variable, fir.AnyDeclare)
    if declare is None or declare.shape is None:
        return []
    return _bounds_from_shape(builder, declare.shape)


def _bounds_from_shape(builder: Builder, shape: Value) -> list[Value]:
    zero, one = arith.constant(builder, 0), arith.constant(builder, 1)
    starts, extents = fortran.read_shape(shape)
    dimensions = zip(starts or [one] * len(extents), extents, strict=False)
    bounds, next_stride = [], one
    for start, extent in dimensions:
        last = arith.Subi.create(builder, extent, one).result
        stride, next_stride = next_stride, arith.Muli.create(builder, next_stride, extent).result
        bound = acc.Bounds.create(builder, zero, last, extent, stride=stride, start_idx=start)
        bounds.append(bound.result)
    return bounds


def _bounds_from_descriptor(builder: Builder, box: Value) -> list[Value]:
    starts = [dimension.lower for dimension in fortran.dimensions_of(builder, box)]
    one = arith.constant(builder, 1)
    bounds, stride = [], None
    for number, start in enumerate(starts):
        dimension = fortran.dimension_of(builder, box, number)
        zero, extent = arith.constant(builder, 0), dimension.extent
        last = arith.Subi.create(builder, extent, one).result
        stride = stride or dimension.stride
        bound = acc.Bounds.create(
            builder,
            zero,
            last,
            extent,
            stride=stride,
            start_idx=start,
            stride_in_bytes=True,
        )
        bounds.append(bound.result)
        stride = arith.Muli.create(builder, stride, extent).result
    return bounds


def add_data_clauses(construct: acc.ComputeConstruct, entries: list[acc.DataEntry]) -> None:
    """Make new entry ops operands of a construct, and add their exit ops."""
    if not entries:
        return
    order = _parents_first(construct.data_clause_operands, entries)
    construct.data_clause_operands = order
    new = {entry.result: entry for entry in entries}
    builder, previous = Builder.after(construct), None
    for value in reversed(order):
        if (entry := new.get(value)) is not None:
            if previous is not None and (exits := users(previous, acc.DataExit)):
                builder = Builder.after(exits[0], construct.location)
            _create_exit(builder, entry)
        previous = value


def _parents_first(explicit: list[Value], entries: list[acc.DataEntry]) -> list[Value]:
    """A record or an array is mapped before its parts, so that they can be attached to it."""
    order = list(explicit)
    parts: dict[Value, list[acc.DataEntry]] = {}

    def note_bases(clause: acc.DataEntry) -> None:
        for base in operands_first([clause.var], lambda value: filter(None, [base_of(value)])):
            parts.setdefault(base, []).append(clause)

    for clause in filter(None, (defining_op(value, acc.DataEntry) for value in explicit)):
        note_bases(clause)
    for entry in entries:
        if entry.var in parts:
            first = min(parts[entry.var], key=lambda part: order.index(part.result))
            order.insert(order.index(first.result), entry.result)
            if all(Dominance().value_dominates(v, first.operation) for v in entry.operands):
                move_before(entry, first)
        else:
            order.append(entry.result)
        note_bases(entry)
    return order


def _create_exit(builder: Builder, entry: acc.DataEntry) -> None:
    if isinstance(entry, acc.Copyin):
        acc.Copyout.create(
            builder,
            entry.result,
            entry.var,
            entry.bounds,
            var_type=entry.var_type,
            data_clause="acc_copy",
            implicit=True,
            name_=entry.name_,
        )
    elif not isinstance(entry, acc.Deviceptr):
        clause, name = entry.data_clause, entry.name_
        acc.Delete.create(
            builder, entry.result, entry.bounds, data_clause=clause, implicit=True, name_=name
        )
