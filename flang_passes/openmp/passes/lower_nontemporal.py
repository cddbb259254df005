"""The pass `lower-nontemporal`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import fir, fircg, func, omp, types
from flang_passes import Pass, Report, Value
from flang_passes import defining_op, find, is_a, operands_first, type_of


@dataclass(frozen=True)
class LowerNontemporal(Pass):
    """Mark the loads and stores of the variables in a `nontemporal` clause of `omp.simd`."""

    name = "lower-nontemporal"

    def run(self, function: func.Func, report: Report) -> None:
        for simd in find(function, omp.Simd):
            if simd.nontemporal_vars:
                _mark_accesses(simd, report)


def _mark_accesses(simd: omp.Simd, report: Report) -> None:
    counts = dict.fromkeys(simd.nontemporal_vars, 0)
    accesses: list[fir.Load | fir.Store] = find(simd, fir.Load, fir.Store)
    for access in accesses:
        base = operands_first([access.memref], _reached_from)[0]
        if base in counts and not _is_allocatable_or_pointer(access.memref):
            access.nontemporal = True
            counts[base] += 1
    for variable, count in counts.items():
        if count:
            report.passed(simd, f"accesses to {fir.describe(variable)} marked: {count}")
            report.count("accesses marked", count)
        else:
            report.missed(simd, f"no load or store of {fir.describe(variable)} was found")


def _reached_from(address: Value) -> list[Value]:
    op = defining_op(address)
    if op is not None and is_a(op, fir.ArrayCoor, fircg.ExtArrayCoor, fir.Load, fir.BoxAddr):
        return [op.operands[0]]
    return []


def _is_allocatable_or_pointer(address: Value) -> bool:
    """The clause is about the data of such a variable, and not about its descriptor."""
    box = types.pointee(type_of(address))
    return types.is_allocatable(box) or types.is_fortran_pointer(box)
