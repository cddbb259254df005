"""The pass `acc-compute-lowering`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mlir import ir

from flang_passes.dialects import fir, ops, types
from flang_passes.dialects.acc import COMPUTE_CONSTRUCTS
from flang_passes.dialects.attributes import attribute_of
from flang_passes.dialects.build import Builder, set_attribute
from flang_passes.ir import Value, editing
from flang_passes.ir.cloning import Mapping, clone
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.symbols import Symbols
from flang_passes.ir.traversal import (
    defining_op,
    enclosing,
    find,
    owner_of,
    users,
    values_from_above,
)
from flang_passes.openacc import loops
from flang_passes.openacc.arithmetic import Arithmetic, Term, known_integer
from flang_passes.openacc.compute_region import build_compute_region
from flang_passes.openacc.constants import CONSTANTS, gather_constants, scopes_of
from flang_passes.openacc.device_clauses import Clauses, DeviceType, Queues, routine_level
from flang_passes.openacc.dimensions import (
    ParDim,
    canonical_par_dims,
    has_par_dims,
    launch_widths,
    par_dims,
    set_chunk_size,
    set_par_dims,
)
from flang_passes.openacc.policy import DEFAULT_POLICY, GANG_LEVELS, ParLevel, seq_par_dims
from flang_passes.openacc.regions import body_of, exits, single_exit
from flang_passes.openacc.unmapped import unmapped_variables
from flang_passes.passes.base import Pass, Report

_symbols: WeakKeyDictionary[Report, Symbols] = WeakKeyDictionary()
_RECIPE_CLAUSES = ("private", "firstprivate", "reduction")


class _Kernel(NamedTuple):
    """What a compute construct is to become. It holds no values, as lowering replaces some."""

    serial: bool
    widths: dict[ParLevel, int | None]
    """Those of the construct and of its loops; None for one that is not a constant."""


class _Place(NamedTuple):
    """Where a loop runs."""

    on_device: bool
    serial: bool
    widths: dict[ParLevel, int | None] | None = None
    """The launch widths that it may add to, which it may only in `acc.kernels`."""


class _Loop(NamedTuple):
    """What a loop is to become."""

    mode: str
    """`seq`, `auto` or `independent`."""
    on_device: bool
    dims: list[ParDim]
    chunk: int | None


@dataclass(frozen=True)
class AccComputeLowering(Pass):
    """Turn OpenACC compute constructs into compute regions, and their loops into `scf` loops.

    An `acc.kernel_environment` keeps the data and the queues of a construct. The
    `acc.compute_region` in it has the launch widths and the body.
    """

    name = "acc-compute-lowering"
    anchor = "func.func"

    device_type: DeviceType = "none"
    """Prefer the clauses that follow `device_type` with this name."""
    gang_routines: bool = False
    """Lower the loops of a `routine gang` as on the device, and keep the levels of every loop."""

    def run(self, function: ir.Operation, report: Report) -> None:
        found = find(function, *COMPUTE_CONSTRUCTS, "acc.loop")
        if early := [(op, problem) for op in found for problem in _left_for_earlier_passes(op)]:
            for op, problem in early:
                report.error(op, f"'{op.name}' {problem}")
            return
        kernels: dict[ir.Operation, _Kernel] = {}
        planned: dict[ir.Operation, _Loop] = {}
        in_gang_routine = (
            bool(found)
            and self.gang_routines
            and (
                routine_level(function, _symbols.setdefault(report, Symbols()), self.device_type)
                in GANG_LEVELS
            )
        )
        for op in found:
            clauses = Clauses(op, self.device_type)
            if op.name == "acc.loop":
                planned[op] = _plan_loop(clauses, _place_of(op, kernels, in_gang_routine), report)
            else:
                kernels[op] = _plan_kernel(clauses, report)
        for construct, variable in unmapped_variables(function) if kernels else ():
            report.warning(
                construct,
                f"no clause maps {fir.describe(variable)}, so the kernel takes a host address; "
                "run 'acc-implicit-data' first",
            )

        scopes = scopes_of(found)
        for scope in scopes:
            gather_constants(scope)
        for loop, plan in planned.items():
            _lower_loop(loop, plan, report, keep_dims=self.gang_routines)
        for scope in scopes if planned else ():
            gather_constants(scope)
        # Inner ones first, since lowering a construct copies what is in it.
        for op in find(function, *COMPUTE_CONSTRUCTS, post_order=True) if kernels else ():
            region = _lower_construct(Clauses(op, self.device_type), kernels[op], report)
            gather_constants(body_of(region))
        for scope in scopes if kernels else ():
            if not editing.is_erased(owner_of(scope)):
                gather_constants(scope)


def _left_for_earlier_passes(op: ir.Operation) -> list[str]:
    """The clauses that carry meaning and have no place in the result."""
    groups = ops.operand_groups(op)
    problems = [
        f"still has a '{clause}' clause for {fir.describe(values[0])}; "
        "run 'acc-recipe-materialization' first"
        for clause in _RECIPE_CLAUSES
        if (values := groups[f"{clause}Operands"])
    ]
    if groups.get("ifCond"):
        problems.append("still has an 'if' clause; run 'acc-if-clause-lowering' first")
    if groups.get("selfCond") or "selfAttr" in op.attributes:
        problems.append(
            "still has a 'self' clause; write it as 'if', and run 'acc-if-clause-lowering' first"
        )
    return problems


def _plan_kernel(clauses: Clauses, report: Report) -> _Kernel:
    construct = clauses.op
    if any(len(end.operands) for end in exits(body_of(construct))):
        raise InvalidOperation(construct, "has no results, but its body yields values")
    if "defaultAttr" in construct.attributes:
        report.missed(
            construct, "'default' has no effect from here on; 'acc-implicit-data' reads it"
        )
    clauses.queues()  # Raises if one environment cannot hold them.
    widths = {level: known_integer(size) for level, size in clauses.launch_sizes().items()}
    if report.wants_remarks and Clauses(construct).launch_sizes().keys() - widths.keys():
        report.missed(construct, "the general launch sizes are not used: the device has its own")
    return _Kernel(clauses.is_serial(), widths)


def _place_of(
    loop: ir.Operation, kernels: dict[ir.Operation, _Kernel], in_gang_routine: bool
) -> _Place:
    holder = enclosing(loop, *COMPUTE_CONSTRUCTS, "acc.compute_region", "func.func")
    assert holder is not None
    if holder in kernels:
        serial, widths = kernels[holder]
        return _Place(True, serial, widths if holder.name == "acc.kernels" else None)
    if holder.name == "acc.compute_region":
        return _Place(True, _runs_on_one_thread(holder))
    marker = holder.attributes.get("acc.specialized_routine")
    routine = None if marker is None else attribute_of(marker)
    if routine is None:
        return _Place(in_gang_routine, False)
    return _Place(True, routine.parameters.get("level") == "seq")


def _runs_on_one_thread(region: ir.Operation) -> bool:
    widths = launch_widths(region)
    others = (widths.get(dim) for dim in ParDim if dim is not ParDim.SEQUENTIAL)
    return ParDim.SEQUENTIAL in widths or all(
        width is not None and known_integer(width) == 1 for width in others
    )


def _plan_loop(clauses: Clauses, place: _Place, report: Report) -> _Loop:
    loop = clauses.op
    loops.check_loop(loop)
    mode = clauses.mode()
    if clauses.values("tileOperands"):
        report.missed(loop, f"{_describe(loop, report)} is not tiled; run 'acc-loop-tiling' first")
    for value in ops.operands(loop, "cacheOperands"):
        report.missed(loop, f"the hint to cache {fir.describe(value)} no longer belongs to a loop")
    if mode == "seq" or place.serial or par_dims(loop) == seq_par_dims():
        return _Loop("seq", place.on_device, seq_par_dims(), None)
    if mode == "independent" and not place.on_device:
        return _Loop(mode, False, [], None)

    sizes, static = clauses.sharing()
    for level, size in sizes.items():
        if size is not None and (reason := _adopt_width(place.widths, level, size)):
            word = str(level).partition("_")[0]
            report.missed(loop, f"the size in '{word}' is not used: {reason}")
    chunk = None if static is None else known_integer(static)
    if static is not None and chunk is None:
        report.warning(loop, "the chunk size in 'gang(static:)' is not a constant, and is not used")
    return _Loop(mode, place.on_device, canonical_par_dims(map(DEFAULT_POLICY.map, sizes)), chunk)


def _adopt_width(
    widths: dict[ParLevel, int | None] | None, level: ParLevel, size: Value
) -> str | None:
    """Launch an `acc.kernels` with the size that a loop asks for, or say why not."""
    if widths is None:
        return "the loop is not in 'acc.kernels'"
    if (number := known_integer(size)) is None:
        return "it is not a constant"
    if widths.setdefault(level, number) != number:
        return "the construct or an earlier loop gives another"
    return None


def _describe(loop: ir.Operation, report: Report) -> str:
    """A loop as a remark names it. Flang stores each induction variable to its Fortran variable."""
    if not report.wants_remarks:
        return ""
    names = [
        f"'{name}'"
        for variable in loops.induction_variables(loop)
        for user in users(variable)
        if user.name == "fir.store" and (name := fir.variable_name(ops.operand(user, "memref")))
    ][: len(loops.induction_variables(loop))]
    return f"the loop over {' and '.join(names)}" if names else "the loop"


def _lower_loop(loop: ir.Operation, plan: _Loop, report: Report, *, keep_dims: bool) -> None:
    subject = _describe(loop, report)
    report.count("loops lowered")
    if not loops.induction_variables(loop):
        new = loops.to_execute_region(loop)
        if plan.mode == "independent" and plan.on_device:
            set_attribute(new, "acc.unstructured_independent_loop", ir.UnitAttr.get(new.context))
            if keep_dims and plan.dims and not has_par_dims(new):
                set_par_dims(new, plan.dims)
            report.count("independent loops left sequential")
            report.missed(new, "the loop has no induction variable, so its work is not shared")
        else:
            report.passed(new, "the loop becomes 'scf.execute_region'")
        return
    if plan.mode != "independent":
        new = loops.to_collapsed_for(loop)
    else:
        new = loops.to_parallel(loop) if plan.on_device else loops.to_for_nest(loop)
    if plan.dims and not has_par_dims(new):
        set_par_dims(new, plan.dims)
    if plan.chunk is not None:
        set_chunk_size(new, plan.chunk)
    dims = f" [{', '.join(map(str, plan.dims))}]" if plan.dims else ""
    report.passed(new, f"{subject} becomes '{new.name}'{dims}")


def _lower_construct(clauses: Clauses, kernel: _Kernel, report: Report) -> ir.Operation:
    construct = clauses.op
    environment = _new_environment(construct, clauses.queues())
    builder = Builder.at_end(editing.add_block(body_of(environment)))
    sizes = {ParLevel.SEQ: None} if kernel.serial else kernel.widths | clauses.launch_sizes()
    launch = [_new_width(builder, level, sizes[level]) for level in ParLevel if level in sizes]

    body = body_of(construct)
    if not exits(body):
        single_exit(body)
    inputs: list[Value] = []
    constants: list[ir.Operation] = []
    mapping: Mapping = {}
    for value in values_from_above(body):
        if (constant := defining_op(value, *CONSTANTS)) is None:
            inputs.append(value)
        else:
            constants.append(clone(constant, builder.point, mapping))
    region = build_compute_region(
        builder, body, origin=construct.name, launch_args=launch, input_args=inputs, mapping=mapping
    )
    first = body_of(region).blocks[0].operations[0].operation
    for constant in constants:
        editing.move_before(constant, first)
    loops.copy_annotations(construct, region)

    report.count("compute constructs lowered")
    if report.wants_remarks:
        names = dict.fromkeys(filter(None, map(fir.variable_name, inputs)))
        taken = f" that takes {', '.join(map(repr, names))}" if names else ""
        report.passed(construct, f"'{construct.name}' becomes a compute region{taken}")
    editing.erase(construct)
    return region


def _new_environment(construct: ir.Operation, queues: Queues) -> ir.Operation:
    return Builder.before(construct).create(
        "acc.kernel_environment",
        {
            "dataClauseOperands": ops.operands(construct, "dataClauseOperands"),
            "asyncOperand": queues.queue,
            "waitDevnum": queues.devnum,
            "waitOperands": queues.waits,
        },
        attributes={"asyncOnly": queues.bare_async, "waitOnly": queues.bare_wait},
    )


def _new_width(builder: Builder, level: ParLevel, size: Term | None) -> Value:
    width = builder.create(
        "acc.par_width",
        {"launchArg": None if size is None else Arithmetic(builder).value(size)},
        results=[types.INDEX],
        attributes={"par_dim": DEFAULT_POLICY.map(level).attribute},
    )
    return width.result
