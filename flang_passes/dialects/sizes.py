"""Sizes and alignments of FIR's types, as Flang's code generator lays them out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import prod
from typing import Any

from mlir import ir

from flang_passes.dialects import types
from flang_passes.dialects.data_layout import (
    BuiltinLayout,
    Size,
    array_size,
    layout_specs,
    struct_size,
    vector_size,
)
from flang_passes.dialects.ods.type_parser import native_type, type_of
from flang_passes.ir.context import caches
from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.symbols import string_attribute
from flang_passes.ir.traversal import enclosing

_MAX_RANK = 15
_KIND_ENTRY = re.compile(r"([ail])(\d{1,9}):(\d{1,7})")
_KIND_CODES = {"!fir.char": "a", "!fir.int": "i", "!fir.unsigned": "i", "!fir.logical": "l"}
_ADDRESSES = ("function", "!fir.boxproc", "!fir.tdesc")

Kinds = dict[tuple[str, int], int]


def kind_map(op: ir.Operation) -> Kinds:
    """The widths that the nearest module's `fir.kindmap` gives to kinds."""
    return _kinds(_kind_text(op))


def _kind_text(op: ir.Operation) -> str:
    module = op if op.name == "builtin.module" else enclosing(op, "builtin.module")
    return "" if module is None else string_attribute(module, "fir.kindmap") or ""


def _kinds(text: str) -> Kinds:
    return {(code, int(kind)): int(bits) for code, kind, bits in _KIND_ENTRY.findall(text)}


def kind_width(kinds: Kinds, type_name: str, kind: int) -> int:
    """The bits of a `!fir.logical` or `!fir.int`, or of one character of a `!fir.char`."""
    return kinds.get((_KIND_CODES[type_name], kind), 8 * kind)


class DataLayout:
    """How the types of one module lie in memory."""

    def __init__(self, context: ir.Context, specs: Sequence[ir.Attribute], kinds: Kinds) -> None:
        self._context = context
        self._builtin = BuiltinLayout(specs)
        self._kinds = kinds
        self._sizes: dict[types.Type, Size | None] = {}

    def size_of(self, type: ir.Type | types.Type) -> Size | None:
        """None if the size is not fixed, or does not fit in 63 bits.

        An address has the size of a pointer, and a `!fir.box` that of the descriptor itself.
        """
        with deep_recursion():
            return self._size(type_of(type) if isinstance(type, ir.Type) else type)

    def _size(self, type: types.Type) -> Size | None:
        if type not in self._sizes:
            self._sizes[type] = None  # The answer for a record that holds itself.
            size = self._compute(type)
            self._sizes[type] = size if size and size.stride < 1 << 63 else None
        return self._sizes[type]

    def _compute(self, type: types.Type) -> Size | None:
        if isinstance(type, types.Pointer) or type.name in _ADDRESSES:
            return self._builtin.pointer()
        if isinstance(type, types.Box):
            return self._descriptor(type)
        if isinstance(type, types.Array):
            return self._array(type.element, type.shape)
        if isinstance(type, types.Record):
            fields = [self._size(field) for _, field in type.fields]
            return None if type.parameters else struct_size(fields, packed=type.packed)
        if isinstance(type, types.Character):
            unit = self._builtin.integer(kind_width(self._kinds, type.name, type.kind))
            return None if type.length is None else array_size(unit, max(type.length, 0))
        if isinstance(type, types.Numbered) and type.name in _KIND_CODES:
            return self._builtin.integer(kind_width(self._kinds, type.name, type.number))
        if type.name == "!fir.boxchar":
            return struct_size([self._builtin.pointer(), self._builtin.integer(64)])
        if isinstance(type, types.Vector):
            lane = self._size(type.element)
            return lane and vector_size([type.length], 8 * lane.bytes)
        if isinstance(type, types.Tuple):
            return struct_size(map(self._size, type.members)) if type.members else None
        native = native_type(type, self._context)
        if isinstance(native, ir.MemRefType):
            return self._array(type_of(native.element_type), memref_shape(native))
        return self._builtin.builtin(native)

    def _array(self, element: types.Type, shape: types.Shape | None) -> Size | None:
        extents = [extent for extent in shape or () if extent is not None]
        if shape is None or len(extents) < len(shape):
            return None
        return array_size(self._size(element), prod(extents))

    def _descriptor(self, box: types.Box) -> Size | None:
        """A `CFI_cdesc_t`, followed by the dynamic type if the element may be a derived type."""
        data = types.unwrap_ref(box)
        element = types.element_type(data)
        rank = 0
        if isinstance(data, types.Array):
            rank = _MAX_RANK if data.shape is None else len(data.shape)
        address, integer = self._builtin.pointer(), self._builtin.integer
        # Address, element length, version; rank, type, attribute and flags; the bounds.
        members = [address, integer(64), integer(32), array_size(integer(8), 4)]
        members.append(array_size(integer(64), 3 * rank))
        if isinstance(element, types.Record) or element == types.NONE:
            lengths = len(element.parameters) if isinstance(element, types.Record) else 0
            members += [address, array_size(integer(64), max(lengths, 1))]
        return struct_size(members)


def memref_shape(memref: ir.MemRefType) -> types.Shape:
    return tuple(extent if extent >= 0 else None for extent in memref.shape)


def data_layout(op: ir.Operation | None, *, allow_default: bool = True) -> DataLayout | None:
    """The layout that the `dlti.dl_spec` of the modules at and around an op give.

    Without any, an op in a module has MLIR's default layout, if that is allowed.
    """
    if op is None:
        return None
    specs = layout_specs(op)
    in_module = op.name == "builtin.module" or enclosing(op, "builtin.module") is not None
    if not specs and not (allow_default and in_module):
        return None
    known: dict[Any, DataLayout] = caches(op.context).setdefault("layouts", {})
    if (key := (text := _kind_text(op), *specs)) not in known:
        known[key] = DataLayout(op.context, specs, _kinds(text))
    return known[key]
