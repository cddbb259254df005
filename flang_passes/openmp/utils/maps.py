"""Making `omp.map.info` ops, and handing them to constructs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flang_passes import fortran, omp, types
from flang_passes import AnyOp, Builder, Op, Value
from flang_passes import add_argument, clause_arguments, operands, type_of, update_operands


def is_c_pointer(type: types.Type) -> bool:
    return isinstance(type, types.Record) and type.symbol.endswith("T__builtin_c_ptr")


def fits_in_pointer(type: types.Type, user: AnyOp) -> bool:
    """Whether a value can be captured by copy, which passes it in place of an address."""
    layout = fortran.data_layout(user.operation)
    size = layout and layout.size_of(type)
    pointer = layout and layout.size_of(types.reference_to(types.I32))
    if not size or not pointer:
        return False
    return size.bytes <= pointer.bytes and size.alignment <= pointer.alignment


def mapped_type(data: types.Type) -> types.Type:
    """The `var_type` for some data. Of an array of unknown size, the bounds say how many."""
    is_sized_by_bounds = isinstance(data, types.Array) and None in (data.shape or ())
    return types.element_type(data) if is_sized_by_bounds else data


def create_map(
    builder: Builder,
    address: Value,
    flags: Iterable[str],
    *,
    capture: str = "ByRef",
    bounds: Sequence[Value] = (),
    name: str | None = None,
) -> omp.MapInfo:
    """A map of what an address points to. `flags` are words such as `to` and `implicit`."""
    return omp.MapInfo.create(
        builder,
        address,
        bounds=bounds,
        var_type=mapped_type(types.pointee(type_of(address))),
        map_type=frozenset(flags),
        map_capture_type=capture,
        name_=name,
    )


def add_maps(construct: Op, maps: Sequence[Value], group: str = "map_vars") -> list[Value]:
    """Append to a clause that holds maps. Gives the new block arguments, if the clause has them."""
    declared = clause_arguments(construct)
    update_operands(construct, {group: [*operands(construct, group), *maps]})
    if group not in declared or not len(construct.regions[0].blocks):
        return []
    groups = list(declared)
    end = sum(len(declared[name]) for name in groups[: groups.index(group) + 1])
    return [
        add_argument(construct.entry_block, entry.type, entry.location, index)
        for index, entry in enumerate(maps, end)
    ]
