"""The pass `omp-generic-loop-conversion`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.analysis.calls import callee
from flang_passes.analysis.effects import is_effect_free
from flang_passes.dialects import fir, omp
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.clauses import add_clause_operand, clause_arguments
from flang_passes.ir import Value
from flang_passes.ir.editing import erase, move_before, move_to, replace_uses
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.traversal import (
    ancestors,
    defining_op,
    find,
    is_a,
    is_defined_inside,
    operands_first,
    ops_in,
    owner_of,
    users,
)
from flang_passes.openmp.utils.constructs import Private, Reduction, create_construct
from flang_passes.pass_manager.base import Pass, Report

_CALLS = ("fir.call", "fir.dispatch", "func.call", "func.call_indirect", "llvm.call")
_IMPLIED_BINDINGS = {"omp.teams": "teams", "omp.parallel": "parallel"}


@dataclass(frozen=True)
class OmpGenericLoopConversion(Pass):
    """Rewrite each `omp.loop` to the constructs that share its work among the bound threads."""

    name = "omp-generic-loop-conversion"
    anchor = "func.func"

    def run(self, function: ir.Operation, report: Report) -> None:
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


def _closest_construct(loop: omp.Loop) -> ir.Operation | None:
    return next((op for op in ancestors(loop) if op.name.startswith("omp.")), None)


def _binding(loop: omp.Loop) -> str:
    construct = _closest_construct(loop)
    return loop.bind_kind or _IMPLIED_BINDINGS.get(construct.name if construct else "", "thread")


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
    if (teams := omp.Teams.of(_closest_construct(loop))) is None:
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
