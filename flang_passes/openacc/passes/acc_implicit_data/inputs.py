"""The variables that a compute construct takes from outside, and that no clause of its names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from mlir import ir

from flang_passes import acc, fir, memory, sources
from flang_passes import LiveIns, Value
from flang_passes import defining_op, is_a, live_ins, replace_uses, set_attribute, type_of

from .presence import VisibleClauses
from .variables import Category, category_of, is_mappable, storage_of_member


def variables_without_clause(construct: acc.ComputeConstruct) -> LiveIns:
    """The variables that need an implicit clause, each with its users in the construct.

    This also edits the body, so that it no longer uses values that would get a wrong clause.
    """
    variables: LiveIns = {}
    for value, users in live_ins(construct).items():
        if not is_mappable(value) or defining_op(value, acc.DataEntry) is not None:
            continue
        if all(_redeclares_member(user, value) for user in users):
            _forget_storage(users)
        elif not all(is_a(user, acc.Private) for user in users):
            variables[value] = users
    _join_names_of_one_scalar(variables)
    return variables


def _redeclares_member(op: ir.Operation, storage: Value) -> bool:
    """Flang declares the device's copy of a common block's member as a part of the host's block."""
    declare = fir.AnyDeclare.of(op)
    if declare is None or declare.storage is None:
        return False
    return declare.storage == storage and declare.memref != storage


def _forget_storage(declares: list[ir.Operation]) -> None:
    for declare in filter(None, map(fir.AnyDeclare.of, declares)):
        declare.storage = None
        set_attribute(declare, "storage_offset", None)


def _join_names_of_one_scalar(variables: LiveIns) -> None:
    """With a copy for each name, as after `associate`, a store to one would miss the other."""
    names: dict[Hashable, list[Value]] = {}
    for variable in variables:
        if category_of(variable) is Category.SCALAR:
            origin = fir.original_def(variable, leave_regions=False)
            names.setdefault((origin, variable.type), []).append(variable)
    for first, *others in names.values():
        if all(is_a(user, fir.Load) for name in (first, *others) for user in variables[name]):
            continue
        for other in others:
            replace_uses(other, first, within=variables[other])
            variables[first] += variables.pop(other)


def scalars_with_another_name(
    construct: acc.ComputeConstruct, variables: LiveIns, visible: VisibleClauses
) -> set[Value]:
    """The scalars that cannot be firstprivate, since their memory is used under another name."""
    groups = {variable: group for variable in variables if (group := _equivalence_of(variable))}
    members = Counter(groups.values())
    if groups:
        members.update(filter(None, (_equivalence_of(clause.var) for clause in visible.clauses)))
    found = {variable for variable, group in groups.items() if members[group] > 1}

    if parts := list(filter(_names_a_part, variables)):
        accesses = memory.Accesses()
        written = [access.location for access in accesses.inside(construct) if access.writes]
        for part, location in zip(parts, map(accesses.locate, parts), strict=True):
            if any(w.has_root_of(location) and memory.may_overlap(w, location) for w in written):
                found.add(part)
    return found


def _equivalence_of(variable: Value) -> Value | None:
    # Flang gives a variable in an `equivalence` the type of a pointer's target.
    return storage_of_member(variable) if type_of(variable).name == "!fir.ptr" else None


def _names_a_part(variable: Value) -> bool:
    """Whether it is an `associate` name for an element, a component or an allocatable scalar."""
    if category_of(variable) is not Category.SCALAR:
        return False
    whole = sources.trace(variable, sources.Via.CAST | sources.Via.DECLARE)[-1]
    owners = sources.trace(whole, sources.Via.VIEW | sources.Via.LOAD)
    return any(defining_op(owner, fir.AnyDeclare) for owner in owners)
