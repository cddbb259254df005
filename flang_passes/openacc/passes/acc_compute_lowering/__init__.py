"""The pass `acc-compute-lowering`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, fortran, func
from flang_passes import Builder, ConstantPool, IRMapping, Pass, Report
from flang_passes import clone, defining_op, erase, exits, find, has_uses, induction_variables
from flang_passes import is_constant, move_to, set_attribute, values_from_above, walk
from flang_passes.openacc.utils import loops
from flang_passes.openacc.utils.compute_region import build_compute_region
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.dimensions import has_par_dims, set_chunk_size, set_par_dims
from flang_passes.openacc.utils.policy import DEFAULT_POLICY, ParLevel, seq_par_dims
from flang_passes.openacc.utils.regions import single_exit

from .planning import KernelPlan, LoopPlan, Planner, describe, left_for_earlier_passes
from .unmapped import warn_of_unmapped_variables


@dataclass(frozen=True)
class AccComputeLowering(Pass):
    """Turn OpenACC compute constructs into compute regions, and their loops into `scf` loops.

    An `acc.kernel_environment` keeps the data and the queues of a construct. The
    `acc.compute_region` in it has the launch widths and the body.
    """

    name = "acc-compute-lowering"

    device_type: DeviceType = "none"
    """Prefer the clauses that follow `device_type` with this name."""
    gang_routines: bool = False
    """Lower the loops of a `routine gang` as on the device, and keep the levels of every loop."""

    def run(self, function: func.Func, report: Report) -> None:
        found = find(function, acc.PrivatizingConstruct)
        problems = [(op, problem) for op in found for problem in left_for_earlier_passes(op)]
        for op, problem in problems:
            report.error(op, f"'{op.name}' {problem}")
        if problems or not found:
            return
        plans = Planner(function, self.device_type, report, gang_routines=self.gang_routines)
        for op in found:
            plans.add(op)
        if plans.kernels:
            warn_of_unmapped_variables(function, report)

        _gather_constants(function)
        for loop, plan in plans.loops.items():
            self._lower_loop(loop, plan, report)
        if plans.loops:
            _gather_constants(function)
        if plans.kernels:
            # Inner ones first, since lowering a construct copies what is in it.
            for construct in find(function, acc.ComputeConstruct, post_order=True):
                self._lower_construct(construct, plans.kernels[construct], report)
            _gather_constants(function)

    def _lower_loop(self, loop: acc.Loop, plan: LoopPlan, report: Report) -> None:
        subject = describe(loop) if report.wants_remarks else ""
        is_shared = plan.mode == "independent" and plan.on_device
        report.count("loops lowered")
        if not induction_variables(loop):
            new = loops.to_execute_region(loop)
            if not is_shared:
                return report.passed(new, "the loop becomes 'scf.execute_region'")
            set_attribute(new, "acc.unstructured_independent_loop", ir.UnitAttr.get(new.context))
            if self.gang_routines and plan.dims and not has_par_dims(new):
                set_par_dims(new, plan.dims)
            report.count("independent loops left sequential")
            return report.missed(
                new, "the loop has no induction variable, so its work is not shared"
            )
        if plan.has_variable_chunk:
            new = self._lower_in_chunks(loop, plan)
            return report.passed(new, f"{subject} becomes an 'scf.parallel' over its chunks")
        if plan.mode != "independent":
            new = loops.to_collapsed_for(loop)
        else:
            new = loops.to_parallel(loop) if is_shared else loops.to_for_nest(loop)
        if plan.dims and not has_par_dims(new):
            set_par_dims(new, plan.dims)
        if plan.chunk is not None:
            set_chunk_size(new, plan.chunk)
        dims = f" [{', '.join(map(str, plan.dims))}]" if plan.dims else ""
        report.passed(new, f"{subject} becomes '{new.name}'{dims}")

    def _lower_in_chunks(self, loop: acc.Loop, plan: LoopPlan) -> ir.Operation:
        """`acc.chunk_size` is a constant, so the gangs take whole chunks, one at a time."""
        size = Clauses(loop, self.device_type).sharing().chunk
        assert size is not None
        in_gang = [dim for dim in plan.dims if not DEFAULT_POLICY.is_gang(dim)]
        outer, inner = loops.to_chunks(loop, size, is_parallel=bool(in_gang))
        set_par_dims(outer, list(filter(DEFAULT_POLICY.is_gang, plan.dims)))
        set_chunk_size(outer, 1)
        set_par_dims(inner, in_gang or seq_par_dims())
        return outer

    def _lower_construct(self, op: acc.ComputeConstruct, plan: KernelPlan, report: Report) -> None:
        clauses = Clauses(op, self.device_type)
        queues = clauses.queues()
        environment = acc.KernelEnvironment.create(
            Builder.before(op),
            data_clause_operands=op.data_clause_operands,
            async_operand=[] if queues.queue is None else [queues.queue],
            async_only=queues.bare_async,
            wait_devnum=queues.devnum,
            wait_operands=queues.waits,
            wait_only=queues.bare_wait,
        )
        builder = Builder.in_new_block(environment.region)
        sizes = {ParLevel.SEQ: None} if plan.is_serial else plan.widths | clauses.launch_sizes()
        launch = []
        for level in (level for level in ParLevel if level in sizes):
            width = (
                None if (size := sizes[level]) is None else fortran.Arithmetic(builder).value(size)
            )
            dim = str(DEFAULT_POLICY.map(level))
            launch.append(acc.ParWidth.create(builder, width, par_dim=dim).result)

        if not exits(op.region):
            single_exit(op.region)
        inputs, constants = [], []
        mapping: IRMapping = {}
        for value in values_from_above(op.region):
            if (source := defining_op(value)) and is_constant(source):
                constants.append(clone(source, builder.point, mapping))
            else:
                inputs.append(value)
        region = build_compute_region(
            builder,
            op.region,
            origin=op.name,
            launch_args=launch,
            input_args=inputs,
            mapping=mapping,
        )
        start = Builder.at_start(acc.ComputeRegion(region).entry_block)
        for constant in constants:
            move_to(constant, start.point)
        loops.copy_annotations(op, region)

        report.count("compute constructs lowered")
        if report.wants_remarks:
            names = dict.fromkeys(filter(None, map(fir.variable_name, inputs)))
            taken = f" that takes {', '.join(map(repr, names))}" if names else ""
            report.passed(op, f"'{op.name}' becomes a compute region{taken}")
        erase(op)


def _gather_constants(function: func.Func) -> None:
    """Leave one of each constant that is used, where MLIR's greedy driver would put it."""
    constants = {op: has_uses(op.result) for op in walk(function) if is_constant(op.name)}
    erase(*(op for op, is_used in constants.items() if not is_used))
    pool = ConstantPool(function.context, keep_locations=True)
    for op in (op for op, is_used in constants.items() if is_used):
        pool.add(op)
    pool.erase_duplicates()
