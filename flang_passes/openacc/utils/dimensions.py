"""GPU dimensions, and the attributes that say how an op is spread over them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum

from flang_passes import acc
from flang_passes import AnyOp, Attribute, Value
from flang_passes import defining_op, enum_attribute, is_a, set_attribute, to_value
from flang_passes.openacc.utils.preconditions import precondition_error, require, require_op

_PAR_DIMS = "acc.par_dims"
_WITH_OWN_DIMS = (
    "acc.privatize",
    "acc.reduction_combine",
    "acc.reduction_accumulate",
    "acc.reduction_accumulate_array",
)
_ACTIVE = "acc.active_par_dims"
_REDUNDANT = "acc.gpu_block_redundant"
_CHUNK_SIZE = "acc.chunk_size"


class ParDim(Enum):
    """A dimension of a GPU launch. Its value is its rank, and its `str` its word in the IR."""

    SEQUENTIAL = 0
    THREAD_X = 1
    THREAD_Y = 2
    THREAD_Z = 3
    BLOCK_X = 4
    BLOCK_Y = 5
    BLOCK_Z = 6

    def __str__(self) -> str:
        return self.name.lower()

    @property
    def is_block(self) -> bool:
        return self.value >= ParDim.BLOCK_X.value

    @property
    def attribute(self) -> Attribute:
        """As the `par_dim` of an `acc.par_width`."""
        return enum_attribute("acc.par_dim", str(self))


def canonical_par_dims(dims: Iterable[ParDim]) -> list[ParDim]:
    """Each dimension once, from high rank to low."""
    return sorted(set(dims), key=lambda dim: -dim.value)


def insert_par_dim(dims: list[ParDim], dim: ParDim) -> None:
    """Add a dimension to a canonical list, unless it is there."""
    dims[:] = canonical_par_dims([*dims, dim])


def remove_par_dim(dims: list[ParDim], dim: ParDim) -> None:
    """Take a dimension from a list, if it is there."""
    dims[:] = [other for other in dims if other is not dim]


def _of_kind(op: AnyOp, key: str, kind: str) -> Attribute | None:
    native = op.operation.attributes.get(key)
    attribute = None if native is None else to_value(native)
    return attribute if isinstance(attribute, Attribute) and attribute.name == kind else None


def _dims(attribute: Attribute) -> list[ParDim]:
    return [ParDim[word.upper()] for word in attribute.value]


def _write(op: AnyOp, key: str, kind: str, dims: Iterable[ParDim]) -> None:
    set_attribute(op, key, enum_attribute(kind, [str(dim) for dim in dims]))


def _key(op: AnyOp) -> str:
    """Some ops, such as `acc.privatize`, have their dimensions in an attribute of their own."""
    return "par_dims" if is_a(op, *_WITH_OWN_DIMS) else _PAR_DIMS


def par_dims(op: AnyOp) -> list[ParDim] | None:
    """The dimensions that an op carries, in its order. An empty list differs from None."""
    if (key := _key(op)) not in op.operation.attributes:
        return None
    if (attribute := _of_kind(op, key, _PAR_DIMS)) is None:
        raise precondition_error(f"'{key}' must be a list of parallel dimensions", op)
    return _dims(attribute)


def has_par_dims(op: AnyOp) -> bool:
    return par_dims(op) is not None


def has_seq_par_dims(op: AnyOp) -> bool:
    """Whether the dimensions are exactly `[sequential]`. A list that is there must not be empty."""
    dims = par_dims(op)
    require(dims != [], "the list of parallel dimensions must not be empty", op)
    return dims == [ParDim.SEQUENTIAL]


def set_par_dims(op: AnyOp, dims: Iterable[ParDim]) -> None:
    """Give dimensions to an op that has none."""
    require(
        not has_par_dims(op), f"'{op.operation.name}' must not have parallel dimensions yet", op
    )
    _write(op, _key(op), _PAR_DIMS, dims)


def update_par_dims(op: AnyOp, dims: Iterable[ParDim]) -> None:
    """Replace the dimensions of an op that has some."""
    required_par_dims(op)
    _write(op, _key(op), _PAR_DIMS, dims)


def copy_par_dims(source: AnyOp, target: AnyOp) -> None:
    """Give an op that has no dimensions those of one that has."""
    set_par_dims(target, required_par_dims(source))


def required_par_dims(op: AnyOp) -> list[ParDim]:
    if (dims := par_dims(op)) is None:
        raise precondition_error(f"'{op.operation.name}' must have parallel dimensions", op)
    return dims


def active_par_dims(op: AnyOp) -> list[ParDim] | None:
    """The dimensions that run an op without a predicate. An empty list differs from None."""
    attribute = _of_kind(op, _ACTIVE, _ACTIVE)
    return None if attribute is None else _dims(attribute)


def has_active_par_dims(op: AnyOp) -> bool:
    return active_par_dims(op) is not None


def set_active_par_dims(op: AnyOp, dims: Iterable[ParDim]) -> None:
    _write(op, _ACTIVE, _ACTIVE, dims)


def is_block_redundant(op: AnyOp) -> bool:
    """Whether every block runs the whole op, so that only threads may share its work."""
    return _of_kind(op, _REDUNDANT, _REDUNDANT) is not None


def set_block_redundant(op: AnyOp) -> None:
    set_attribute(op, _REDUNDANT, Attribute(_REDUNDANT, {}))


def chunk_size(op: AnyOp) -> int | None:
    """The `n` of `gang(static:n)`; -1 stands for `*`."""
    attribute = _of_kind(op, _CHUNK_SIZE, _CHUNK_SIZE)
    return None if attribute is None else int(attribute.value)


def has_chunk_size(op: AnyOp) -> bool:
    return chunk_size(op) is not None


def set_chunk_size(op: AnyOp, size: int) -> None:
    require(-(1 << 63) <= size < 1 << 63, "a chunk size must fit in 64 bits", op)
    set_attribute(op, _CHUNK_SIZE, enum_attribute(_CHUNK_SIZE, size))


def launch_widths(compute_region: AnyOp) -> dict[ParDim, Value | None]:
    """The dimensions that a region is launched over, each with its width if that is known."""
    require_op(compute_region, "acc.compute_region")
    widths: dict[ParDim, Value | None] = {}
    for value in acc.ComputeRegion(compute_region).launch_args:
        if not (width := defining_op(value, acc.ParWidth)):
            raise precondition_error(
                "each launch operand must come from 'acc.par_width'", compute_region
            )
        widths.setdefault(ParDim[width.par_dim.upper()], width.launch_arg)
    return widths
