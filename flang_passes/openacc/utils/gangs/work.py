"""The work that gangs can share: loops, and calls of gang routines."""

from __future__ import annotations

from functools import cmp_to_key

from mlir import ir

from flang_passes import AnyOp, Value, acc, ancestor_in, defining_op, find, next_op, ops_in, users
from flang_passes.openacc.utils.device_clauses import DeviceType
from flang_passes.openacc.utils.dimensions import ParDim, has_par_dims, launch_widths, par_dims
from flang_passes.openacc.utils.policy import gang_dim1_par_dims
from flang_passes.openacc.utils.routine_dims import called_dim, dims_from

_LOOPS = ("scf.parallel", "scf.for", "scf.execute_region")
_UNSTRUCTURED = "acc.unstructured_independent_loop"


def _dims_of_callee(op: ir.Operation, device: DeviceType) -> list[ParDim]:
    """Those of the gangs that share the work of a routine. Empty unless it is a gang routine."""
    level = called_dim(op, device)
    return [] if level is None else [dim for dim in reversed(dims_from(level)) if dim.is_block]


def is_loop(op: ir.Operation) -> bool:
    return op.name in _LOOPS


def is_independent(op: ir.Operation) -> bool:
    return op.name == "scf.parallel" or _UNSTRUCTURED in op.attributes


def has_gang_clause(loop: ir.Operation) -> bool:
    return any(dim.is_block for dim in par_dims(loop) or ())


def has_only_lane_clauses(piece: ir.Operation) -> bool:
    """Whether it is a loop with `worker` or `vector`, and without `gang`."""
    return is_loop(piece) and bool(par_dims(piece)) and not has_gang_clause(piece)


def gang_counts(region: acc.ComputeRegion) -> dict[ParDim, Value]:
    """The arguments of `num_gangs`."""
    widths = launch_widths(region.operation)
    return {dim: width for dim, width in widths.items() if dim.is_block and width is not None}


def gang_dimensions(piece: ir.Operation, device: DeviceType) -> list[ParDim]:
    """Those of `num_gangs` along which gangs share a piece. Without `dim`, that is the first."""
    named = [dim for dim in par_dims(piece) or () if dim.is_block]
    return named or _dims_of_callee(piece, device) or gang_dim1_par_dims()


def inner_gang_loops(loop: ir.Operation) -> list[ir.Operation]:
    """Those in a loop that other dimensions of gangs share, inner ones first."""
    inner = find(loop, *_LOOPS, post_order=True, skip=[acc.ComputeRegion])
    return [each for each in inner if each != loop and has_gang_clause(each)]


def asks_for_gangs(piece: ir.Operation) -> bool:
    """Whether the program says that gangs share this work, and we did not choose so."""
    return not is_loop(piece) or has_gang_clause(piece)


def children(op: AnyOp) -> list[ir.Operation]:
    """The ops directly in an op, but for a compute region, which has gangs of its own."""
    inside = (inner for region in op.operation.regions for b in region for inner in ops_in(b))
    return [inner for inner in inside if acc.ComputeRegion.of(inner) is None]


def gang_work(scope: AnyOp, device: DeviceType) -> list[ir.Operation]:
    """The outermost loops that have a `gang` clause or can be given one, and the gang calls."""
    found = []
    pending = children(scope)[::-1]
    while pending:
        if _is_gang_work(op := pending.pop(), device):
            found.append(op)
        elif len(op.regions):
            pending += children(op)[::-1]
    return found


def _is_gang_work(op: ir.Operation, device: DeviceType) -> bool:
    if not is_loop(op):
        return bool(_dims_of_callee(op, device))
    if has_gang_clause(op):
        return True
    return is_independent(op) and not inner_gang_loops(op)


def can_be_split(loop: ir.Operation) -> bool:
    """Not if it is `auto`, or if its iterations cannot be counted beforehand."""
    return loop.name == "scf.parallel"


def with_reductions(loop: ir.Operation) -> list[ir.Operation]:
    """A loop, and the ops around it that make, combine and free the copies of its reductions."""
    following: list[ir.Operation] = []
    op = next_op(loop)
    while op is not None and op.name not in (*_LOOPS, "acc.reduction_init"):
        following.append(op)
        op = next_op(op)
    combines = filter(None, map(acc.ReductionCombineRegion.of, following))
    # Those of a compute construct have dimensions.
    copies = (combine.src_var for combine in combines if not has_par_dims(combine.operation))
    members = list(filter(None, map(defining_op, copies)))
    for member in members:
        outer = (ancestor_in(loop.block.region, u) for v in member.results for u in users(v))
        members += [op for op in dict.fromkeys(outer) if op is not None and op not in members]
    before = [op for op in members if op != loop and op.is_before_in_block(loop)]
    before.sort(key=cmp_to_key(lambda one, other: -1 if one.is_before_in_block(other) else 1))
    while following and following[-1] not in members:
        following.pop()
    return [*before, loop, *following]
