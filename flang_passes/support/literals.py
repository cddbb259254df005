"""String constants, which Flang keeps in globals that are named after their text."""

from __future__ import annotations

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.build import Builder
from flang_passes.ir import Value
from flang_passes.ir.editing import EditError
from flang_passes.ir.symbols import nearest_table
from flang_passes.ir.traversal import owner_of

_LONGEST_SPELLED_OUT = 32


def string_literal(builder: Builder, text: str) -> Value:
    """The address of a string. As in Flang, a constant for its length follows."""
    data = text.encode(errors="surrogateescape")
    name, type = _global_name(data), types.Character(1, len(data))
    user = builder.point.ref_operation or owner_of(builder.block)
    if symbols(user).lookup(user, name) is None:
        if (table := nearest_table(user)) is None:
            raise EditError(f"'{user.name}' is not in a module")
        at_end = Builder.at_end(table.regions[0].blocks[0], builder.location)
        holder = fir.Global.create(
            at_end, sym_name=name, symref=name, type=type, constant=True, link_name="linkonce"
        )
        inside = Builder.in_new_block(holder.region)
        attributes = {"size": len(data), "value": text}
        literal = fir.StringLit.create(inside, result_type=type, attributes=attributes)
        fir.HasValue.create(inside, literal.result)
    address = fir.AddressOf.create(builder, symbol=name, result_type=types.reference_to(type))
    arith.constant(builder, len(data))
    return address.result


def _global_name(data: bytes) -> str:
    if len(data) <= _LONGEST_SPELLED_OUT:
        return f"_QQclX{data.hex().upper()}"
    from hashlib import md5

    return f"_QQclX{md5(data, usedforsecurity=False).hexdigest()}"
