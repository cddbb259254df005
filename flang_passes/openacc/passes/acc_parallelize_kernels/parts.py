"""A component or a fixed element that a loop only accumulates into, such as `grid%total`."""

from __future__ import annotations

from typing import NamedTuple

from mlir import ir

from flang_passes import acc, fir, hlfir, memory, types
from flang_passes import Builder, IRMapping, Value
from flang_passes import clone, is_a, replace_uses, type_of
from flang_passes.openacc.passes.acc_parallelize_kernels.alias_tests import ops_to_run_early
from flang_passes.openacc.utils.new_reductions import reduce_in
from flang_passes.openacc.utils.reduction_values import can_reduce


class ReducedPart(NamedTuple):
    accesses: list[memory.Access]
    address: Value
    ops_in_loop: list[ir.Operation]
    """The ops that compute the address, which are repeated in front of the loop."""
    operator: str


def reduced_parts(variable: memory.WrittenVariable) -> list[ReducedPart]:
    if variable.location.is_optional:
        return []
    written = dict.fromkeys(each.location for each in variable.accesses if each.overwrites)
    fixed = (each for each in written if _is_fixed_part(each, variable.location))
    return list(filter(None, (_as_reduction(each, variable) for each in fixed)))


def _is_fixed_part(part: memory.Location, whole: memory.Location) -> bool:
    """Whether it is the same in each iteration, and exists even if no iteration uses it."""
    has_constant_subscripts = part.covers(part)
    is_inside = whole.covers(part) and part.path != whole.path
    is_inside = is_inside and memory.Allocation() not in part.path
    return is_inside and has_constant_subscripts and part.holds_numbers


def _as_reduction(part: memory.Location, variable: memory.WrittenVariable) -> ReducedPart | None:
    accesses = [each for each in variable.accesses if memory.may_overlap(each.location, part)]
    if any(
        a.location != part or not is_a(a.op, fir.Load, fir.Store, hlfir.Assign) for a in accesses
    ):
        return None
    address, operator = accesses[0].address, memory.reduction_operator(accesses)
    if address is None or operator is None:
        return None
    type = types.pointee(type_of(address))
    is_plain = all(a.address and type_of(a.address) == types.reference_to(type) for a in accesses)
    if not (is_plain and can_reduce(operator, type)) or _may_be_empty(part, variable):
        return None
    ops = ops_to_run_early(variable.body, address)
    return None if ops is None else ReducedPart(accesses, address, ops, operator)


def _may_be_empty(part: memory.Location, variable: memory.WrittenVariable) -> bool:
    """Whether it is an element of an array whose size is not known."""
    is_element = isinstance(part.path[len(variable.location.path)], memory.Element)
    return is_element and (variable.type is None or types.has_dynamic_size(variable.type))


def reduce_part(loop: acc.Loop, part: ReducedPart) -> None:
    """A scalar takes its place during the loop."""
    before, after = Builder.before(loop), Builder.after(loop)
    mapping: IRMapping = {}
    for op in part.ops_in_loop:
        clone(op, before.point, mapping)
    address = mapping.get(part.address, part.address)
    total = fir.alloca(before, types.pointee(type_of(address)))
    fir.store(before, fir.load(before, address), total)
    fir.store(after, fir.load(after, total), address)
    for access in part.accesses:
        assert access.address is not None
        replace_uses(access.address, total, within=[access.op])
    reduce_in(loop, [total], part.operator)
