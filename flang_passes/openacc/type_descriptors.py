"""Sizes that the program reads from the run-time description of a derived type."""

from __future__ import annotations

import re
from math import prod

from mlir import ir

from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.build import Builder
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.symbols import Symbols, symbol_name

_SIZE_FIELD = "sizeinbytes"
# The scopes, the type's own name, its kind parameters, and a mark that a later pass may add.
_MANGLED = re.compile(r"(_Q.*)T([^A-Z]+)((?:KN?\d+)*)(?:UnboxProc)?")


def descriptor_names(record: types.Record) -> list[str]:
    """As lowering names the descriptor, and as it is renamed for assemblers that refuse dots."""
    if not (found := _MANGLED.fullmatch(record.symbol)):
        return []
    scopes, name, kinds = found.groups()
    dotted = f"{scopes}E.dt.{name}{kinds.replace('N', '-').replace('K', '.')}"
    return [dotted, dotted.replace(".", "X")]


def load_size(builder: Builder, type: types.Type, symbols: Symbols) -> Value | None:
    """The bytes of a record, or of a fixed array of records. None, and no new op, if unknown."""
    record = types.scalar(type)
    shape = type.shape if isinstance(type, types.Array) else ()
    if not isinstance(record, types.Record) or record.parameters or shape is None or None in shape:
        return None
    if (count := prod(extent or 0 for extent in shape)) >= 1 << 63:
        return None
    user = builder.point.block.owner.operation
    for name in descriptor_names(record):
        descriptor = symbols.lookup(user, name)
        if descriptor is not None and (size := _load_field(builder, record, descriptor)):
            return size if count == 1 else times(builder, size, constant(builder, count))
    return None


def _load_field(builder: Builder, record: types.Record, descriptor: ir.Operation) -> Value | None:
    if descriptor.name != "fir.global":
        return None
    info = type_of(ir.TypeAttr(descriptor.attributes["type"]).value)
    if not isinstance(info, types.Record) or (_SIZE_FIELD, types.I64) not in info.fields:
        return None
    # Nothing uses `fir.type_desc` or `fir.field_index`, but upstream's output has both.
    described = types.Wrapper("!fir.tdesc", record)
    builder.create("fir.type_desc", results=[described], attributes={"in_type": record})
    address = builder.create(
        "fir.address_of",
        results=[types.reference_to(info)],
        attributes={"symbol": symbol_name(descriptor)},
    ).result
    builder.create(
        "fir.field_index",
        results=[types.Plain("!fir.field")],
        attributes={"field_id": _SIZE_FIELD, "on_type": info},
    )
    position = info.fields.index((_SIZE_FIELD, types.I64))
    field = builder.create(
        "fir.coordinate_of",
        {"ref": address},
        results=[types.reference_to(types.I64)],
        attributes={"baseType": address.type, "field_indices": [position]},
    )
    return fir.load(builder, field.result)


def constant(builder: Builder, size: int) -> Value:
    return arith.constant(builder, size, types.I64)


def times(builder: Builder, size: Value, count: Value) -> Value:
    """A size in bytes, multiplied by an `i64` or an `index`."""
    if count.type != size.type:
        count = builder.create("arith.index_cast", [count], results=[size.type]).result
    return builder.create("arith.muli", [size, count], results=[size.type]).result
