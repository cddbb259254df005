"""The pass `acc-merge-loops`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, hlfir, memory, openacc, scf
from flang_passes import Builder, IRMapping, Pass, Report, Value
from flang_passes import add_argument, clone, defining_op, erase, find, is_a, is_defined_inside
from flang_passes import is_effect_free, known_integer, move_body, operands_first, ops_in
from flang_passes import set_attribute, update_operands
from flang_passes.openacc.utils.device_memory import allocation_of
from flang_passes.openacc.utils.gpu_team import THREADS, loop_dims


@dataclass(frozen=True)
class AccMergeLoops(Pass):
    """Make one `scf.parallel` of tightly nested ones that would get the same level of parallelism.

    A nest has more loops than a GPU has levels, and the loops between would run serially.
    """

    name = "acc-merge-loops"

    def run(self, module: ir.Operation, report: Report) -> None:
        for region in find(module, acc.ComputeRegion):
            pending = _outermost(region.operation)
            while pending:
                outer = pending.pop()
                while plan := _plan(outer, region):
                    report.passed(plan[0], "the loop is merged with the one around it")
                    _merge(outer, *plan)
                pending += _outermost(outer.operation)


def _outermost(scope: ir.Operation) -> list[scf.Parallel]:
    ops = (op for region in scope.regions for block in region for op in ops_in(block))
    return [loop for op in ops for loop in find(op, scf.Parallel, skip=[scf.Parallel])]


def _plan(
    outer: scf.Parallel, region: acc.ComputeRegion
) -> tuple[scf.Parallel, list[ir.Operation]] | None:
    """The inner loop, and the ops in the outer one that compute its bounds."""
    *before, _ = ops_in(outer.entry_block)
    inner = scf.Parallel.of(before.pop()) if before else None
    if inner is None or not _want_one_level(outer, inner, region):
        return None
    accesses = memory.Accesses()
    written = [each.location for each in accesses.inside(inner) if each.writes]
    for access in accesses.inside(*before):
        # What comes before the inner loop will be repeated for each of its iterations.
        is_own = allocation_of(access.location, outer) is not None
        if access.writes and not is_own:
            return None
        if any(memory.may_overlap(access.location, each) for each in written):
            return None
    if not all(map(_is_cheap, before)):
        return None

    def inside(values: list[Value]) -> list[Value]:
        return [value for value in values if is_defined_inside(value, outer)]

    bounds = operands_first(
        inside(list(inner.operands)),
        lambda value: inside(list(op.operands)) if (op := defining_op(value)) else [],
    )
    computation = [defining_op(value) for value in bounds]
    written = [each.location for each in accesses.inside(outer) if each.writes]
    if not all(op is not None and _can_run_first(op, accesses, written) for op in computation):
        return None
    return inner, list(dict.fromkeys(filter(None, computation)))


def _want_one_level(outer: scf.Parallel, inner: scf.Parallel, region: acc.ComputeRegion) -> bool:
    if len(outer.results) or len(inner.results) or any(map(openacc.has_chunk_size, (outer, inner))):
        return False
    if any(openacc.par_dims(loop) == openacc.seq_par_dims() for loop in (outer, inner)):
        return False
    own, its = loop_dims(outer), loop_dims(inner)
    if own and own == its:
        return True
    # The innermost loop is left for the lanes, unless loops further out supply the gangs.
    is_whole_nest = not _outermost(inner.operation) and outer in _outermost(region.operation)
    return not its and not own & THREADS and not is_whole_nest


def _is_cheap(op: ir.Operation) -> bool:
    if is_a(op, fir.Alloca):
        return not len(op.operands)
    is_scalar_code = is_a(op, fir.Load, fir.Store, fir.AnyDeclare, fir.DummyScope, hlfir.Designate)
    return is_scalar_code or (op.name.startswith(("arith.", "fir.")) and is_effect_free(op))


def _can_run_first(
    op: ir.Operation, accesses: memory.Accesses, written: list[memory.Location]
) -> bool:
    """Whether it gives the same before the outer loop, and is safe if that has no iterations."""
    if load := fir.Load.of(op):
        location = accesses.locate(load.memref)
        is_there = location.origin is not memory.Origin.POINTEE and not location.is_optional
        is_variable = location.is_exact and not location.path
        return (
            is_there and is_variable and not any(memory.may_overlap(location, w) for w in written)
        )
    if "div" in op.name or "rem" in op.name:
        return bool(known_integer(op.operands[1]))
    if is_a(op, fir.BoxDims):
        return not accesses.locate(op.operands[0]).is_optional
    return op.name.startswith("arith.") or is_a(op, fir.Convert)


def _merge(outer: scf.Parallel, inner: scf.Parallel, computation: list[ir.Operation]) -> None:
    mapping: IRMapping = {}
    for op in computation:
        clone(op, Builder.before(outer).point, mapping)
    groups = {
        "lowerBound": (outer.lower_bound, inner.lower_bound),
        "upperBound": (outer.upper_bound, inner.upper_bound),
        "step": (outer.step, inner.step),
    }
    update_operands(
        outer,
        {name: [*own, *(mapping.get(v, v) for v in its)] for name, (own, its) in groups.items()},
    )
    indices = [add_argument(outer.entry_block, index.type) for index in inner.entry_block.arguments]
    move_body(inner.entry_block, Builder.before(inner), indices)
    erase(inner)
    set_attribute(outer, "acc.collapse_count", len(outer.step))
