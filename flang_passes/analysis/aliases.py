"""Which addresses and descriptors surely name the same memory: MLIR's and FIR's `MustAlias`."""

from __future__ import annotations

from collections.abc import Hashable

from flang_passes.dialects import fir, func, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.sources import Via, trace
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, is_a, owner_of

_SAME_START = Via.CAST | Via.NUMBER | Via.DECLARE | Via.DESCRIPTOR


def alias_keys(value: Value) -> list[Hashable]:
    """Two values must alias if they have a key in common, so a dictionary can find aliases."""
    keys: list[Hashable] = [("view of", fir.original_def(value, strip_declare=False))]
    is_descriptor = types.is_box_address(type_of(value))
    if (origin := _origin(value, through_descriptor=not is_descriptor)) is not None:
        keys.append(("descriptor of" if is_descriptor else "data of", origin))
    return keys


def _origin(value: Value, *, through_descriptor: bool) -> Hashable | None:
    """The allocation, argument or global at whose start a value points. None if that is unknown."""
    chain = trace(value, _SAME_START)
    loaded = defining_op(chain[-1], fir.Load)
    behind = []
    if loaded is not None and through_descriptor and isinstance(type_of(loaded.result), types.Box):
        behind = trace(loaded.memref, _SAME_START)
    for form in *chain, *behind:
        declare = defining_op(form, fir.AnyDeclare)
        if declare is not None and "host_assoc" in (declare.fortran_attrs or ()):
            return form if form in chain else None
    start = (behind or chain)[-1]
    if (address := defining_op(start, fir.AddressOf)) is not None:
        return address.symbol.path
    owner = owner_of(start)
    function = func.AnyFunction.of(owner)
    is_dummy = function is not None and start.owner == function.entry_block
    return start if is_dummy or is_a(owner, fir.Alloca, fir.Allocmem) else None
