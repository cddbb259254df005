"""The allocatable components of a derived type, whose data needs maps of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flang_passes import Builder, Value, fir, omp, type_of, types
from flang_passes.openmp.utils.bounds import descriptor_bounds, read_layout
from flang_passes.openmp.utils.maps import create_map
from flang_passes.openmp.utils.members import Path

Names = tuple[str, ...]
"""The components that lead from a variable to a part of it: `("b", "c")` for `a%b%c`."""


def descriptors_in(type: types.Type) -> list[types.Box]:
    """The types of the pointer and allocatable components of some data, at any depth."""
    return [part for part in types.components_of(type) if isinstance(part, types.Box)]


def parts_with_allocatables(type: types.Type) -> Iterator[tuple[Names, types.Type]]:
    """The allocatables of a scalar derived type, and its arrays that hold some."""
    for name, field in type.fields if isinstance(type, types.Record) else ():
        if isinstance(field, types.Record):
            yield from (((name, *names), part) for names, part in parts_with_allocatables(field))
        elif types.is_allocatable(field) or types.has_allocatable_component(field):
            yield (name,), field


def component(builder: Builder, address: Value, names: Names) -> tuple[Path, Value] | None:
    """The path and the address of `a%b%c`. None if a part on the way is no scalar derived type."""
    path = []
    for name in names:
        record = types.pointee(type_of(address))
        fields = dict(record.fields) if isinstance(record, types.Record) else {}
        if name not in fields:
            return None
        path.append(list(fields).index(name))
        address = fir.field_address(builder, address, path[-1])
    return tuple(path), address


def map_allocatable(
    builder: Builder, address: Value, flags: Iterable[str], name: str | None = None
) -> omp.MapInfo:
    bounds = descriptor_bounds(builder, fir.load(builder, address), read_layout(builder, address))
    return create_map(builder, address, flags, bounds=bounds, name=name)
