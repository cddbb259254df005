"""Sizes that the program reads from the run-time description of a derived type."""

from __future__ import annotations

from math import prod

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.mangling import type_descriptor_names
from flang_passes.dialects.ods.build import Builder
from flang_passes.fortran.arithmetic import convert_integer
from flang_passes.ir import Value
from flang_passes.ir.traversal import owner_of

_SIZE_FIELD = "sizeinbytes"


def load_size(builder: Builder, type: types.Type) -> Value | None:
    """The bytes of a record, or of a fixed array of records. None, and no new op, if unknown."""
    record = types.element_type(type)
    shape = type.shape if isinstance(type, types.Array) else ()
    if not isinstance(record, types.Record) or record.parameters or shape is None or None in shape:
        return None
    if (count := prod(extent or 0 for extent in shape)) >= 1 << 63:
        return None
    user = owner_of(builder.block)
    for name in type_descriptor_names(record.symbol):
        descriptor = symbols(user).lookup(user, name, fir.Global)
        if descriptor and (size := _load_field(builder, record, descriptor)):
            return size if count == 1 else times(builder, size, size_constant(builder, count))
    return None


def _load_field(builder: Builder, record: types.Record, descriptor: fir.Global) -> Value | None:
    info = descriptor.type
    if not isinstance(info, types.Record) or (_SIZE_FIELD, types.I64) not in info.fields:
        return None
    # Nothing uses `fir.type_desc` or `fir.field_index`, but upstream's output has both.
    fir.TypeDesc.create(builder, in_type=record)
    address = fir.address_of(builder, descriptor)
    fir.FieldIndex.create(builder, field_id=_SIZE_FIELD, on_type=info)
    field = fir.field_address(builder, address, info.fields.index((_SIZE_FIELD, types.I64)))
    return fir.load(builder, field)


def size_constant(builder: Builder, size: int) -> Value:
    return arith.constant(builder, size, types.I64)


def times(builder: Builder, size: Value, count: Value) -> Value:
    """A size in bytes, multiplied by an `i64` or an `index`."""
    return arith.Muli.create(builder, size, convert_integer(builder, count, size.type)).result
