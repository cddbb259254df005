"""The pass `lower-workdistribute`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, fir, omp
from flang_passes import InvalidOperation, Pass, Report
from flang_passes import clause_arguments, drop_clause_operand, enclosing, erase, find, is_a
from flang_passes import move_before, ops_in, owner_of, replace_uses, set_attribute
from flang_passes.openmp.utils.constructs import is_openmp

from . import loops
from .assignments import assignment_of, fill_with_loop, is_fill
from .legality import why_not_split
from .splitting import split_target


@dataclass(frozen=True)
class LowerWorkdistribute(Pass):
    """Spread each array loop of an `omp.workdistribute` over teams, in a kernel of its own."""

    name = "lower-workdistribute"

    def run(self, module: builtin.Module, report: Report) -> None:
        constructs = find(module, omp.Workdistribute, post_order=True)
        # A caller's data region counts as much as one around the construct.
        may_be_stale = bool(find(module, omp.TargetData, omp.TargetEnterData))
        for construct, teams in [(op, _checked_teams(op)) for op in constructs]:
            _lower(construct, teams, report, may_be_stale=may_be_stale)


def _checked_teams(construct: omp.Workdistribute) -> omp.Teams:
    teams = omp.Teams(owner_of(construct.block))
    if len(construct.region.blocks) != 1:
        problem = "workdistribute with multiple blocks"
    elif len(teams.region.blocks) != 1:
        problem = "teams with multiple blocks"
    elif len(ops_in(teams.entry_block, omp.Workdistribute)) > 1:
        problem = "teams has multiple workdistribute ops."
    elif any(is_openmp(op) and op != construct for op in _code_of(teams)):
        problem = "teams has omp ops other than workdistribute. Lowering not implemented yet."
    elif teams.private_vars:
        problem = "teams with a privatizer cannot be split for workdistribute"
    else:
        return teams
    raise InvalidOperation(construct, problem, prefix=False)


def _code_of(construct: omp.Teams | omp.Workdistribute) -> list[ir.Operation]:
    return ops_in(construct.entry_block)[:-1]


def _lower(
    construct: omp.Workdistribute, teams: omp.Teams, report: Report, *, may_be_stale: bool
) -> None:
    statements, location = _code_of(construct), construct.location
    slots = {slot.result for slot in find(teams, fir.Alloca)}
    _empty_teams(construct, teams)
    spread = [loop for op in statements if (loop := loops.parallel_loop(op, slots, report))]
    assignments = [found for op in statements if (found := assignment_of(op))]

    # LLVM leaves a last loop in the original teams if it has no code to hoist from before it.
    parallel = {*(loop.op.operation for loop in spread), *(found.call for found in assignments)}
    in_original = statements[-1:] if parallel.issuperset(statements[-2:]) else []

    target = enclosing(teams, omp.Target)
    if target is None or not (spread or assignments):
        target = None
    elif obstacle := why_not_split(target, teams, spread, assignments, may_be_stale=may_be_stale):
        report.warning(construct, f"workdistribute runs in one team, since {obstacle}")
        report.count("constructs left to one team")
        set_attribute(target, "omp.combined", None)
        for loop in spread:
            loops.spread_over_threads(loop, location)
        erase(teams)
        return
    else:
        fills = [fill_with_loop(found, location) for found in assignments if is_fill(found)]
        spread += (loops.ParallelLoop(loop, []) for loop in fills)

    for loop in spread:
        end = ops_in(teams.entry_block)[-1].location if loop.op in in_original else location
        loops.spread_over_teams(loop, teams, location, end)
    report.passed(construct, f"workdistribute lowered; loops spread over teams: {len(spread)}")
    report.count("loops spread over teams", len(spread))
    erase(teams)
    if target is not None:
        split_target(target)


def _empty_teams(construct: omp.Workdistribute, teams: omp.Teams) -> None:
    """Move all code in front of the teams, which is left as a model for those of the loops."""
    # A statement runs once, so it can update a reduction's variable itself.
    for variable, argument in clause_arguments(teams)["reduction_vars"]:
        replace_uses(argument, variable)
        drop_clause_operand(teams, "reduction_vars", 0)
    teams.reduction_mod = None
    for op in _code_of(teams):
        for moved in _code_of(construct) if is_a(op, omp.Workdistribute) else [op]:
            move_before(moved, teams)
