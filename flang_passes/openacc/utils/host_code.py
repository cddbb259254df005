"""Patterns that turn OpenACC into plain code for one thread of the host."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, llvm, memref, scf, types, value_bounds
from flang_passes import AnyOp, Builder, Error, Report, Rewriter, Value
from flang_passes import defining_op, enclosing, exits, find, folded, inline_block, inline_body
from flang_passes import inline_region, is_a, known_integer, next_op, pattern, position_of, replace
from flang_passes import runs_to_its_end, set_location, type_of, users
from flang_passes.openacc.utils import loops as acc_loops
from flang_passes.openacc.utils.regions import copy_to_execute_region
from flang_passes.openacc.utils.removal import REMOVALS, use_variable

Atomic = acc.AtomicRead | acc.AtomicWrite | acc.AtomicUpdate | acc.AtomicCapture


def _is_orphan(op: ir.OpView) -> bool:
    return enclosing(op, acc.ComputeConstruct) is None


@pattern
def lower_loop(loop: acc.Loop, rewriter: Rewriter) -> None:
    if not _is_orphan(loop):
        return
    acc_loops.check_loop(loop)
    rewriter.report.passed(loop, "loop made sequential")
    rewriter.report.count("loops made sequential")
    if not loop.step:
        _run_body_once(loop, rewriter)
    elif runs_to_its_end(loop.region) and all(map(_is_valid_for_step, loop.step)):
        _loop_over_same_range(loop, rewriter)
    else:
        acc_loops.to_for_nest(loop)


def _is_valid_for_step(step: Value) -> bool:
    """Whether a step surely is a positive index, as `scf.for` needs."""
    return (known_integer(step) or 0) > 0 and value_bounds.width_of(
        step.type
    ) <= value_bounds.INDEX_WIDTH


def _run_body_once(loop: acc.Loop, rewriter: Rewriter) -> None:
    """The body of a loop without bounds does the looping itself."""
    if not (ends := exits(loop.region)):
        acc_loops.to_execute_region(loop)
        return
    wrapper = scf.ExecuteRegion(copy_to_execute_region(rewriter, loop.region, ends, {}))
    for end in find(wrapper, scf.Yield):
        if end.operation.parent == wrapper.operation:
            set_location(end, loop.location)
    rewriter.replace(loop, wrapper)


def _loop_over_same_range(loop: acc.Loop, rewriter: Rewriter) -> None:
    index = ir.IndexType.get(rewriter.context)
    inclusive = loop.inclusive_upperbound or [False] * len(loop.step)
    builder: Builder = rewriter
    counters = []
    for first, last, step, is_inclusive in zip(
        loop.lowerbound, loop.upperbound, loop.step, inclusive, strict=True
    ):
        start = fortran.convert_integer(builder, first, index)
        at_bound = builder.at(last.location)
        end = fortran.convert_integer(at_bound, last, index)
        if is_inclusive:
            one = arith.constant(at_bound, 1)
            end = folded(arith.Addi.create(at_bound, end, one, overflow_flags="nsw").result)
        step = fortran.convert_integer(builder, step, index)
        body = Builder.in_new_block(scf.For.create(builder, start, end, step).region, [index])
        counters.append(body.block.arguments[0])
        builder = Builder.before(scf.Yield.create(body))
    variables = zip(counters, loop.entry_block.arguments, strict=True)
    values = [
        fortran.convert_integer(builder, counter, variable.type) for counter, variable in variables
    ]
    rewriter.erase(*exits(loop.region))
    with rewriter.postponing():
        inline_block(loop.entry_block, builder.point, values)
    rewriter.erase(loop)


@pattern
def lower_atomic(atomic: Atomic, rewriter: Rewriter) -> None:
    if not _is_orphan(atomic):
        return
    rewriter.report.passed(atomic, "atomic access made plain")
    rewriter.report.count("atomic accesses made plain")
    if isinstance(atomic, acc.AtomicCapture):
        inline_body(atomic.operation, rewriter)
        return
    _check_addresses(atomic)
    if isinstance(atomic, acc.AtomicWrite):
        _store(rewriter, atomic.expr, atomic.x)
    elif isinstance(atomic, acc.AtomicUpdate):
        old = _load(rewriter, atomic.x, atomic.entry_block.arguments[0].type)
        (new,) = inline_region(atomic.region, rewriter.point, [old])
        _store(rewriter, new, atomic.x)
    elif isinstance(atomic.x.type, ir.MemRefType) and atomic.x.type == atomic.v.type:
        memref.Copy.create(rewriter, atomic.x, atomic.v)
    else:
        _store(rewriter, _load(rewriter, atomic.x, atomic.element_type), atomic.v)
    rewriter.erase(atomic)


def _check_addresses(atomic: acc.AtomicRead | acc.AtomicWrite | acc.AtomicUpdate) -> None:
    addresses = [atomic.x, atomic.v] if isinstance(atomic, acc.AtomicRead) else [atomic.x]
    if not all(map(_points_to_one_value, addresses)):
        access = atomic.name.rpartition(".")[2]
        message = f"not yet implemented: unsupported type for atomic {access}"
        raise Error(message, position_of(atomic.location))


def _points_to_one_value(address: Value) -> bool:
    if isinstance(address.type, ir.MemRefType):
        return address.type.rank == 0
    type = type_of(address)
    if not isinstance(type, types.Pointer):
        return str(type).startswith("!llvm.ptr")
    return not isinstance(type.element, types.Box) and not types.has_dynamic_size(type.element)


def _load(builder: Builder, address: Value, type: ir.Type | types.Type) -> Value:
    if isinstance(address.type, ir.MemRefType):
        return memref.Load.create(builder, address).result
    if isinstance(type_of(address), types.Pointer):
        return fir.load(builder, address)
    return llvm.Load.create(builder, address, result_type=type).result


def _store(builder: Builder, value: Value, address: Value) -> None:
    if isinstance(address.type, ir.MemRefType):
        memref.Store.create(builder, value, address)
    elif isinstance(pointer := type_of(address), types.Pointer):
        fir.store(builder, fir.convert(builder, value, pointer.element), address)
    else:
        llvm.Store.create(builder, value, address)


@pattern
def use_variable_if_orphan(clause: acc.RecipeClause | acc.Cache, rewriter: Rewriter) -> None:
    if _is_orphan(clause) and not users(clause.acc_var, acc.PrivatizingConstruct):
        rewriter.replace(clause, clause.var)


@pattern
def lower_reduction(
    step: acc.ReductionInit | acc.ReductionCombineRegion, rewriter: Rewriter
) -> None:
    if _is_orphan(step) and enclosing(step, acc.ComputeRegion) is None:
        inline_body(step.operation, rewriter)


def warn_of_lost_copies(root: AnyOp, report: Report) -> None:
    """These patterns put the original in the place of a private copy that is still a clause."""
    for construct in find(root, acc.PrivatizingConstruct):
        for value in construct.private_operands + construct.firstprivate_operands:
            clause = defining_op(value, acc.RecipeClause)
            if clause is not None and not clause.implicit and len(users(value)) > 1:
                problem = f"the host's code has no copy of {fir.describe(value)}"
                report.warning(clause, f"{problem}; run 'acc-recipe-materialization' first")


def forward_descriptors(root: AnyOp) -> None:
    """Replace each load of a descriptor that bufferization has put in a slot by that descriptor.

    Flang takes the data behind a local descriptor for a local allocation, and would tell LLVM that
    it cannot alias the argument or the global that it is.
    """
    for load in find(root, fir.Load):
        slot, box = defining_op(load.memref, fir.Alloca), type_of(load.result)
        if slot is None or not isinstance(box, types.Box) or isinstance(box.element, types.Pointer):
            continue
        store = fir.Store.of(next_op(slot))
        others = [op for op in users(load.memref) if not is_a(op, fir.Load, acc.DataClause)]
        if store is not None and others == [store.operation]:
            replace(load, store.value)


ORPHANS = (lower_loop, lower_atomic, lower_reduction, use_variable_if_orphan)
"""The patterns for ops outside every compute construct, as in the host's copy of a routine."""

FALLBACK = (lower_loop, lower_atomic, lower_reduction, use_variable, *REMOVALS)
"""The patterns for all of OpenACC. They unwrap each construct, and then lower what was in it."""
