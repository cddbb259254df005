"""Splitting a target region into one kernel for each `omp.teams`, with host code between them."""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from flang_passes import builtin, fir, llvm, omp, types
from flang_passes import Builder, IRMapping, Value
from flang_passes import add_block, add_clause_operand, ancestor_in, clone, clone_without_regions
from flang_passes import defining_op, enclosing, erase, find, inputs_of, is_a, move_before, next_op
from flang_passes import operands_first, ops_in, replace, replace_uses, type_of, users
from flang_passes.openmp.utils.declare_target import is_device_module
from flang_passes.openmp.utils.host_values import outer_values

from .assignments import assignment_of, copy_on_device, default_device
from .legality import is_recomputable


def split_target(target: omp.Target) -> None:
    """The target is taken apart from its start, so it always holds what is still to be done."""
    _move_into_target_data(target)
    for teams in ops_in(target.entry_block, omp.Teams):
        _split_off(target, _ops_before(teams), teams)
        if is_a(next_op(teams), omp.Terminator):
            break
        erase(teams)
    else:
        _copy_to_host(target, ops_in(target.entry_block)[:-1])
    erase(target)


def _move_into_target_data(target: omp.Target) -> None:
    """Data moves once, around all the kernels."""
    builder = Builder.before(target)
    copies: IRMapping = {}
    # Flang lists members after their parents, whose copies have to use those of the members.
    for entry in operands_first(_maps(target.map_vars), lambda entry: _maps(entry.members)):
        copy = clone(entry, builder.point, copies)
        if entry.map_capture_type == "ByRef":
            copy.map_type = "storage"
    moving = [entry.result for entry in _maps(target.map_vars) if entry.map_capture_type == "ByRef"]
    data = omp.TargetData.create(
        builder, device=target.device, if_expr=target.if_expr, map_vars=moving
    )
    target.map_vars = [copies[value] for value in target.map_vars]
    move_before(target, omp.Terminator.create(Builder.in_new_block(data.region)))


def _maps(values: list[Value]) -> list[omp.MapInfo]:
    return [entry for value in values if (entry := defining_op(value, omp.MapInfo)) is not None]


def _split_off(target: omp.Target, before: list[ir.Operation], teams: omp.Teams) -> None:
    """Run the ops before the teams on the host, and the teams in a kernel.

    Of those ops the target keeps the ones that later code needs and can compute again. Other
    values come to it through mapped stack slots.
    """
    recomputed, given = _needed_later(target, before)
    builder = Builder.before(target)
    values = [value for op in given for value in op.results]
    slots = [_mapped_slot(builder, type_of(value)) for value in values]
    on_host = _copy_to_host(target, before)
    for value, slot in zip(values, slots, strict=True):
        _store(builder, on_host[value], slot.var_ptr)

    (nest,) = ops_in(find(teams, omp.Wsloop)[0].entry_block, omp.LoopNest)
    bounds = (*nest.loop_lower_bounds, *nest.loop_upper_bounds, *nest.loop_steps)
    host_bounds = [on_host[bound] for bound in bounds]

    start = Builder.at_start(target.entry_block)
    for value, slot in zip(values, slots, strict=True):
        argument = add_clause_operand(target, "map_vars", slot.result, location=value.location)
        assert argument is not None
        replace_uses(value, _load(start, argument, type_of(value)))
    erase(*(op for op in before if op not in recomputed))
    _add_kernel(target, teams, host_bounds)


def _needed_later(
    target: omp.Target, before: list[ir.Operation]
) -> tuple[set[ir.Operation], list[ir.Operation]]:
    """Of the first ops, those to compute again, and those whose results have to be passed on."""
    early = set(before)
    recomputable = {op for op in before if is_recomputable(op, target)}

    def is_used_later(op: ir.Operation) -> bool:
        found = (user for value in op.results for user in users(value))
        return any(ancestor_in(target.region, user) not in early for user in found)

    def sources(op: ir.Operation) -> Iterable[ir.Operation]:
        return filter(None, map(defining_op, inputs_of(op))) if op in recomputable else ()

    needed = operands_first(filter(is_used_later, before), sources)
    return recomputable.intersection(needed), [op for op in needed if op not in recomputable]


