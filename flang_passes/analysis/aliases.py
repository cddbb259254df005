"""Which addresses and descriptors surely name the same memory: MLIR's and FIR's `MustAlias`."""

from __future__ import annotations

from collections.abc import Hashable

from mlir import ir

from flang_passes.dialects import fir, func, types
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, is_a, owner_of


def alias_keys(value: Value) -> list[Hashable]:
    """Two values must alias if they have a key in common, so a dictionary can find aliases."""
    keys: list[Hashable] = [("view of", fir.original_def(value, strip_declare=False))]
    is_descriptor = types.is_box_address(type_of(value))
    if (origin := _origin(value, through_descriptor=not is_descriptor)) is not None:
        keys.append(("descriptor of" if is_descriptor else "data of", origin))
    return keys


def _origin(value: Value, *, through_descriptor: bool) -> Hashable | None:
    """The allocation, argument or global at whose start a value points. None if that is unknown."""
    seen: set[Value] = set()  # A chain can be a cycle in unreachable code.
    was_loaded = False
    while (op := defining_op(value)) is not None and value not in seen:
        seen.add(value)
        if is_a(op, fir.Alloca, fir.Allocmem):
            return value
        if (address := fir.AddressOf.of(op)) is not None:
            return address.symbol.path
        if (declare := fir.AnyDeclare.of(op)) is not None:
            if "host_assoc" in (declare.fortran_attrs or ()):
                return None if was_loaded else value
        elif is_a(op, fir.Load):
            if was_loaded or not through_descriptor or not isinstance(type_of(value), types.Box):
                return None
            was_loaded = True
        elif (box := fir.Embox.of(op) or fir.Rebox.of(op)) is not None:
            if box.slice is not None:
                return None
        elif not is_a(op, fir.Convert, fir.BoxAddr):
            return None
        value = op.operands[0]
    if op is not None:
        return None
    function = func.AnyFunction.of(owner_of(value))
    is_dummy = function is not None and ir.BlockArgument(value).owner == function.entry_block
    return value if is_dummy else None
