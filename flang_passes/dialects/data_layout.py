"""Sizes and alignments of the builtin and LLVM types, by MLIR's rules for `dlti.dl_spec`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

from mlir import ir

from flang_passes.dialects.ods.lexer import Lexer
from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.symbols import SYMBOL_TABLES
from flang_passes.ir.traversal import ancestors

_SPEC = "dlti.dl_spec"
# The bindings cannot look inside a spec or an LLVM type, so both are read from MLIR's print.
_ENTRY = re.compile(
    r'"(?:[^"\\]|\\.)*"|(?<=[< ])(!llvm\.ptr(?:<\d+>)?|\w+) = (?:dense<\[?)?(\d+(?:, \d+)*)'
)
_INTEGER = re.compile(r"[su]?i(\d+)")
_TYPE_NAME = re.compile(r"!?[\w.]+")
_LLVM_ARRAY = re.compile(r"!llvm\.array<(\d+) x ")
_LLVM_STRUCT = re.compile(r'!llvm\.struct<(?:"(?:[^"\\]|\\.)*", )?(packed )?(?=\()')


class Size(NamedTuple):
    """What a value of some type takes in memory."""

    bytes: int
    alignment: int

    @property
    def stride(self) -> int:
        """The bytes from one element of an array to the next: 16 for the 10 of an `f80`."""
        return align_up(self.bytes, self.alignment)


def align_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


def array_size(element: Size | None, count: int) -> Size | None:
    return None if element is None else Size(element.stride * count, element.alignment)


def struct_size(members: Iterable[Size | None], *, packed: bool = False) -> Size | None:
    """Members laid out as in C, with padding between and after them."""
    end, alignment = 0, 1
    for member in members:
        if member is None:
            return None
        own = 1 if packed else member.alignment
        end, alignment = align_up(end, own) + member.stride, max(alignment, own)
    return Size(align_up(end, alignment), alignment)


def vector_size(shape: Sequence[int], element_bits: int) -> Size:
    """The innermost extent is rounded up to a power of two."""
    *outer, inner = shape or [1]
    size = _bytes(prod(outer) * _power_of_two_from(inner) * element_bits)
    return Size(size, _power_of_two_from(size))


def _power_of_two_from(number: int) -> int:
    return 1 << max(number - 1, 0).bit_length()


def _bytes(bits: int) -> int:
    return -(-bits // 8)


class BuiltinLayout:
    def __init__(self, specs: Sequence[ir.Attribute]) -> None:
        """The specs go from the outside in: an inner entry replaces an outer one."""
        self._entries: dict[str, list[int]] = {}
        self._integers: dict[int, int] = {}
        for key, values in (entry for spec in specs for entry in _ENTRY.findall(str(spec))):
            if not key:
                continue
            self._entries[key] = [int(value) for value in values.split(",")]
            if integer := _INTEGER.fullmatch(key):
                self._integers[int(integer[1])] = self._entries[key][0]

    def integer(self, width: int) -> Size:
        size = _bytes(width)
        if not self._integers:
            return Size(size, _power_of_two_from(size) if width < 64 else 4)
        # The entry of the next wider integer counts, or else that of the widest.
        nearest = min((w for w in self._integers if w >= width), default=max(self._integers))
        return Size(size, max(self._integers[nearest] // 8, 1))

    def pointer(self, type: str = "!llvm.ptr") -> Size:
        entry = self._entries.get(type) or self._entries.get("!llvm.ptr", [64])
        # An entry is size, alignment and more; MLIR prints equal numbers as one.
        return Size(_bytes(entry[0]), max(entry[:2][-1] // 8, 1))

    def builtin(self, type: ir.Type) -> Size | None:
        """None for a scalable vector, and for a type that layouts do not cover."""
        if (width := self._width(type)) is not None:
            if isinstance(type, ir.IntegerType | ir.IndexType):
                return self.integer(width)
            entry = self._entries.get(str(type))
            size = _bytes(width)
            return Size(size, max(entry[0] // 8, 1) if entry else _power_of_two_from(size))
        if isinstance(type, ir.ComplexType):
            part = self.builtin(type.element_type)
            return part and Size(part.stride + part.bytes, part.alignment)
        if isinstance(type, ir.VectorType):
            return self._vector(type)
        if (text := str(type)).startswith("!llvm."):
            with deep_recursion():
                return self._llvm(text, type.context)
        return None

    def _width(self, type: ir.Type) -> int | None:
        if isinstance(type, ir.IndexType):
            return self._entries.get("index", [64])[0]
        if isinstance(type, ir.IntegerType):
            return type.width
        try:
            return ir.FloatType(type).width  # `isinstance` does not know `f80` and `f128`.
        except ValueError:
            return None

    def _vector(self, type: ir.VectorType) -> Size | None:
        element = self.builtin(type.element_type)
        if element is None or type.scalable:
            return None
        return vector_size(type.shape, self._width(type.element_type) or element.bytes * 8)

    def _llvm(self, text: str, context: ir.Context) -> Size | None:
        lexer = Lexer(text)

        def member() -> Size | None:
            inner = lexer.need(_TYPE_NAME, "a type")
            if inner in ("ptr", "array", "struct", "target", "ppc_fp128", "x86_amx"):
                inner = f"!llvm.{inner}"  # Inside an LLVM type, the dialect is left out.
            inner += lexer.bracketed() if lexer.at("<") else ""
            if inner.startswith("!"):
                return self._llvm(inner, context)
            return self.builtin(ir.Type.parse(inner, context))

        if text.startswith("!llvm.ptr"):
            return self.pointer(text)
        if array := _LLVM_ARRAY.match(text):
            lexer.advance(array.end())
            return array_size(member(), int(array[1]))
        if struct := _LLVM_STRUCT.match(text):
            lexer.advance(struct.end())
            return struct_size(lexer.listed("(", member, ")"), packed=bool(struct[1]))
        return None


def layout_specs(op: ir.Operation) -> list[ir.Attribute]:
    """The specs of an op and of the modules around it, from the outside in."""
    scopes = (scope for scope in (op, *ancestors(op)) if scope.name in SYMBOL_TABLES)
    return [scope.attributes[_SPEC] for scope in scopes if _SPEC in scope.attributes][::-1]
