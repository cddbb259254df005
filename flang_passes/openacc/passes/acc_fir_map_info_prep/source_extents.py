"""Recording in each `acc.bounds` the extent of the array that it takes a section of."""

from __future__ import annotations

from flang_passes import Builder, Value, acc, arith, clone, defining_op, types
from flang_passes.openacc.utils.map_queries import exits_of


def record_source_extents(folded: list[acc.DataEntry], kept: list[acc.DataEntry]) -> None:
    """Bounds that serve arrays of different extents are copied, since they can record only one."""
    by_extent: dict[Value, dict[int | None, acc.Bounds]] = {}
    for bound, extent in (pair for entry in folded for pair in _with_extents(entry)):
        if (op := defining_op(bound, acc.Bounds)) and op.source_extent is None:
            by_extent.setdefault(bound, {extent: op})

    def bounds_for(bound: Value, extent: int | None) -> Value:
        if (known := by_extent.get(bound)) and extent not in known:
            original, *_ = known.values()
            known[extent] = clone(original, Builder.after(original).point)
        return known[extent].result if known else bound

    for entry in *folded, *kept:
        old, new = entry.bounds, [bounds_for(*pair) for pair in _with_extents(entry)]
        for clause in entry, *exits_of(entry.result):
            if new != old and clause.bounds == old:
                clause.bounds = new
    for extent, op in (pair for known in by_extent.values() for pair in known.items()):
        if extent is not None:
            op.source_extent = arith.constant(Builder.before(op), extent)


def _with_extents(entry: acc.DataEntry) -> list[tuple[Value, int | None]]:
    bounds, array = entry.bounds, types.pointee(entry.var_type)
    if isinstance(array, types.Array) and array.shape and len(array.shape) == len(bounds):
        return list(zip(bounds, array.shape, strict=True))
    return [(bound, None) for bound in bounds]
