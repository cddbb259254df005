"""How many bytes a map covers, and how long the array behind a section is."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import acc, arith, builtin, fortran, types
from flang_passes import AnyType, Builder, Value
from flang_passes import defining_op, enclosing, owner_of, set_operands, to_type, type_of
from flang_passes.openacc.utils.map_queries import DataDescKind

UNKNOWN_SIZE = -1


def map_info_size_bytes(
    variable: Value,
    variable_type: AnyType,
    kind: DataDescKind = DataDescKind.NONE,
    bounds: Sequence[Value] = (),
    *,
    layout: fortran.DataLayout | None = None,
) -> int:
    """The `size` of an `acc.map_info`: 0 if bounds or a descriptor give it, -1 if it is unknown.

    The layout defaults to the one that holds where the variable is defined.
    """
    if bounds or kind:
        return 0
    owner = owner_of(variable)
    if enclosing(owner, builtin.Module) is None or not (
        layout := layout or fortran.data_layout(owner)
    ):
        return UNKNOWN_SIZE
    given = type_of(to_type(variable_type, owner.context))
    for type in given, type_of(variable):
        # An address or a descriptor stands for its data. That of a `!fir.class` may be larger.
        while isinstance(type, types.Pointer | types.Box) and type.name != "!fir.class":
            type = type.element
        if type.name != "!fir.class" and (size := static_size(type, layout)):
            return size.bytes
    return UNKNOWN_SIZE


def static_size(type: types.Type, layout: fortran.DataLayout) -> fortran.Size | None:
    """As `size_of`, but a record with pointer or allocatable components has none.

    Upstream leaves the size of those to their type descriptor.
    """
    for part in map(types.element_type, types.components_of(type)):
        if isinstance(part, types.Box | types.Pointer) or part.name == "!fir.boxproc":
            return None
    return layout.size_of(type)


def populate_source_extents(bounds: Sequence[Value], shape: Sequence[int | None]) -> list[Value]:
    """Give each `acc.bounds` that has no `sourceExtent` the array's extent, if that is known.

    A new op takes the place and the users of each that changes. The result is the bounds to go on
    with.
    """
    if len(bounds) != len(shape):
        return list(bounds)
    renewed: dict[Value, Value] = {}
    for bound, extent in zip(bounds, shape, strict=True):
        if bound in renewed or extent is None or extent < 0:
            continue
        if (op := defining_op(bound, acc.Bounds)) and op.source_extent is None:
            constant = arith.constant(Builder.before(op), extent)
            renewed[bound] = set_operands(op, {"sourceExtent": constant}).result
    return [renewed.get(bound, bound) for bound in bounds]
