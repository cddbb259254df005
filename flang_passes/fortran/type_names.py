"""Types as Flang spells them in the names of the symbols that it generates."""

from __future__ import annotations

import re

from flang_passes.dialects import types


def type_in_name(type: types.Type) -> str:
    """Such as `box_heap_Uxf32`. Different types can have one name, as `f16` and `bf16` do."""
    match type:
        case types.Pointer() | types.Box():
            kind = type.name.removeprefix("!fir.").replace("_", "")
            return f"{kind}_{type_in_name(type.element)}"
        case types.Array():
            extents = "".join(f"{_extent(extent)}x" for extent in type.shape or ())
            return extents + type_in_name(type.element)
        case types.Character():
            length = "" if type.length == 1 else f"x{_extent(type.length)}"
            return f"c{8 * type.kind}{length}"
        case types.Record():
            return f"rec_{type.symbol}"
        case types.Integer():
            return f"i{type.width}"
        case types.Float():
            return f"f{type.width}"
        case types.Wrapper(name="complex", element=types.Float(width=width)):
            return f"z{width}"
        case types.Numbered(name="!fir.logical"):
            return f"l{8 * type.number}"
        case types.Numbered(name="!fir.boxchar"):
            return f"boxchar_c{8 * type.number}xU"
        case types.INDEX:
            return "idx"
    return re.sub(r"[^\w.]", "X", re.sub(r"[<>()\[\]{}]", "_", str(type)))


def _extent(extent: int | None) -> str:
    return "U" if extent is None else str(extent)
