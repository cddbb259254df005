"""From the map of a variable with a descriptor to maps of the descriptor and of the data."""

from __future__ import annotations

from mlir import ir

from flang_passes import fir, fortran, hlfir, omp, types
from flang_passes import Builder, InvalidOperation, Op, Report, Value
from flang_passes import ancestors, defining_op, erase, is_a, is_isolated, owner_of, replace
from flang_passes import type_of
from flang_passes.openmp.utils.bounds import character_of
from flang_passes.openmp.utils.maps import add_maps, create_map, mapped_type
from flang_passes.openmp.utils.members import (
    Member,
    construct_of,
    members_of,
    parent_of_member,
    set_members,
)


def needs_expansion(entry: omp.MapInfo) -> bool:
    """Whether a map is of a variable with a descriptor, and its data has no map yet."""
    if _descriptor(entry) is None or entry.var_ptr_ptr is not None:
        return False
    members = [member.entry for member in members_of(parent_of_member(entry) or entry)]
    return not any(m.var_ptr_ptr is not None and m.var_ptr == entry.var_ptr for m in members)


def _descriptor(entry: omp.MapInfo) -> Value | None:
    """The descriptor of a mapped variable, or the address of it."""
    if _is_descriptor(types.pointee(entry.var_type)):
        return entry.var_ptr
    data = defining_op(entry.var_ptr, fir.BoxAddr)
    return data.val if data and isinstance(type_of(data.val), types.Box) else None


def _is_descriptor(type: types.Type) -> bool:
    return isinstance(type, types.Box) or types.is_boxchar(type)


class DescriptorMaps:
    """Expands the maps of one function."""

    def __init__(self, shared_memory: bool, report: Report) -> None:
        self._shared_memory = shared_memory
        self._report = report
        # The stack slots that hold a descriptor, by its declaration, with the ops they belong to.
        self._slots: dict[tuple[hlfir.Declare | Value, ir.Operation], Value] = {}
        self._temporaries: list[tuple[omp.MapInfo, Op]] = []

    def expand(self, entry: omp.MapInfo) -> None:
        """Make a map that of the descriptor, and give it or its parent a member for the data."""
        descriptor, construct = _descriptor(entry), construct_of(entry)
        if descriptor is None or construct is None:
            self._report.missed(entry, "not expanded, since no construct uses this map")
            return
        if not _is_descriptor(types.pointee(type_of(descriptor))):
            raise InvalidOperation(entry, "has a descriptor's type, but not the address of one")
        self._report.passed(entry, f"expanded the descriptor of {fir.describe(descriptor)}")
        self._report.count("descriptors expanded")
        if _is_assumed_dummy(descriptor):
            self._temporaries.append((entry, construct))
        address = self._in_memory(entry, descriptor)
        flags = set(entry.map_type)
        if isinstance(construct, omp.Target) and entry.result in construct.has_device_addr_vars:
            # The data's address is already the device's, and must reach it unchanged.
            set_members(entry, [])
            flags.add("always")
        else:
            _add_data_member(entry, _map_data(entry, address))
        entry.var_ptr, entry.var_type = address, types.pointee(type_of(address))
        entry.map_type = self._descriptor_flags(flags, construct)
        entry.bounds, entry.mapper_id, entry.partial_map = [], None, False

    def defer_temporaries(self) -> None:
        """Keep the descriptor of an assumed-shape dummy off the device until a region needs it.

        It lies on the stack. If it outlived the call there, it would clash with what comes next.
        """
        for entry, construct in self._temporaries:
            if isinstance(construct, omp.DataMotion):
                _map_only_data(entry)
            elif isinstance(construct, omp.TargetData):
                _map_for_device_address(entry, construct)

    def _descriptor_flags(self, flags: set[str], construct: Op) -> set[str]:
        """The device needs the current descriptor, and may not change it."""
        if is_a(construct, omp.TargetExitData, omp.TargetUpdate):
            return flags
        own = {"to", "close" if "close" in flags else "always"} | (flags & {"implicit", "always"})
        return own | {"close"} if self._shared_memory else own

    def _in_memory(self, entry: omp.MapInfo, descriptor: Value) -> Value:
        """An address of a descriptor, which is valid even if the variable is absent."""
        type, declare = type_of(descriptor), defining_op(descriptor, hlfir.Declare)
        is_optional = declare is not None and "optional" in (declare.fortran_attrs or ())
        if isinstance(type, types.Pointer) and not is_optional:
            return descriptor
        slot = self._slot(entry, declare or descriptor, types.pointee(type))
        builder = Builder.before(entry)
        is_present = fir.IsPresent.create(builder, descriptor).result
        inside = Builder.at_start(fir.if_then(builder, is_present).entry_block)
        box = fir.load(inside, descriptor) if isinstance(type, types.Pointer) else descriptor
        fir.store(inside, box, slot)
        return slot

    def _slot(self, entry: omp.MapInfo, variable: hlfir.Declare | Value, type: types.Type) -> Value:
        """A variable's maps share a slot, as far as they can see it."""
        for outer in ancestors(entry):
            if (slot := self._slots.get((variable, outer))) is not None:
                return slot
            if is_isolated(outer):
                break
        block = fortran.alloca_block(entry.block)
        slot = fir.alloca(Builder.at_start(block, entry.location), type)
        self._slots[variable, owner_of(block)] = slot
        return slot


