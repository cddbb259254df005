"""What an `acc.map_info` or a data clause says about the variable that it maps."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Flag
from functools import cache, reduce
from operator import or_
from typing import Any, TypeVar

from mlir import ir

from flang_passes.dialects import ops
from flang_passes.dialects.attributes import Attribute, attribute_of, enum_attribute
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, users_by_use

MAP_INFO = "acc.map_info"
ENTRY_OPS = tuple(
    f"acc.{name}"
    for name in "attach cache copyin create declare_device_resident declare_link deviceptr"
    " firstprivate firstprivate_map getdeviceptr nocreate present private reduction"
    " update_device use_device".split()
)
EXIT_OPS = ("acc.copyout", "acc.delete", "acc.detach", "acc.update_host")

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


def enum_value(op: ir.Operation, name: str) -> Any:
    """The word, or the words, of an op's own enum attribute."""
    attribute = attribute_of(op.attributes[name])
    return None if attribute is None else attribute.value


def data_clause(op: ir.Operation) -> str | None:
    """The clause behind an entry op, such as `copy` for the `acc.copyin` of `copy(a)`."""
    return clause_word(op) if op.name in ENTRY_OPS else None


def clause_word(op: ir.Operation) -> str:
    return str(enum_value(op, "dataClause")).removeprefix("acc_")


def is_implicit(entry: ir.Operation) -> bool:
    return ir.BoolAttr(entry.attributes["implicit"]).value


def mapped_variable(op: ir.Operation) -> Value | None:
    return ops.operand(op, "var") if op.name == MAP_INFO or op.name in ENTRY_OPS else None


def has_attach_point(op: ir.Operation | None) -> bool:
    """Whether the map sets a pointer on the device, or clears one."""
    if op is None or mapped_variable(op) is None:
        return False
    attaches = op.name == "acc.attach" or data_clause(op) in ("attach", "detach")
    return attaches or ops.optional_operand(op, "varPtrPtr") is not None


def desc_kind(op: ir.Operation) -> DataDescKind:
    """`NONE` for any op but `acc.map_info`."""
    return DataDescKind.from_words(enum_value(op, "descKind") if op.name == MAP_INFO else ())


def map_descriptor(op: ir.Operation) -> Value | None:
    """The descriptor of an `acc.map_info`: the variable itself if it has a kind but no `desc`."""
    if op.name != MAP_INFO:
        return None
    if (descriptor := ops.optional_operand(op, "desc")) is not None:
        return descriptor
    return mapped_variable(op) if desc_kind(op) else None


def map_element_size(op: ir.Operation) -> int | None:
    size = op.attributes.get("elementSize") if op.name == MAP_INFO else None
    return None if size is None else ir.IntegerAttr(size).value


def map_size(op: ir.Operation) -> Value | None:
    return ops.optional_operand(op, "size") if op.name == MAP_INFO else None


def map_flags(op: ir.Operation) -> MapFlags | None:
    return MapFlags.from_words(enum_value(op, "mapFlags")) if op.name == MAP_INFO else None


def paired_exit_ops(entry_result: Value) -> list[ir.Operation]:
    """The ops that end a mapping: one for each use of the value, the newest use first."""
    return [
        op
        for op in users_by_use(entry_result)
        if op.name in EXIT_OPS and ops.operand(op, "accVar") == entry_result
    ]


def mapping_exit_location(data_operands: Iterable[Value]) -> ir.Location | None:
    """Where the mappings of a construct end, taken from the first of them that says."""
    for value in data_operands:
        info = defining_op(value, MAP_INFO)
        if info is not None and "exitLoc" in info.attributes:
            return ir.Location.from_attr(info.attributes["exitLoc"], info.context)
        for exit in paired_exit_ops(value):
            return exit.location
    return None
