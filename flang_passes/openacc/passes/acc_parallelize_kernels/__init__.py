"""The pass `acc-parallelize-kernels`."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

from mlir import ir

from flang_passes import Declined, Pass, Report, acc, enclosing, find, func, memory, ops_in
from flang_passes.openacc.passes.acc_parallelize_kernels import array_statements, elements, loops
from flang_passes.openacc.passes.acc_parallelize_kernels.last_values import read_afterwards
from flang_passes.openacc.passes.acc_parallelize_kernels.planning import LoopPlan, plan_loop
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.loops import drop_tiles
from flang_passes.openacc.utils.serial_reasons import set_why_serial


@dataclass(frozen=True)
class AccParallelizeKernels(Pass):
    """Make `independent` loops of the loops and array statements of `kernels`, where that is safe.

    Scalars get private copies or reductions. A loop that stays serial loses its `tile` clause.
    """

    name = "acc-parallelize-kernels"

    device_type: DeviceType = "none"
    """Prefer the clauses that follow `device_type` with this name."""
    inner_loops: bool = False
    """Go on with the loops inside independent ones, for a device with workers and vector lanes."""

    def run(self, module: ir.Operation, report: Report) -> None:
        scopes, depth = [construct.operation for construct in find(module, acc.Kernels)], 0
        while scopes and (depth == 0 or self.inner_loops):
            scopes = self._parallelize(scopes, depth, report)
            depth += 1
        for loop in find(module, acc.Loop):
            if loop.tile_operands and Clauses(loop, self.device_type).mode() != "independent":
                drop_tiles(loop)  # They would change the order that it may depend on.

    def _parallelize(
        self, scopes: list[ir.Operation], depth: int, report: Report
    ) -> list[ir.Operation]:
        """Gives the outermost loops in these ops that are now independent."""
        accesses, plans, statements = memory.Accesses(), [], []
        for function, own in groupby(scopes, lambda scope: enclosing(scope, func.Func)):
            if function is None:
                continue
            planner = _Planner(accesses, self.device_type, depth, report)
            for scope in own:
                planner.visit(scope)
            live = read_afterwards(function, planner.plans, accesses)
            plans += [(plan, live) for plan in planner.plans]
            statements += planner.statements
        for plan, live in plans:
            loops.make_independent(plan, live, report)
        for statement in statements if depth == 0 else ():
            _expand(statement, report, on_gpu=self.device_type in ("nvidia", "radeon"))
        return [plan.loop.operation for plan, _ in plans]


class _Planner:
    """Finds the outermost loops that can run in parallel, and the array statements outside them."""

    def __init__(
        self, accesses: memory.Accesses, device: DeviceType, depth: int, report: Report
    ) -> None:
        self._accesses, self._device, self._report = accesses, device, report
        self._depth = depth
        """How many independent loops are around."""
        self.plans: list[LoopPlan] = []
        self.statements: list[ir.Operation] = []

    def visit(self, outer: ir.Operation) -> None:
        for op in (op for region in outer.regions for block in region for op in ops_in(block)):
            if array_statements.is_array_statement(op):
                self.statements.append(op)
            elif not op.name.startswith("hlfir.") and not self._is_parallel(acc.Loop.of(op)):
                self.visit(op)

    def _is_parallel(self, loop: acc.Loop | None) -> bool:
        if loop is None or (mode := Clauses(loop, self._device).mode()) == "seq":
            return False
        try:
            plan = plan_loop(loop, self._accesses, is_asserted=mode == "independent")
            is_reduction = plan.reductions or loop.reduction_operands
            if is_reduction and self._depth > 1 and mode != "independent":
                raise Declined("it is a reduction, and the loops around it give enough work")
        except Declined as reason:
            self._report.missed(loop, f"the loop stays serial: {reason}")
            loops.set_mode(loop, "auto")
            set_why_serial(loop, str(reason))
            return False
        self.plans.append(plan)
        return True


def _expand(statement: ir.Operation, report: Report, *, on_gpu: bool) -> None:
    """The threads of a GPU do not share a value that one of them has computed."""
    try:
        if on_gpu and elements.needs_whole_array(statement):
            raise Declined("a function computes a whole array for it")
        loop = array_statements.expand(statement)
    except Declined as reason:
        report.missed(statement, f"the statement stays serial: {reason}")
        set_why_serial(statement, str(reason))
    else:
        report.passed(loop, "the array statement becomes an independent loop")
        report.count("array statements made loops")
