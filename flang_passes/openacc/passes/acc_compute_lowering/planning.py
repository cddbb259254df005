"""What each compute construct and loop is to become. All checks are here, and no edit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, fir, func
from flang_passes import InvalidOperation, Report, Value
from flang_passes import enclosing, exits, get_attribute, induction_variables, known_integer, users
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType, routine_level
from flang_passes.openacc.utils.dimensions import (
    ParDim,
    canonical_par_dims,
    launch_widths,
    par_dims,
)
from flang_passes.openacc.utils.loops import check_loop
from flang_passes.openacc.utils.policy import DEFAULT_POLICY, GANG_LEVELS, ParLevel, seq_par_dims
from flang_passes.openacc.utils.recipe_clauses import recipe_clause_operands

Widths = dict[ParLevel, int | None]
"""The launch width of each level that has one; None if it is not a constant."""


class KernelPlan(NamedTuple):
    """How a construct is launched. It holds no values, since lowering the loops replaces some."""

    is_serial: bool
    widths: Widths


class LoopPlan(NamedTuple):
    mode: str
    """`seq`, `auto` or `independent`."""
    on_device: bool
    dims: list[ParDim]
    chunk: int | None = None
    has_variable_chunk: bool = False


class _Surroundings(NamedTuple):
    """Where the loops inside an op run."""

    on_device: bool
    is_serial: bool = False
    kernels_widths: Widths | None = None
    """The launch widths of the `acc.kernels` around them. A loop may add one that is missing."""


def left_for_earlier_passes(op: acc.PrivatizingConstruct) -> Iterator[str]:
    """A message for each clause that carries meaning and has no place in the result."""
    for clause, values in recipe_clause_operands(op).items():
        if values:
            found = f"'{clause}' clause for {fir.describe(values[0])}"
            yield f"still has a {found}; run 'acc-recipe-materialization' first"
    if isinstance(op, acc.ComputeConstruct) and op.if_cond is not None:
        yield "still has an 'if' clause; run 'acc-if-clause-lowering' first"
    if isinstance(op, acc.ComputeConstruct) and (op.self_cond is not None or op.self_attr):
        yield "still has a 'self' clause; write it as 'if', and run 'acc-if-clause-lowering' first"


class Planner:
    """Plans the constructs and loops of one function. `add` must get the outer ones first."""

    def __init__(
        self, function: func.Func, device: DeviceType, report: Report, *, gang_routines: bool
    ) -> None:
        self.kernels: dict[acc.ComputeConstruct, KernelPlan] = {}
        self.loops: dict[acc.Loop, LoopPlan] = {}
        self._device = device
        self._report = report
        self._surroundings: dict[ir.Operation, _Surroundings] = {}
        self._in_gang_routine = gang_routines and routine_level(function, device) in GANG_LEVELS

    def add(self, op: acc.PrivatizingConstruct) -> None:
        if isinstance(op, acc.Loop):
            around = self._surroundings_of(op)
            self.loops[op] = self._plan_loop(op, around)
        elif isinstance(op, acc.ComputeConstruct):
            is_serial, widths = self.kernels[op] = self._plan_kernel(op)
            around = _Surroundings(True, is_serial, widths if isinstance(op, acc.Kernels) else None)
        self._surroundings[op.operation] = around

    def _plan_kernel(self, op: acc.ComputeConstruct) -> KernelPlan:
        clauses, report = Clauses(op, self._device), self._report
        if any(len(end.operands) for end in exits(op.region)):
            raise InvalidOperation(op, "has no results, but its body yields values")
        if op.default_attr:
            report.missed(op, "'default' has no effect from here on; 'acc-implicit-data' reads it")
        clauses.queues()  # Raises if one environment cannot hold them.
        widths = {level: known_integer(size) for level, size in clauses.launch_sizes().items()}
        if report.wants_remarks and Clauses(op).launch_sizes().keys() - widths.keys():
            report.missed(op, "the general launch sizes are not used: the device has its own")
        return KernelPlan(clauses.is_serial(), widths)

    def _surroundings_of(self, loop: acc.Loop) -> _Surroundings:
        outer = enclosing(
            loop, *acc.PrivatizingConstruct.classes, "acc.compute_region", "func.func"
        )
        assert outer is not None
        if outer in self._surroundings:
            return self._surroundings[outer]
        if acc.ComputeRegion.of(outer):
            return _Surroundings(True, _runs_on_one_thread(outer))
        if routine := getattr(get_attribute(outer, "acc.specialized_routine"), "parameters", None):
            return _Surroundings(True, routine.get("level") == "seq")
        return _Surroundings(self._in_gang_routine)

    def _plan_loop(self, loop: acc.Loop, around: _Surroundings) -> LoopPlan:
        check_loop(loop)
        clauses, report = Clauses(loop, self._device), self._report
        mode = clauses.mode()
        if clauses.values("tileOperands"):
            report.missed(loop, f"{describe(loop)} is not tiled; run 'acc-loop-tiling' first")
        for cached in map(fir.describe, loop.cache_operands):
            report.missed(loop, f"the hint to cache {cached} no longer belongs to a loop")
        if mode == "seq" or around.is_serial or par_dims(loop) == seq_par_dims():
            return LoopPlan("seq", around.on_device, seq_par_dims())
        if mode == "independent" and not around.on_device:
            return LoopPlan(mode, False, [])

        sizes, static = clauses.sharing()
        for level, size in sizes.items():
            if size is not None and (
                reason := _use_as_launch_width(around.kernels_widths, level, size)
            ):
                clause = "gang" if level in GANG_LEVELS else level
                report.missed(loop, f"the size in '{clause}' is not used: {reason}")
        chunk = None if static is None else known_integer(static)
        is_variable = static is not None and chunk is None and mode == "independent"
        dims = canonical_par_dims(map(DEFAULT_POLICY.map, sizes))
        return LoopPlan(mode, around.on_device, dims, chunk, is_variable)


def _runs_on_one_thread(region: ir.Operation) -> bool:
    widths = launch_widths(region)
    others = (widths.get(dim) for dim in ParDim if dim is not ParDim.SEQUENTIAL)
    return ParDim.SEQUENTIAL in widths or all(
        width is not None and known_integer(width) == 1 for width in others
    )


def _use_as_launch_width(widths: Widths | None, level: ParLevel, size: Value) -> str | None:
    """Launch an `acc.kernels` with the size that a loop asks for, or say why not."""
    if widths is None:
        return "the loop is not in 'acc.kernels'"
    if (number := known_integer(size)) is None:
        return "it is not a constant"
    if widths.setdefault(level, number) != number:
        return "the construct or an earlier loop gives another"
    return None


def describe(loop: acc.Loop) -> str:
    """A loop as a remark names it. Flang stores each induction variable to its Fortran variable."""
    variables = induction_variables(loop)
    stores = (store for variable in variables for store in users(variable, fir.Store))
    names = [f"'{name}'" for store in stores if (name := fir.variable_name(store.memref))]
    return f"the loop over {' and '.join(names[: len(variables)])}" if names else "the loop"
