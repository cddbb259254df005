"""The pass `omp-generic-loop-conversion`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import fir, func, llvm, omp
from flang_passes import Builder, InvalidOperation, Pass, Report, Value
from flang_passes import add_clause_operand, callee, clause_arguments, defining_op, erase, find
from flang_passes import is_a, is_defined_inside, is_effect_free, move_before, move_to
from flang_passes import operands_first, ops_in, owner_of, replace_uses, users
from flang_passes.openmp.utils.constructs import (
    Private,
    Reduction,
    closest_construct,
    create_construct,
)

_CALLS = (fir.Call, fir.Dispatch, func.Call, func.CallIndirect, llvm.Call)


@dataclass(frozen=True)
class OmpGenericLoopConversion(Pass):
    """Rewrite each `omp.loop` to the constructs that share its work among the bound threads."""

    name = "omp-generic-loop-conversion"

    def run(self, function: func.Func, report: Report) -> None:
        for loop in find(function, omp.Loop):
            directive = _convert(loop, report)
            report.passed(loop, f"rewrote 'loop' to '{directive}'")
            report.count("loops converted")
            erase(loop)


def _convert(loop: omp.Loop, report: Report) -> str:
    """Move a loop's nest into new constructs, and give their name."""
    builder, binding = Builder.before(loop), _binding(loop)
    private = list(map(Private, loop.private_vars, loop.private_syms or ()))
    by_reference = loop.reduction_byref or [False] * len(loop.reduction_vars)
    reductions = list(map(Reduction, loop.reduction_vars, loop.reduction_syms or (), by_reference))
    modifier = loop.reduction_mod
    if binding != "teams":
        if binding == "thread":
            report.warning(
                loop,
                "Detected standalone OpenMP `loop` directive with thread binding, "
                "the associated loop will be rewritten to `simd`.",
            )
        kind = omp.Simd if binding == "thread" else omp.Wsloop
        wrapper = create_construct(builder, kind, private, reductions, modifier=modifier)
        _move_nest(loop, wrapper.body, [*wrapper.private, *wrapper.reduced])
        return "simd" if binding == "thread" else "do"
    reductions = [_reduce_across_teams(loop, reduction) for reduction in reductions]
    if is_a(owner_of(loop.block), omp.Teams) and not _may_hold_parallelism(loop):
        parallel = create_construct(builder, omp.Parallel, private, composite=True)
        distribute = create_construct(parallel.body, omp.Distribute, composite=True)
        wsloop = create_construct(
            distribute.body, omp.Wsloop, (), reductions, modifier=modifier, composite=True
        )
        _move_nest(loop, wsloop.body, [*parallel.private, *wsloop.reduced])
        return "distribute parallel do"
    # One thread of each team runs the loop, so it can work on the team's own copies.
    distribute = create_construct(builder, omp.Distribute, private)
    copies = [_team_copy(reduction.variable) for reduction in reductions]
    _move_nest(loop, distribute.body, [*distribute.private, *copies])
    return "distribute"


def _binding(loop: omp.Loop) -> str:
    construct = closest_construct(loop)
    if is_a(construct, omp.Teams):
        return loop.bind_kind or "teams"
    return loop.bind_kind or ("parallel" if is_a(construct, omp.Parallel) else "thread")


def _may_hold_parallelism(loop: omp.Loop) -> bool:
    """Worksharing loops cannot be nested, and any function but OpenMP's own may have one."""
    if any(_binding(inner) == "parallel" for inner in find(loop, omp.Loop) if inner != loop):
        return True
    callees = map(callee, find(loop, *_CALLS))
    return any(name is None or not name.name.startswith("omp_") for name in callees)


def _move_nest(loop: omp.Loop, destination: Builder, arguments: list[Value]) -> None:
    for old, new in zip(loop.entry_block.arguments, arguments, strict=True):
        replace_uses(old, new)
    for op in ops_in(loop.entry_block):
        move_to(op, destination.point)


def _team_copy(variable: Value) -> Value:
    """The block argument of `omp.teams` that a variable declares, or else the variable."""
    origin = fir.original_def(variable)
    is_argument = defining_op(origin) is None and is_a(owner_of(origin), omp.Teams)
    return origin if is_argument and origin.type == variable.type else variable


def _reduce_across_teams(loop: omp.Loop, reduction: Reduction) -> Reduction:
    """Give the `omp.teams` the reduction too, and return one into a team's copy."""
    variable = reduction.variable
    if (teams := omp.Teams.of(closest_construct(loop))) is None:
        raise InvalidOperation(loop, "has a reduction across teams, but is not in an 'omp.teams'")
    if is_defined_inside(variable, teams) and not _hoist_descriptor(variable, teams):
        return reduction  # Each team has its own already.
    existing = zip(
        clause_arguments(teams)["reduction_vars"], teams.reduction_syms or (), strict=True
    )
    for (original, copy), declaration in existing:
        if original == variable:
            if declaration != reduction.declaration:
                raise InvalidOperation(
                    loop, f"reduces {fir.describe(variable)} in another way than its 'omp.teams'"
                )
            return reduction._replace(variable=copy)
    teams.reduction_mod = teams.reduction_mod or loop.reduction_mod
    argument = add_clause_operand(
        teams,
        "reduction_vars",
        variable,
        symbol=reduction.declaration,
        by_reference=reduction.by_reference,
    )
    assert argument is not None
    return reduction._replace(variable=argument)


def _hoist_descriptor(slot: Value, teams: omp.Teams) -> bool:
    """Flang puts the descriptor of a reduced array in a slot. Move that out, if it is shared."""
    alloca, stores = defining_op(slot, fir.Alloca), users(slot, fir.Store)
    if alloca is None or len(stores) != 1 or alloca.operands:
        return False

    def inner_operands(value: Value) -> list[Value]:
        op = defining_op(value)
        return [v for v in (op.operands if op else ()) if is_defined_inside(v, teams)]

    stored = [stores[0].value] if is_defined_inside(stores[0].value, teams) else []
    needed = dict.fromkeys(map(defining_op, operands_first(stored, inner_operands)))
    movable = [op for op in needed if op and (is_effect_free(op) or is_a(op, fir.Load))]
    if len(movable) < len(needed):
        return False
    for op in *movable, alloca.operation, stores[0].operation:
        move_before(op, teams)
    return True
