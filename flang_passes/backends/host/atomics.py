"""OpenACC's atomics, as OpenMP's where the machine has them and else under a lock."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, omp, types
from flang_passes import Builder, Op, Value
from flang_passes import erase, find, move_before, move_body, ops_in, remove_attribute, replace_uses
from flang_passes import type_of, values_from_above, walk
from flang_passes.backends.host.runtime import open_critical

Step = acc.AtomicRead | acc.AtomicWrite | acc.AtomicUpdate
_WIDEST_ATOMIC = 64


def lower(module: ir.Operation, threads: bool) -> None:
    for capture in find(module, acc.AtomicCapture):
        _lower_together(capture.operation, steps_in(capture.operation), threads)
    for step in steps_in(module):
        _lower_together(step.operation, [step], threads)


def steps_in(op: ir.Operation) -> list[Step]:
    return find(op, acc.AtomicRead, acc.AtomicWrite, acc.AtomicUpdate)


def _lower_together(atomic: ir.Operation, steps: list[Step], threads: bool) -> None:
    """An `if` clause is ignored: it only allows the access not to be atomic."""
    for step in steps:
        if isinstance(step, acc.AtomicUpdate):
            hoist_operands(step, atomic)
    builder = Builder.before(atomic)
    if threads and _is_native(types.pointee(type_of(steps[0].x))):
        reads = [step for step in steps if isinstance(step, acc.AtomicRead)]
        for read in reads:
            _convert_afterwards(read, atomic)
        if len(steps) > 1:
            for update in find(atomic, acc.AtomicUpdate):
                _hide_operands(update, builder)
            inside = Builder.in_new_block(omp.AtomicCapture.create(builder).region)
            builder = Builder.before(omp.Terminator.create(inside))
        for step in steps:
            # In a capture, MLIR refuses even the default hint.
            remove_attribute(_as_openmp(step, builder), "hint")
    else:
        builder = open_critical(builder, "__acc_host_atomic") if threads else builder
        for step in steps:
            _as_plain_code(step, builder)
    erase(atomic)


def _is_native(type: types.Type) -> bool:
    if isinstance(type, types.Integer | types.Float):
        return type.width <= _WIDEST_ATOMIC
    return type.name == "!fir.logical"


def hoist_operands(update: acc.AtomicUpdate, atomic: ir.Operation) -> None:
    """An update is tried again if another thread was faster, but `expr` must run only once."""
    dependent: set[Value] = {*update.entry_block.arguments}
    for op in ops_in(update.entry_block)[:-1]:
        if any(value in dependent for inner in walk(op) for value in inner.operands):
            dependent.update(op.results)
        else:
            move_before(op, atomic)


def _hide_operands(update: acc.AtomicUpdate, builder: Builder) -> None:
    """Flang folds an update such as `x + 0` or `x * 0`, and then refuses what is left of a capture.

    It does not look through memory, and LLVM removes the detour.
    """
    end = ops_in(update.entry_block)[-1]
    if len(ops_in(update.entry_block)) == 1:  # It is folded already.
        (old,), (new,) = update.entry_block.arguments, end.operands
        true = arith.constant(builder, True, types.I1)
        other = fir.ZeroBits.create(builder, result_type=new.type).result if new == old else old
        kept = arith.Select.create(Builder.before(end), true, new, other)
        replace_uses(new, kept.result, within=[end])
    for value in values_from_above(update.region):
        slot = fir.alloca(builder, value.type)
        fir.store(builder, value, slot)
        replace_uses(value, fir.load(builder, slot), inside=update)


def _convert_afterwards(read: acc.AtomicRead, atomic: ir.Operation) -> None:
    source, target = (types.pointee(type_of(address)) for address in (read.x, read.v))
    if source != target:
        slot, after = fir.alloca(Builder.before(atomic), source), Builder.after(atomic)
        assign(after, fir.load(after, slot), read.v)
        read.v = slot


def assign(builder: Builder, value: Value, address: Value) -> None:
    target = types.pointee(type_of(address))
    fir.store(builder, fir.convert(builder, value, target), address)


def _as_openmp(step: Step, builder: Builder) -> Op:
    if isinstance(step, acc.AtomicRead):
        type = types.pointee(type_of(step.x))
        return omp.AtomicRead.create(builder, step.x, step.v, element_type=type)
    if isinstance(step, acc.AtomicWrite):
        return omp.AtomicWrite.create(builder, step.x, step.expr)
    update = omp.AtomicUpdate.create(builder, step.x)
    inside = Builder.in_new_block(update.region, step.entry_block.arguments.types)
    omp.Yield.create(inside, move_body(step.entry_block, inside, list(inside.block.arguments)))
    return update


def _as_plain_code(step: Step, builder: Builder) -> None:
    if isinstance(step, acc.AtomicRead):
        assign(builder, fir.load(builder, step.x), step.v)
    elif isinstance(step, acc.AtomicWrite):
        assign(builder, step.expr, step.x)
    else:
        (new,) = move_body(step.entry_block, builder, [fir.load(builder, step.x)])
        assign(builder, new, step.x)