def _add_kernel(target: omp.Target, teams: omp.Teams, host_bounds: list[Value]) -> None:
    """A copy of the target as far as the teams."""
    kernel = omp.Target(clone_without_regions(target, Builder.before(target).point))
    arguments = list(target.entry_block.arguments)
    block = add_block(kernel.region, [a.type for a in arguments], [a.location for a in arguments])
    copies: IRMapping = dict(zip(arguments, block.arguments, strict=True))
    body = Builder.at_end(block)
    for op in [*_ops_before(teams), teams.operation]:
        clone(op, body.point, copies)
    omp.Terminator.create(body)
    if kernel.kernel_type is not None:
        kernel.kernel_type = "spmd"
    module = enclosing(kernel, builtin.Module)
    if module is None or not is_device_module(module):
        # The host needs the trip count to launch the kernel.
        nest = find(kernel, omp.LoopNest)[0]
        bounds = (add_clause_operand(kernel, "host_eval_vars", bound) for bound in host_bounds)
        nest.loop_lower_bounds, nest.loop_upper_bounds, nest.loop_steps = (
            [bound] for bound in bounds if bound is not None
        )


def _ops_before(teams: omp.Teams) -> list[ir.Operation]:
    ops = ops_in(teams.block)
    return ops[: ops.index(teams.operation)]


def _copy_to_host(target: omp.Target, ops: list[ir.Operation]) -> IRMapping:
    """Copy ops in front of the target. Their heap and their assignments stay on the device."""
    builder = Builder.before(target)
    device = target.device
    needs_device = any(is_a(op, fir.Allocmem, fir.Freemem) or assignment_of(op) for op in ops)
    if device is None and needs_device:
        device = default_device(builder)
    elif device is None:
        # Nothing uses this, but LLVM's output has it.
        device = llvm.MlirConstant.create(builder, value=0, result_type=types.I32).result
    copies = outer_values(target, builder)
    for op in ops:
        copy = clone(op, builder.point, copies)
        here = Builder.before(copy)
        if (allocation := fir.Allocmem.of(copy)) is not None:
            copies[op.result] = _allocate_on_device(here, allocation, device)
        elif (free := fir.Freemem.of(copy)) is not None:
            omp.TargetFreemem.create(here, device, fir.convert(here, free.heapref, types.I64))
            erase(free)
        elif assignment_of(copy) is not None:
            copy_on_device(fir.Call(copy), device)
    return copies


def _allocate_on_device(builder: Builder, allocation: fir.Allocmem, device: Value) -> Value:
    bits = omp.TargetAllocmem.create(
        builder,
        device,
        allocation.typeparams,
        allocation.shape,
        in_type=allocation.in_type,
        uniq_name=allocation.uniq_name,
        bindc_name=allocation.bindc_name,
        result_type=types.I64,
    )
    address = fir.convert(builder, bits.result, allocation.result.type)
    replace(allocation, address)
    return address


def _is_plain_address(type: types.Type) -> bool:
    """FIR has no address of these, so they are kept with the ops of the LLVM dialect."""
    return types.is_reference(type) or type == types.LLVM_PTR


def _mapped_slot(builder: Builder, type: types.Type) -> omp.MapInfo:
    """A stack slot for a value, as a map to the device."""
    if _is_plain_address(type):
        one = llvm.MlirConstant.create(builder, value=1, result_type=types.I32).result
        slot = llvm.Alloca.create(builder, one, elem_type=types.LLVM_PTR).result
        type = types.I32  # No kernel uses the address, which is the host's.
    else:
        slot = fir.alloca(builder, type)
    _, to_device = (
        omp.MapInfo.create(
            builder,
            slot,
            var_type=type,
            map_type=direction,
            map_capture_type="ByRef",
            name_=f"__flang_workdistribute_{direction}",
        )
        for direction in ("from", "to")
    )
    return to_device


def _store(builder: Builder, value: Value, slot: Value) -> None:
    if _is_plain_address(type_of(value)):
        llvm.Store.create(builder, fir.convert(builder, value, types.LLVM_PTR), slot)
    else:
        fir.store(builder, value, slot)


def _load(builder: Builder, slot: Value, type: types.Type) -> Value:
    if _is_plain_address(type):
        return fir.convert(
            builder, llvm.Load.create(builder, slot, result_type=types.LLVM_PTR).result, type
        )
    return fir.load(builder, slot)
