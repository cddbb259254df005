"""The pass `acc-implicit-reduction`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, hlfir, memory, types
from flang_passes import Pass, Report, Value
from flang_passes import defining_op, find, type_of
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.new_reductions import can_be_reduced, loop_body, reduce_in

_Uses = list[tuple[acc.Loop, memory.WrittenVariable]]


@dataclass(frozen=True)
class AccImplicitReduction(Pass):
    """Make a reduction of each scalar that the loops of `parallel` only accumulate into.

    Without a clause the scalar would be firstprivate, and the result would be lost.
    """

    name = "acc-implicit-reduction"

    device_type: DeviceType = "none"
    """Prefer the clauses that follow `device_type` with this name."""

    def run(self, module: ir.Operation, report: Report) -> None:
        accesses, found = memory.Accesses(), []
        for construct in filter(_may_accumulate, find(module, acc.Parallel)):
            for uses in self._accumulated_scalars(construct, accesses):
                found += [
                    (loop, scalar.description, scalar.addresses, scalar.reduction_operator)
                    for loop, scalar in uses
                ]
        for loop, name, addresses, operator in found:
            assert addresses and operator
            report.warning(
                loop,
                f"{name} has no 'reduction' clause, but the loop only accumulates into it;"
                " it is made a reduction, which other compilers may not do",
            )
            report.count("reductions added")
            reduce_in(loop, addresses, operator)

    def _accumulated_scalars(
        self, construct: acc.Parallel, accesses: memory.Accesses
    ) -> list[_Uses]:
        by_variable: dict[memory.Location, _Uses] = {}
        for loop in self._outermost_independent_loops(construct.operation):
            for variable in memory.written_variables(loop_body(loop, accesses)):
                if can_be_reduced(variable) and not _has_own_copy(variable.location):
                    by_variable.setdefault(variable.location, []).append((loop, variable))
        everything = accesses.inside(construct) if by_variable else []
        return [
            uses
            for location, uses in by_variable.items()
            if _is_only_accumulated(uses, [a for a in everything if _is_to(a, location)])
        ]

    def _outermost_independent_loops(self, outer: ir.Operation) -> list[acc.Loop]:
        """A `parallel loop` without any counts as one, unless several gangs repeat it."""
        found = []
        for loop in find(outer, acc.Loop, skip=[acc.Loop]):
            if loop == outer:
                continue
            if Clauses(loop, self.device_type).mode() == "independent":
                found.append(loop)
            elif inner := self._outermost_independent_loops(loop.operation):
                found += inner
            elif loop.combined and (parallel := acc.Parallel.of(outer)) and not parallel.num_gangs:
                found.append(loop)
        return found


def _may_accumulate(construct: acc.Parallel) -> bool:
    """A quick test: whether the construct loads some scalar just as often as it stores to it."""
    writes: list[fir.Store | hlfir.Assign] = find(construct, fir.Store, hlfir.Assign)
    stored: Counter[Value] = Counter(write.operands[1] for write in writes)
    loaded: Counter[Value] = Counter(load.memref for load in find(construct, fir.Load))
    return any(
        loaded[address] == count
        and types.is_trivial(types.pointee(type_of(address)))
        and defining_op(address, hlfir.Designate, fir.ArrayCoor) is None
        for address, count in stored.items()
    )


def _has_own_copy(location: memory.Location) -> bool:
    root = location.root
    return not isinstance(root, str) and defining_op(root, acc.RecipeClause) is not None


def _is_to(access: memory.Access, location: memory.Location) -> bool:
    return access.address is not None and memory.may_overlap(access.location, location)


def _is_only_accumulated(uses: _Uses, in_construct: list[memory.Access]) -> bool:
    in_loops = [access for _, scalar in uses for access in scalar.accesses]
    has_one_operator = len({scalar.reduction_operator for _, scalar in uses}) == 1
    has_clauses = all(acc.Reduction.of(access.op) for access in in_loops)
    return has_one_operator and not has_clauses and len(in_loops) == len(in_construct)
