"""The pass `omp-maps-for-privatized-symbols`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import fir, fortran, func, hlfir, omp, types
from flang_passes import Builder, InvalidOperation, Pass, Report, Value
from flang_passes import defining_op, entry_block, find, symbols, type_of
from flang_passes.openmp.utils.bounds import bounds_of_storage
from flang_passes.openmp.utils.components import component, map_allocatable, parts_with_allocatables
from flang_passes.openmp.utils.maps import add_maps, create_map, fits_in_pointer
from flang_passes.openmp.utils.members import Member, set_members
from flang_passes.openmp.utils.privatizers import reads_original

_NO_MAP = -1


@dataclass(frozen=True)
class OmpMapsForPrivatizedSymbols(Pass):
    """Map each private variable of an `omp.target` whose privatizer reads the original."""

    name = "omp-maps-for-privatized-symbols"

    def run(self, function: func.Func, report: Report) -> None:
        for target in find(function, omp.Target, post_order=True):
            positions = target.private_maps or [_NO_MAP] * len(target.private_vars)
            first_new, maps = len(target.map_vars), list[Value]()
            clauses = zip(target.private_vars, target.private_syms or (), strict=True)
            for index, (variable, name) in enumerate(clauses):
                privatizer = symbols(target).lookup(target, name, omp.Private)
                if positions[index] != _NO_MAP or not (privatizer and reads_original(privatizer)):
                    continue
                positions[index] = first_new + len(maps)
                maps.append(_map_original(target, variable, privatizer))
                report.passed(target, f"mapped {fir.describe(variable)} for its privatizer")
            if maps:
                add_maps(target, maps)
                target.private_maps = positions
                report.count("maps added", len(maps))


def _map_original(target: omp.Target, variable: Value, privatizer: omp.Private) -> Value:
    builder = Builder.before(target)
    declare = defining_op(variable, hlfir.Declare)
    address = declare.results[0] if declare else variable
    type = type_of(address)
    if isinstance(type, types.Box) or types.is_boxchar(type):
        slot = fir.alloca(
            Builder.at_start(fortran.alloca_block(target.block), target.location), type
        )
        fir.store(builder, address, slot)
        address = slot
    elif not isinstance(type, types.Pointer):
        raise InvalidOperation(target, f"cannot map a private variable of type '{type}'")
    data = types.pointee(type_of(address))
    is_plain = types.is_trivial(data) or isinstance(data, types.Character)
    is_copied = entry_block(privatizer.copy_region) is not None
    members = _map_allocatables(builder, target, address) if is_copied else []
    entry = create_map(
        builder,
        address,
        ["to"] if is_plain else ["to", "from"],
        capture="ByCopy" if is_plain and fits_in_pointer(data, target) else "ByRef",
        bounds=bounds_of_storage(builder, address),
    )
    if members:
        set_members(entry, members)
    return entry.result


def _map_allocatables(builder: Builder, target: omp.Target, address: Value) -> list[Member]:
    """The privatizer copies the allocatable components on the device, and so needs their data."""
    data = types.pointee(type_of(address))
    if types.is_fortran_pointer(data):
        return []  # The copy of a pointer shares its target.
    parts = dict(parts_with_allocatables(data))
    outermost = parts.values() if isinstance(data, types.Record) else [data]
    if any(types.has_allocatable_component(types.unwrap_ref(part)) for part in outermost):
        problem = "it has allocatable components inside an array or behind a descriptor"
        raise InvalidOperation(
            target, f"cannot map {fir.describe(address)} for firstprivate: {problem}"
        )
    found = filter(None, (component(builder, address, names) for names in parts))
    return [Member(path, map_allocatable(builder, part, ["to"])) for path, part in found]
