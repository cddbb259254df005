"""The variables that a compute construct takes from outside, and that no clause of its names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from mlir import ir

from flang_passes import (
    LiveIns,
    Value,
    acc,
    defining_op,
    fir,
    is_a,
    live_ins,
    replace_uses,
    set_attribute,
    type_of,
)
from flang_passes.openacc.passes.acc_implicit_data.variables import (
    Category,
    category_of,
    is_mappable,
    storage_of_member,
)


def variables_without_clause(construct: acc.ComputeConstruct) -> LiveIns:
    """Each with the ops in the construct that use it.

    On the way, the body is rid of inputs that would get a wrong clause.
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
    return declare is not None and declare.storage == storage and declare.memref != storage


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


def equivalenced_with_another(variables: LiveIns) -> set[Value]:
    """Those that may overlap another of these, so that none can have a private copy."""
    # Flang gives a variable in an `equivalence` the type of a pointer's target.
    storages = {
        variable: storage
        for variable in variables
        if type_of(variable).name == "!fir.ptr" and (storage := storage_of_member(variable))
    }
    members = Counter(storages.values())
    return {variable for variable, storage in storages.items() if members[storage] > 1}
