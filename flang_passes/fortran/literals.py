"""String constants, which Flang keeps in globals that are named after their text."""

from __future__ import annotations

from functools import lru_cache

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import Value

_LONGEST_SPELLED_OUT = 32


def string_literal(builder: Builder, text: str) -> Value:
    """The address of a string. As in Flang, a constant for its length follows."""
    name, length = _name_and_length(text)
    type, table = types.Character(1, length), builder.symbol_table
    if symbols(table).lookup(table, name) is None:
        at_end = Builder.at_end(table.regions[0].blocks[0], builder.location)
        variable = fir.Global.create(
            at_end, sym_name=name, symref=name, type=type, constant=True, link_name="linkonce"
        )
        inside = Builder.in_new_block(variable.region)
        attributes = {"size": length, "value": text}
        literal = fir.StringLit.create(inside, result_type=type, attributes=attributes)
        fir.HasValue.create(inside, literal.result)
    address = fir.AddressOf.create(builder, symbol=name, result_type=types.reference_to(type))
    arith.constant(builder, length)
    return address.result


@lru_cache(maxsize=64)
def _name_and_length(text: str) -> tuple[str, int]:
    data = text.encode(errors="surrogateescape")
    if len(data) <= _LONGEST_SPELLED_OUT:
        return f"_QQclX{data.hex().upper()}", len(data)
    from hashlib import md5

    return f"_QQclX{md5(data, usedforsecurity=False).hexdigest()}", len(data)
