"""The pass `acc-fir-map-info-prep`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mlir import ir

from flang_passes.dialects import arith, fir, ops, types
from flang_passes.dialects.attributes import Attribute, attribute_of, enum_attribute
from flang_passes.dialects.build import Builder, set_operands, to_type
from flang_passes.dialects.sizes import data_layout, memref_shape
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value, editing
from flang_passes.ir.cloning import clone
from flang_passes.ir.symbols import Symbols
from flang_passes.ir.traversal import defining_op, enclosing, find, owner_of, users
from flang_passes.openacc.clause_flags import CopyOuts, entry_flags, privatize_map_flags
from flang_passes.openacc.map_queries import (
    ENTRY_OPS,
    MAP_INFO,
    DataDescKind,
    MapFlags,
    enum_value,
    paired_exit_ops,
)
from flang_passes.openacc.map_sizes import (
    UNKNOWN_SIZE,
    bounds_without_source_extent,
    map_info_size_bytes,
    populate_source_extents,
    static_size,
)
from flang_passes.openacc.private_storage import FUNCTIONS, private_base_type
from flang_passes.openacc.type_descriptors import constant, load_size, times
from flang_passes.passes.base import Pass, Report

_PRIVATIZE = "acc.privatize"
_KERNEL = "acc.kernel_environment"
_NOT_MAPS = {
    "acc.private": "its recipe makes the storage",
    "acc.firstprivate": "its recipe makes the storage",
    "acc.reduction": "its recipe makes the storage",
    "acc.cache": "a cache hint maps nothing",
    "acc.use_device": "it only looks up a device address",
}
_MANAGED = enum_attribute("cuf.cuda", "managed")

# One run has one report for all its functions. Reading the symbols for each would be quadratic.
_symbols: WeakKeyDictionary[Report, Symbols] = WeakKeyDictionary()


@dataclass(frozen=True)
class AccFirMapInfoPrep(Pass):
    """Fold OpenACC data clauses on FIR variables into `acc.map_info`.

    One op then holds all that the offload runtime needs: flags for both directions, sizes, the
    descriptor and the attach point. Privatized storage gets one too.
    """

    name = "acc-fir-map-info-prep"
    anchor = None

    def run(self, op: ir.Operation, report: Report) -> None:
        entries, privatizes, kept = [], [], []
        for found in find(op, *ENTRY_OPS, _PRIVATIZE):
            if reason := _reason_to_keep(found):
                _keep(found, reason, report)
                kept.append(found)
            elif found.name == _PRIVATIZE:
                privatizes.append(found)
            else:
                entries.append(found)

        # A clause's flags depend on the clauses beside it, so all are known before any goes.
        copy_outs: CopyOuts = {}
        flags = [entry_flags(entry, copy_outs) for entry in entries]
        _record_source_extents(entries, [other for other in kept if other.name != _PRIVATIZE])
        mapper = _Mapper(report)
        for entry, own in zip(entries, flags, strict=True):
            mapper.fold(entry, own)
        for privatize in privatizes:
            mapper.wrap(privatize)


def _reason_to_keep(op: ir.Operation) -> str | None:
    if op.name in _NOT_MAPS:
        return _NOT_MAPS[op.name]
    if enclosing(op, *FUNCTIONS) is None:
        return "it is not inside a function"
    if op.name == _PRIVATIZE:
        return "it has one already" if any(u.name == MAP_INFO for u in users(op.result)) else None
    if not type_of(ops.operand(op, "var")).name.startswith("!fir."):
        return "its type is not one of FIR's"
    for clause in op, *paired_exit_ops(op.result):
        for modifier in enum_value(clause, "modifiers"):
            if modifier not in ("none", "zero", "readonly"):
                return f"no map flag says '{modifier}'"
    return None


def _keep(op: ir.Operation, reason: str, report: Report) -> None:
    if report.wants_remarks:
        report.missed(op, f"no map is made for {_subject(op)}: {reason}")


def _subject(op: ir.Operation) -> str:
    return "private storage" if op.name == _PRIVATIZE else fir.describe(op.result)


def _variable_type(entry: ir.Operation) -> types.Type:
    return type_of(ir.TypeAttr(entry.attributes["varType"]).value)


def _record_source_extents(entries: list[ir.Operation], others: list[ir.Operation]) -> None:
    """Bounds that serve arrays of different extents are copied, since they can record only one."""
    copies: dict[Value, dict[int | None, Value]] = {}
    for entry in entries:
        for bound, extent in _bounds_and_extents(entry):
            if bounds_without_source_extent(bound) is not None:
                copies.setdefault(bound, {extent: bound})
    for entry in *entries, *others:
        chosen = []
        for bound, extent in _bounds_and_extents(entry):
            if bound in copies and extent not in copies[bound]:
                original = owner_of(bound)
                copies[bound][extent] = clone(original, Builder.after(original).point).result
            chosen.append(copies[bound][extent] if bound in copies else bound)
        if chosen != (bounds := ops.operands(entry, "bounds")):
            for clause in entry, *paired_exit_ops(entry.result):
                if ops.operands(clause, "bounds") == bounds:
                    set_operands(clause, {"bounds": chosen})
    for by_extent in copies.values():
        for extent, bound in by_extent.items():
            populate_source_extents([bound], [extent])


def _bounds_and_extents(entry: ir.Operation) -> list[tuple[Value, int | None]]:
    bounds, array = ops.operands(entry, "bounds"), types.pointee(_variable_type(entry))
    if isinstance(array, types.Array) and array.shape and len(array.shape) == len(bounds):
        return list(zip(bounds, array.shape, strict=True))
    return [(bound, None) for bound in bounds]


class _Descriptor(NamedTuple):
    kind: DataDescKind = DataDescKind.NONE
    box: Value | None = None
    """The descriptor, if that is not the variable itself."""
    slot: Value | None = None
    """Where the descriptor of a pointer or an allocatable was loaded from."""


def _find_descriptor(variable: Value, *, implicit: bool) -> _Descriptor:
    """An implicit clause on a descriptor's data leaves attaching to the descriptor's own map."""
    if isinstance(types.pointee(type_of(variable)), types.Box):
        return _Descriptor(DataDescKind.CFI, slot=None if implicit else _slot_of(variable))
    if not implicit and (address := defining_op(variable, "fir.box_addr")) is not None:
        box = ops.operand(address, "val")
        if (slot := _slot_of(box)) is not None:
            return _Descriptor(DataDescKind.CFI, box, slot)
    return _Descriptor()


def _slot_of(box: Value) -> Value | None:
    """OpenACC keeps only the descriptors of pointers and allocatables up to date on the device."""
    type, load = type_of(box), defining_op(box, "fir.load")
    attachable = isinstance(type, types.Box) and type.element.name in ("!fir.ptr", "!fir.heap")
    return ops.operand(load, "memref") if attachable and load is not None else None


def _has_managed_mark(value: Value) -> bool:
    if (op := defining_op(value)) is None:
        return False
    marks = (op.attributes.get(name) for name in ("data_attr", "cuf.data_attr"))
    return any(mark is not None and attribute_of(mark) == _MANAGED for mark in marks)


def _storage(base: types.Type, context: ir.Context) -> tuple[types.Shape | None, types.Type]:
    """The shape and the element of what a private handle stands for."""
    if base.name == "memref" and isinstance(memref := to_type(base, context), ir.MemRefType):
        return memref_shape(memref), type_of(memref.element_type)
    data = types.contents(base)
    return (data.shape, data.element) if isinstance(data, types.Array) else ((), data)


class _Mapper:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.symbols = _symbols.setdefault(report, Symbols())
        self.origins: dict[Value, Value] = {}

    def fold(self, entry: ir.Operation, flags: MapFlags) -> None:
        """Replace an entry op and its exit ops with one map."""
        variable, bounds = ops.operand(entry, "var"), ops.operands(entry, "bounds")
        descriptor = _find_descriptor(variable, implicit=MapFlags.IMPLICIT in flags)
        attach_point = ops.optional_operand(entry, "varPtrPtr") or descriptor.slot
        type = type_of(variable)
        if attach_point is not None or (type.name == "!fir.ref" and types.is_box_address(type)):
            flags |= MapFlags.PTR_AND_OBJ
        origin = fir.original_def(variable, strip_declare=False, known=self.origins)
        if _has_managed_mark(variable) or _has_managed_mark(origin):
            flags |= MapFlags.MANAGED_DEVPTR

        builder = Builder.before(entry)
        size = self._map_size(builder, entry, flags, descriptor.kind)
        element = types.scalar(types.contents(types.pointee(_variable_type(entry))))
        # Nothing else says how long a section without a descriptor is.
        needed = bool(bounds) and not descriptor.kind
        kind = descriptor.kind | DataDescKind.OPENACC if bounds else descriptor.kind
        operands = {"var": variable, "varPtrPtr": attach_point, "desc": descriptor.box}
        attributes = {
            "varType": entry.attributes["varType"],
            "name": entry.attributes.get("name"),
            "elementSize": _element_size(entry, element, needed=needed),
            "descKind": kind.attribute,
        }

        def make_map(flags: Attribute, end: ir.Location | None = None) -> Value:
            return builder.create(
                MAP_INFO,
                {**operands, "bounds": bounds, "size": size},
                results=[entry.result.type],
                attributes={**attributes, "mapFlags": flags, "exitLoc": end and end.attr},
            ).result

        exits = paired_exit_ops(entry.result)
        end = exits[0].location if exits and exits[0].location != entry.location else None
        info = make_map(flags.attribute, end)
        self._report(entry, flags, size)
        self.report.count("clauses folded")
        self.report.count("exit ops folded", len(exits))
        editing.erase(*dict.fromkeys(exits))
        if MapFlags.DEVICE_RESIDENT in flags and (kernel_uses := _in_kernels(entry.result)):
            # The declaration makes the device copy; a kernel must only find it.
            present = flags & ~MapFlags.DEVICE_RESIDENT | MapFlags.PRESENT
            editing.replace_uses(entry.result, make_map(present.attribute), within=kernel_uses)
        editing.replace(entry, [info])

    def _map_size(
        self, builder: Builder, entry: ir.Operation, flags: MapFlags, kind: DataDescKind
    ) -> Value:
        bounds, type = ops.operands(entry, "bounds"), _variable_type(entry)
        # A private copy is indexed like the whole array, so it is as large, section or not.
        described = () if MapFlags.PRIVATE in flags else (kind, bounds)
        size = map_info_size_bytes(ops.operand(entry, "var"), type, *described)
        if size != UNKNOWN_SIZE:
            return constant(builder, size)
        if (value := self._type_size(builder, entry, types.pointee(type))) is not None:
            return value
        # An implicit `present` only looks an address up, and size 0 matches any mapping of it.
        is_lookup = MapFlags.IMPLICIT | MapFlags.PRESENT in flags and not bounds
        return constant(builder, 0 if is_lookup else UNKNOWN_SIZE)

    def _type_size(self, builder: Builder, op: ir.Operation, type: types.Type) -> Value | None:
        if (layout := data_layout(op)) and (size := static_size(type, layout, op.context)):
            return constant(builder, size.bytes)
        return load_size(builder, type, self.symbols)

    def wrap(self, privatize: ir.Operation) -> None:
        """Put a map between an `acc.privatize` and its users."""
        base = private_base_type(privatize.result)
        shape, element = _storage(base, privatize.context)
        dynamic = ops.operands(privatize, "dynamicSizes")
        if shape is None or isinstance(element, types.Box):
            return _keep(privatize, "only a descriptor knows its size", self.report)
        if shape.count(None) != len(dynamic):
            return _keep(privatize, "its sizes do not match its dynamic extents", self.report)
        fixed = tuple(extent for extent in shape if extent is not None)
        builder = Builder.after(privatize)
        size = self._type_size(
            builder, privatize, types.Array(fixed, element) if shape else element
        )
        if size is None:
            return _keep(privatize, "the size of its element is unknown", self.report)
        for extent in dynamic:
            size = times(builder, size, extent)

        flags, readers = privatize_map_flags(privatize), users(privatize.result)
        info = builder.create(
            MAP_INFO,
            {"var": privatize.result, "size": size},
            results=[privatize.result.type],
            attributes={
                "varType": base,
                "elementSize": _element_size(privatize, element),
                "descKind": DataDescKind.NONE.attribute,
                "mapFlags": flags.attribute,
            },
        )
        editing.replace_uses(privatize.result, info.result, within=readers)
        self._report(privatize, flags, size)
        self.report.count("private storage mapped")

    def _report(self, op: ir.Operation, flags: MapFlags, size: Value) -> None:
        unknown = arith.constant_value(size) == UNKNOWN_SIZE
        if unknown:
            self.report.count("sizes unknown")
        if self.report.wants_remarks:
            self.report.passed(op, f"{_subject(op)} is mapped with flags {flags}")
            if unknown:
                self.report.missed(op, f"the size of {_subject(op)} is unknown")


def _element_size(op: ir.Operation, element: types.Type, *, needed: bool = False) -> int | None:
    if (layout := data_layout(op)) is None:
        return None
    size = layout.size_of(element) if needed else static_size(element, layout, op.context)
    return None if size is None else size.stride


def _in_kernels(value: Value) -> list[ir.Operation]:
    return [op for op in users(value) if op.name == _KERNEL or enclosing(op, _KERNEL) is not None]
