"""The pass `acc-fir-map-info-prep`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, fir, fortran, func, types
from flang_passes import Builder, Op, Pass, Report, Value
from flang_passes import defining_op, enclosing, enum_attribute, erase, find, get_attribute
from flang_passes import memref_shape, replace, replace_uses, to_type, type_of, users
from flang_passes.openacc.utils.clause_flags import CopyOuts, entry_flags, privatize_map_flags
from flang_passes.openacc.utils.map_queries import DataDescKind, MapFlags, exits_of
from flang_passes.openacc.utils.map_sizes import UNKNOWN_SIZE, map_info_size_bytes, static_size
from flang_passes.openacc.utils.private_storage import private_base_type

from .source_extents import record_source_extents

_NOT_MAPS = {
    **dict.fromkeys(acc.CLAUSES_WITH_RECIPE, "its recipe makes the storage"),
    "acc.cache": "a cache hint maps nothing",
    "acc.use_device": "it only looks up a device address",
}
_MANAGED = ("managed", enum_attribute("cuf.cuda", "managed"))


@dataclass(frozen=True)
class AccFirMapInfoPrep(Pass):
    """Fold OpenACC data clauses on FIR variables into `acc.map_info`.

    One op then holds all that the offload runtime needs: flags for both directions, sizes, the
    descriptor and the attach point. Privatized storage gets one too.
    """

    name = "acc-fir-map-info-prep"
    anchor = None

    def run(self, root: ir.Operation, report: Report) -> None:
        found: list[acc.DataEntry | acc.Privatize] = find(root, acc.DataEntry, acc.Privatize)
        mapper, folded, kept, private = _Mapper(report), [], [], []
        for op in found:
            if reason := _reason_to_keep(op):
                mapper.decline(op, reason)
                if isinstance(op, acc.DataEntry):
                    kept.append(op)
            elif isinstance(op, acc.Privatize):
                private.append(op)
            else:
                folded.append(op)

        # A clause's flags depend on the clauses beside it, so all are known before any goes.
        copy_outs: CopyOuts = {}
        flags = {entry: entry_flags(entry, copy_outs) for entry in folded}
        record_source_extents(folded, kept)
        for entry in folded:
            mapper.fold(entry, flags[entry])
        for privatize in private:
            mapper.wrap(privatize)


def _reason_to_keep(op: acc.DataEntry | acc.Privatize) -> str | None:
    if op.name in _NOT_MAPS:
        return _NOT_MAPS[op.name]
    if not enclosing(op, func.AnyFunction):
        return "it is not inside a function"
    if isinstance(op, acc.Privatize):
        return "it has one already" if users(op.result, acc.MapInfo) else None
    if not type_of(op.var).name.startswith("!fir."):
        return "its type is not one of FIR's"
    for modifier in (word for clause in (op, *exits_of(op.result)) for word in clause.modifiers):
        if modifier not in ("none", "zero", "readonly"):
            return f"no map flag says '{modifier}'"
    return None


class _Descriptor(NamedTuple):
    kind: DataDescKind = DataDescKind.NONE
    box: Value | None = None
    """The descriptor, if that is not the variable itself."""
    slot: Value | None = None
    """Where the descriptor of a pointer or an allocatable was loaded from."""


def _descriptor_of(entry: acc.DataEntry) -> _Descriptor:
    """An implicit clause on a descriptor's data leaves attaching to the descriptor's own map."""
    if isinstance(types.pointee(type_of(entry.var)), types.Box):
        return _Descriptor(DataDescKind.CFI, slot=None if entry.implicit else _slot_of(entry.var))
    address = defining_op(entry.var, fir.BoxAddr)
    if address and not entry.implicit and (slot := _slot_of(address.val)) is not None:
        return _Descriptor(DataDescKind.CFI, address.val, slot)
    return _Descriptor()


def _slot_of(box: Value) -> Value | None:
    """OpenACC keeps only the descriptors of pointers and allocatables up to date on the device."""
    type, load = type_of(box), defining_op(box, fir.Load)
    attachable = isinstance(type, types.Box) and type.element.name in ("!fir.ptr", "!fir.heap")
    return load.memref if attachable and load else None


class _Mapper:
    def __init__(self, report: Report) -> None:
        self.report = report

    def fold(self, entry: acc.DataEntry, flags: MapFlags) -> None:
        """Replace an entry op and its exit ops with one map."""
        descriptor, bounds, type = _descriptor_of(entry), entry.bounds, type_of(entry.var)
        attach_point = entry.var_ptr_ptr or descriptor.slot
        if attach_point is not None or (type.name == "!fir.ref" and types.is_box_address(type)):
            flags |= MapFlags.PTR_AND_OBJ
        if self._is_managed(entry.var):
            flags |= MapFlags.MANAGED_DEVPTR

        builder, exits = Builder.before(entry), exits_of(entry.result)
        size = _map_size(builder, entry, flags, descriptor.kind)
        element = types.declared_type(entry.var_type)
        # Nothing else says how long a section without a descriptor is.
        element_size = _element_size(entry, element, needed=bool(bounds) and not descriptor.kind)
        kind = descriptor.kind | DataDescKind.OPENACC if bounds else descriptor.kind

        def new_map(flags: MapFlags) -> acc.MapInfo:
            return acc.MapInfo.create(
                builder,
                *(entry.var, attach_point, descriptor.box, bounds, size),
                var_type=entry.var_type,
                name_=entry.name_,
                element_size=element_size,
                desc_kind=kind.words(),
                map_flags=flags.words(),
                result_type=entry.result.type,
            )

        info = new_map(flags)
        if exits and exits[0].location != entry.location:
            info.exit_loc = exits[0].location.attr
        self._report_on(entry, flags, size)
        self.report.count("clauses folded")
        self.report.count("exit ops folded", len(exits))
        erase(*dict.fromkeys(exits))
        if MapFlags.DEVICE_RESIDENT in flags and (in_kernels := _users_in_kernels(entry.result)):
            # The declaration makes the device copy; a kernel must only find it.
            lookup = new_map(flags & ~MapFlags.DEVICE_RESIDENT | MapFlags.PRESENT)
            replace_uses(entry.result, lookup.result, within=in_kernels)
        replace(entry, info.result)

    def _is_managed(self, variable: Value) -> bool:
        origin = fir.original_def(variable, strip_declare=False)
        ops = filter(None, map(defining_op, {variable, origin}))
        names = ("data_attr", "cuf.data_attr")
        return any(get_attribute(op, name) in _MANAGED for op in ops for name in names)

    def wrap(self, privatize: acc.Privatize) -> None:
        """Put a map between an `acc.privatize` and its users."""
        base = private_base_type(privatize.result)
        shape, element = _shape_and_element(base, privatize.context)
        if shape is None or isinstance(element, types.Box):
            return self.decline(privatize, "only a descriptor knows its size")
        if shape.count(None) != len(privatize.dynamic_sizes):
            return self.decline(privatize, "its sizes do not match its dynamic extents")
        builder = Builder.after(privatize)
        fixed = tuple(extent for extent in shape if extent is not None)
        size = _type_size(builder, privatize, types.Array(fixed, element) if shape else element)
        if size is None:
            return self.decline(privatize, "the size of its element is unknown")
        for extent in privatize.dynamic_sizes:
            size = fortran.times(builder, size, extent)

        flags = privatize_map_flags(privatize)
        info = acc.MapInfo.create(
            builder,
            privatize.result,
            size=size,
            var_type=base,
            element_size=_element_size(privatize, element),
            map_flags=flags.words(),
        )
        replace_uses(privatize.result, info.result, but=[info])
        self._report_on(privatize, flags, size)
        self.report.count("private storage mapped")

    def decline(self, op: Op, reason: str) -> None:
        if self.report.wants_remarks:
            self.report.missed(op, f"no map is made for {_subject(op)}: {reason}")

    def _report_on(self, op: Op, flags: MapFlags, size: Value) -> None:
        if self.report.wants_remarks:
            self.report.passed(op, f"{_subject(op)} is mapped with flags {flags}")
        if arith.constant_value(size) == UNKNOWN_SIZE:
            self.report.count("sizes unknown")
            self.report.missed(op, f"the size of {_subject(op)} is unknown")


def _subject(op: Op) -> str:
    return "private storage" if isinstance(op, acc.Privatize) else fir.describe(op.result)


def _users_in_kernels(value: Value) -> list[ir.Operation]:
    kernel = acc.KernelEnvironment
    return [op for op in users(value) if kernel.of(op) or enclosing(op, kernel)]


def _map_size(builder: Builder, entry: acc.DataEntry, flags: MapFlags, kind: DataDescKind) -> Value:
    if MapFlags.PRIVATE in flags:
        # A private copy is indexed like the whole array, so it is as large, section or not.
        size = map_info_size_bytes(entry.var, entry.var_type)
    else:
        size = map_info_size_bytes(entry.var, entry.var_type, kind, entry.bounds)
    if size != UNKNOWN_SIZE:
        return fortran.size_constant(builder, size)
    if (value := _type_size(builder, entry, types.pointee(entry.var_type))) is not None:
        return value
    # An implicit `present` only looks an address up, and size 0 matches any mapping of it.
    is_lookup = MapFlags.IMPLICIT | MapFlags.PRESENT in flags and not entry.bounds
    return fortran.size_constant(builder, 0 if is_lookup else UNKNOWN_SIZE)


def _type_size(builder: Builder, op: Op, type: types.Type) -> Value | None:
    if (layout := fortran.data_layout(op.operation)) and (size := static_size(type, layout)):
        return fortran.size_constant(builder, size.bytes)
    return fortran.load_size(builder, type)


def _element_size(op: Op, element: types.Type, *, needed: bool = False) -> int | None:
    if (layout := fortran.data_layout(op.operation)) is None:
        return None
    size = layout.size_of(element) if needed else static_size(element, layout)
    return None if size is None else size.stride


def _shape_and_element(
    base: types.Type, context: ir.Context
) -> tuple[types.Shape | None, types.Type]:
    """The shape and the element type of the storage that a private handle stands for."""
    if base.name == "memref" and isinstance(memref := to_type(base, context), ir.MemRefType):
        return memref_shape(memref), type_of(memref.element_type)
    data = types.unwrap_ref(base)
    return (data.shape, data.element) if isinstance(data, types.Array) else ((), data)
