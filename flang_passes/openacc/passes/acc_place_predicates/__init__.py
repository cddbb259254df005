"""The pass `acc-place-predicates`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, memory, openacc, types
from flang_passes import Builder, Error, IRMapping, Pass, Report, Value
from flang_passes import clone, defining_op, entry_block, find, inputs_of, is_a, is_defined_inside
from flang_passes import is_effect_free, is_inside, last_op, move_before, move_to, position_of
from flang_passes import replace, replace_uses, type_of, users
from flang_passes.openacc.passes.acc_place_predicates.planning import Plan, Single
from flang_passes.openacc.utils.device_memory import Allocation, as_input
from flang_passes.openacc.utils.gpu_team import LANES, WORKERS, Team
from flang_passes.openacc.utils.host_values import HostValues


@dataclass(frozen=True)
class AccPlacePredicates(Pass):
    """Put the code that one thread must run for its gang or worker in `acc.predicate_region`s.

    A variable that the threads must share gets `acc.par_dims`, and barriers order its uses.
    """

    name = "acc-place-predicates"

    def run(self, module: ir.Operation, report: Report) -> None:
        for region in find(module, acc.ComputeRegion):
            for slot in find(region, fir.Alloca):
                if len(slot.operands):
                    _move_to_heap(slot)
            team = Team(region)
            if not team.is_routine:
                _take_sizes_from_host(region)
            if not team.threads:
                continue
            plan = Plan(team, memory.Accesses())
            for allocation in plan.shared:
                _share(allocation, team)
            for op, idle, before, after in plan.barriers:
                if before:
                    team.wait(Builder.before(op), idle)
                if after:
                    team.wait(Builder.after(op), idle)
            for single in plan.singles:
                _predicate(single, team)
            report.count("predicate regions", len(plan.singles))


def _move_to_heap(slot: fir.Alloca) -> None:
    """A thread's stack is small and cannot grow. The memory is freed where its region ends."""
    region = slot.block.region
    ends = [end for end in map(last_op, region) if end is not None and not len(end.successors)]
    if slot.block != entry_block(region) or any(
        len(end.operands) and _may_yield(end) for end in ends
    ):
        return
    builder = Builder.before(slot)
    storage = fir.Allocmem.create(builder, slot.typeparams, slot.shape, in_type=slot.in_type).result
    replace(slot, fir.convert(builder, storage, slot.result.type))
    for end in ends:
        fir.Freemem.create(Builder.before(end), storage)


def _may_yield(end: ir.Operation) -> bool:
    """Whether what it yields could be the slot."""
    return not all(types.is_trivial(type_of(value)) for value in end.operands)


def _take_sizes_from_host(region: acc.ComputeRegion) -> None:
    """Where it can work them out. Such an allocation is then made before the launch."""
    if not (allocations := [each for each in find(region, fir.Allocmem) if len(each.operands)]):
        return
    host, builder = HostValues(region, memory.Accesses(), exact=True), Builder.before(region)
    known = [each for each in allocations if all(map(host.can_compute, each.operands))]
    sizes = [(each, size, host.compute(builder, size)) for each in known for size in each.operands]
    for allocation, size, on_host in sizes:
        replace_uses(size, as_input(region, on_host), within=[allocation])


def _share(allocation: Allocation, team: Team) -> None:
    openacc.set_par_dims(allocation, team.active(team.idle_at(allocation)))


def _predicate(single: Single, team: Team) -> None:
    builder = Builder.before(single.ops[0])
    team.wait(builder, single.idle)
    region = acc.PredicateRegion.create(builder)
    waiting = single.idle - {LANES} if single.is_for_a_row else single.idle
    active = team.active(waiting)
    openacc.set_active_par_dims(region, active)
    inside = Builder.in_new_block(region.region)
    for op in single.ops:
        move_to(op, inside.point)
    after = Builder.after(region)
    # Elsewhere `acc-cg-to-gpu` makes this barrier.
    if single.is_for_a_row or (team.is_routine and WORKERS in active):
        team.wait(after, single.idle)
    exporter = _Exporter(region, after, team)
    for op in single.ops:
        for result in op.results:
            if outside := [user for user in users(result) if not is_inside(user, region)]:
                replace_uses(result, exporter.export(result), within=outside)


class _Exporter:
    """Gives all threads the values that the first one computes in a predicate region."""

    def __init__(self, region: acc.PredicateRegion, after: Builder, team: Team) -> None:
        self._region, self._after, self._team = region, after, team
        self._exported: IRMapping = {}

    def export(self, value: Value) -> Value:
        if value in self._exported or not is_defined_inside(value, self._region):
            return self._exported.get(value, value)
        op = defining_op(value)
        assert op is not None
        if is_a(op, fir.Alloca, fir.DummyScope) and not len(op.operands):
            move_before(op, self._region)
            return value
        if is_a(op, fir.AnyDeclare) or is_effect_free(op):
            operands = {each: self.export(each) for each in inputs_of(op)}
            clone(op, self._after.point, operands)
            self._exported.update(operands)
        else:
            self._exported[value] = self._through_memory(value)
        return self._exported[value]

    def _through_memory(self, value: Value) -> Value:
        if isinstance(type_of(value), types.Expr):
            message = "this expression cannot be handed from one GPU thread to the others"
            raise Error(message, position_of(value.location))
        slot = fir.Alloca.create(Builder.before(self._region), in_type=value.type)
        _share(slot, self._team)
        fir.store(Builder.at_end(self._region.entry_block), value, slot.result)
        return fir.load(self._after, slot.result)
