"""What an `acc.map_info` or a data clause says about the variable that it maps."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Flag
from functools import cache, reduce
from operator import or_
from typing import TypeVar

from mlir import ir

from flang_passes import AnyOp, Attribute, Value, acc, defining_op, enum_attribute, users_by_use

_B = TypeVar("_B", bound="_Bits")


class _Bits(Flag):
    """Its `str` is its text in the IR."""

    @cache
    def words(self) -> tuple[str, ...]:
        members = type(self).__members__.items()
        return tuple(name.lower() for name, bit in members if bit & self) or ("none",)

    def __str__(self) -> str:
        return ",".join(self.words())

    @classmethod
    def from_words(cls: type[_B], words: Iterable[str]) -> _B:
        return reduce(or_, (cls[word.upper()] for word in words), cls(0))


class MapFlags(_Bits):
    """What the runtime does with a mapped variable."""

    NONE = 0
    TO = 0x1
    FROM = 0x2
    DELETE = 0x8
    PTR_AND_OBJ = 0x10
    PRIVATE = 0x80
    LITERAL = 0x100
    IMPLICIT = 0x200
    DEVPTR = 0x400
    MANAGED_DEVPTR = 0x800
    NO_CREATE = 0x2000
    GANG_PRIVATE = 0x4000
    WORKER_PRIVATE = 0x8000
    VECTOR_PRIVATE = 0x10000
    INIT_ZERO = 0x20000
    DEVICE_RESIDENT = 0x40000
    IF_PRESENT = 0x80000
    PRESENT = 0x100000
    DESCRIPTOR = 0x200000
    REDUCTION = 0x400000
    ATTACH = 0x800000
    DETACH = 0x1000000

    @property
    def attribute(self) -> Attribute:
        """As the `mapFlags` of an `acc.map_info`."""
        return enum_attribute("acc.map_flags", self.words())


class DataDescKind(_Bits):
    """The kinds of descriptor that describe a mapped variable."""

    NONE = 0
    CFI = 1
    MEMREF = 2
    OPENACC = 4096

    @property
    def attribute(self) -> Attribute:
        """As the `descKind` of an `acc.map_info`."""
        return enum_attribute("acc.desc_kind", self.words())


def clause_word(op: acc.DataClause) -> str:
    """The clause behind an op, such as `copy` for the `acc.copyin` of `copy(a)`."""
    return op.data_clause.removeprefix("acc_")


def mapped_variable(op: AnyOp) -> Value | None:
    mapping = acc.DataEntry.of(op) or acc.MapInfo.of(op)
    return mapping.var if mapping else None


def has_attach_point(op: AnyOp | None) -> bool:
    """Whether the map sets a pointer on the device, or clears one."""
    if entry := acc.DataEntry.of(op):
        attaches = isinstance(entry, acc.Attach) or clause_word(entry) in ("attach", "detach")
        return attaches or entry.var_ptr_ptr is not None
    return (info := acc.MapInfo.of(op)) is not None and info.var_ptr_ptr is not None


def desc_kind(op: AnyOp) -> DataDescKind:
    """`NONE` for any op but `acc.map_info`."""
    return DataDescKind.from_words(info.desc_kind if (info := acc.MapInfo.of(op)) else ())


def map_descriptor(op: AnyOp) -> Value | None:
    """The descriptor of an `acc.map_info`: the variable itself if it has a kind but no `desc`."""
    if not (info := acc.MapInfo.of(op)):
        return None
    return info.desc or (info.var if desc_kind(op) else None)


def map_element_size(op: AnyOp) -> int | None:
    return info.element_size if (info := acc.MapInfo.of(op)) else None


def map_size(op: AnyOp) -> Value | None:
    return info.size if (info := acc.MapInfo.of(op)) else None


def map_flags(op: AnyOp) -> MapFlags | None:
    return MapFlags.from_words(info.map_flags) if (info := acc.MapInfo.of(op)) else None


def exits_of(entry_result: Value) -> list[acc.DataExit]:
    """The ops that end a mapping: one for each use of the value, the newest use first."""
    exits = map(acc.DataExit.of, users_by_use(entry_result))
    return [op for op in exits if op and op.acc_var == entry_result]


def paired_exit_ops(entry_result: Value) -> list[ir.Operation]:
    """`exits_of`, as plain ops."""
    return [op.operation for op in exits_of(entry_result)]


def mapping_exit_location(data_operands: Iterable[Value]) -> ir.Location | None:
    """Where the mappings of a construct end, taken from the first of them that says."""
    for value in data_operands:
        if (info := defining_op(value, acc.MapInfo)) and info.exit_loc is not None:
            return ir.Location.from_attr(info.exit_loc, info.context)
        for exit in exits_of(value):
            return exit.location
    return None