def _is_assumed_dummy(descriptor: Value) -> bool:
    """Whether a descriptor is that of a dummy argument of assumed shape or assumed type."""
    type, declare = type_of(descriptor), defining_op(descriptor, hlfir.Declare)
    if declare is None or declare.dummy_scope is None:
        return False
    if not isinstance(type, types.Box) or types.is_class(type):
        return False
    return (
        mapped_type(type.element) != type.element or types.element_type(type.element) == types.NONE
    )


def _map_data(entry: omp.MapInfo, descriptor: Value) -> omp.MapInfo:
    builder, type = Builder.before(entry, descriptor.location), types.pointee(type_of(descriptor))
    data = types.unwrap_ref(type) if isinstance(type, types.Box) else character_of(type)
    field_type = types.llvm_pointer_to(types.reference_to(data))
    field = fir.BoxOffset.create(builder, descriptor, field="base_addr", result_type=field_type)
    return omp.MapInfo.create(
        builder,
        descriptor,
        field.result,
        bounds=entry.bounds,
        var_type=mapped_type(data),
        var_ptr_ptr_type=mapped_type(data),  # Only LLVM main spells this.
        map_type=entry.map_type,
        map_capture_type="ByRef",
        mapper_id=entry.mapper_id,
        name_="",
        result_type=field_type,
    )


def _add_data_member(entry: omp.MapInfo, data: omp.MapInfo) -> None:
    """List the data right after its descriptor. What lies in the data moves one level down."""
    parent = parent_of_member(entry) or entry
    members, path, position = members_of(parent), tuple[int, ...](), 0
    if parent != entry:
        position = parent.members.index(entry.result) + 1
        path = members[position - 1].path
    depth = len(path)
    for index, (inner, member) in enumerate(members):
        if len(inner) > depth and inner[:depth] == path:
            members[index] = Member((*path, 0, *inner[depth:]), member)
    members.insert(position, Member((*path, 0), data))
    set_members(parent, members)


def _map_only_data(entry: omp.MapInfo) -> None:
    """Put the data in the place of its descriptor."""
    if not entry.members:
        return
    (_, data), *others = members_of(entry)
    builder = Builder.before(entry)
    assert data.var_ptr_ptr is not None
    address = fir.load(builder, data.var_ptr_ptr)
    direct = create_map(builder, address, data.map_type, bounds=data.bounds, name=entry.name_)
    direct.mapper_id = data.mapper_id
    set_members(direct, others)
    replace(entry, direct.result)
    erase(data)


def _map_for_device_address(entry: omp.MapInfo, construct: omp.TargetData) -> None:
    """`use_device_addr` and `use_device_ptr` look the descriptor up, so it must be mapped."""
    if entry.result not in (*construct.use_device_addr_vars, *construct.use_device_ptr_vars):
        return
    mapped = (defining_op(value, omp.MapInfo) for value in construct.map_vars)
    if any(op and op.var_ptr == entry.var_ptr and op.var_ptr_ptr is None for op in mapped):
        return
    descriptor = omp.MapInfo.create(
        Builder.before(entry),
        entry.var_ptr,
        var_type=entry.var_type,
        map_type=("to", "always"),
        map_capture_type=entry.map_capture_type,
        name_=entry.name_,
    )
    add_maps(construct, [descriptor.result])
