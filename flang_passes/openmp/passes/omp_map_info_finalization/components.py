"""Maps for the components of a derived type that the program does not name."""

from __future__ import annotations

from collections.abc import Iterator

from mlir import ir

from flang_passes import fir, hlfir, omp, types
from flang_passes import Builder, Report, Value
from flang_passes import clause_arguments, defining_op, find, is_a, operands_first, ops_in, symbols
from flang_passes import type_of, users, users_by_use
from flang_passes.openmp.utils.components import Names, component, map_allocatable
from flang_passes.openmp.utils.maps import create_map, is_c_pointer
from flang_passes.openmp.utils.members import Member, Path, members_of, set_members


def map_used_allocatables(entry: omp.MapInfo, report: Report) -> None:
    """Add a member to a derived type's map for each allocatable in it that the region uses."""
    record = types.pointee(type_of(entry.var_ptr))
    if not isinstance(record, types.Record) or not types.has_allocatable_component(record):
        return
    if (argument := _block_argument(entry)) is None:
        return
    members = members_of(entry)
    count = len(members)
    mapped = {member.path for member in members} | _paths_in_mapper(entry)
    builder = Builder.before(entry)
    for names in _used_components(record, argument):
        found = component(builder, entry.var_ptr, names)
        if found is None or found[0] in mapped:
            continue
        path, address = found
        if not types.is_allocatable(types.pointee(type_of(address))):
            continue
        mapped.add(path)
        name = f"{entry.name_ or ''}.{names[-1]}.implicit_map"
        flags = _innermost_map_around(entry, members[:count], path).map_type
        members.append(Member(path, map_allocatable(builder, address, flags, name)))
        report.passed(entry, f"mapped the component '{'%'.join(names)}', which the region uses")
        report.count("components mapped")
    if len(members) > count:
        set_members(entry, members)
        # Of a partial map, only the members move.
        needs_whole = not entry.partial_map and _uses_more_than_allocatables(argument)
        entry.partial_map = entry.mapper_id is None and not needs_whole


def map_c_address(entry: omp.MapInfo, report: Report) -> None:
    """With unified shared memory, keep the address in a `c_ptr` close to the device."""
    if entry.members or not is_c_pointer(types.pointee(type_of(entry.var_ptr))):
        return
    builder = Builder.before(entry, entry.var_ptr.location)
    if (found := component(builder, entry.var_ptr, ("__address",))) is None:
        return
    entry.map_type = {*entry.map_type, "close"}
    member = create_map(builder, found[1], entry.map_type, bounds=entry.bounds, name=entry.name_)
    set_members(entry, [Member(found[0], member)])
    entry.bounds, entry.mapper_id, entry.partial_map = [], None, False
    report.passed(entry, f"mapped the address in {fir.describe(entry.var_ptr)} as 'close'")


def _block_argument(entry: omp.MapInfo) -> Value | None:
    """What stands for a map in a target region. A member is reached through its parent's."""
    for target in users(entry.result, omp.Target):
        return dict(clause_arguments(target)["map_vars"]).get(entry.result)
    return None


def _paths_in_mapper(entry: omp.MapInfo) -> set[Path]:
    name = entry.mapper_id
    mapper = None if name is None else symbols(entry).lookup(entry, name, omp.DeclareMapper)
    maps = [] if mapper is None else find(mapper, omp.MapInfo)
    return {member.path for parent in maps for member in members_of(parent)}


def _innermost_map_around(entry: omp.MapInfo, members: list[Member], path: Path) -> omp.MapInfo:
    """The smallest mapped part of a variable that holds a component."""
    around = [m for m in [Member((), entry), *members] if path[: len(m.path)] == m.path]
    return max(around, key=lambda member: len(member.path)).entry


def _used_components(record: types.Record, argument: Value) -> Iterator[Names]:
    """The names that lead to each direct allocatable in use, and to each nested component."""
    designators = list(filter(None, map(hlfir.Designate.of, _forward_slice(argument))))
    named = {designator.component for designator in designators}
    yield from (
        (name,) for name, type in record.fields if name in named and types.is_allocatable(type)
    )
    for last in designators:
        names, base = list[str](), last.result
        while (step := defining_op(base, hlfir.Designate)) and step.component is not None:
            names.insert(0, step.component)
            base = step.memref
        declare = defining_op(base, hlfir.Declare)
        if len(names) > 1 and (declare.memref if declare else base) == argument:
            yield tuple(names)


def _uses_more_than_allocatables(part: Value) -> bool:
    """Whether a region uses a derived type as a whole, or a component that is no allocatable."""
    if types.is_allocatable(types.pointee(type_of(part))):
        return False
    return any(
        not is_a(user, hlfir.Declare, hlfir.Designate)
        or any(map(_uses_more_than_allocatables, user.results))
        for user in users(part)
    )


def _forward_slice(value: Value) -> list[ir.Operation]:
    """The ops that depend on a value, in the order of MLIR's `getForwardSlice`."""

    def dependents(op: ir.Operation) -> list[ir.Operation]:
        inner = [inner for region in op.regions for block in region for inner in ops_in(block)]
        return inner + [user for result in op.results for user in users_by_use(result)]

    return operands_first(users_by_use(value), dependents)[::-1]
