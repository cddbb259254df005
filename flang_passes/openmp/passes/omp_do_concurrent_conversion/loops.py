"""What a `do concurrent` loop uses, found before anything is changed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.analysis.dominance import dominance
from flang_passes.dialects import fir, func, hlfir, types
from flang_passes.dialects.ods.constraints import is_trivial
from flang_passes.dialects.ods.traits import is_terminator
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.symbols import Symbol
from flang_passes.ir.traversal import (
    defining_op,
    entry_block,
    find,
    is_a,
    is_defined_inside,
    is_inside,
    last_op,
    operands_first,
    ops_in,
    users,
    values_from_above,
)

Recipe = TypeVar("Recipe", fir.Local, fir.DeclareReduction)


class Unsupported(Exception):
    """Why a loop cannot be converted."""


@dataclass(frozen=True)
class Loop:
    wrapper: fir.DoConcurrent
    op: fir.DoConcurrentLoop
    prelude: list[ir.Operation]
    """The ops in the wrapper before the loop, which allocate and declare variables."""
    indices: list[Value]
    """The addresses of the index variables."""
    bounds: list[Value]
    """The lower bound, the upper bound and the step of each index in turn."""
    temporaries: list[fir.Alloca]
    """The stack slots outside the loop that only its body uses."""
    live_ins: list[Value]
    """All else from outside that the body and the temporaries use."""
    localizers: list[fir.Local]
    reducers: list[fir.DeclareReduction]
    results: set[Value]
    """The shared scalars that only some iterations may write, and that later code may read."""
    racing: list[Value]
    """The shared scalars that the body both writes and reads."""


def plan(wrapper: fir.DoConcurrent) -> Loop:
    *prelude, last = ops_in(wrapper.entry_block)
    op = fir.DoConcurrentLoop(last)
    if any(not is_defined_inside(v, wrapper) for inner in prelude for v in inner.operands):
        raise Unsupported("its index variables depend on a value from outside")
    end = last_op(op.region.blocks[len(op.region.blocks) - 1])
    if end is not None and is_terminator(end):
        raise Unsupported("its last block does not end an iteration")
    temporaries, live_ins, indices = list[fir.Alloca](), list[Value](), _index_variables(op)
    for value in values_from_above(op.region):
        slot = defining_op(value, fir.Alloca)
        if slot and value not in indices and all(is_inside(user, op) for user in users(value)):
            temporaries.append(slot)
            live_ins += slot.operands
        else:
            live_ins.append(value)
    shared = {*live_ins} - {*indices}
    writes: dict[Value, list[ir.Operation]] = {}
    for address, writer in _writes(op):
        if address in shared and is_trivial(types.pointee(type_of(address))):
            writes.setdefault(address, []).append(writer)
    read = {load.memref for load in find(op, fir.Load)} if writes else set()
    return Loop(
        wrapper,
        op,
        prelude,
        indices,
        list(chain(*zip(op.lower_bound, op.upper_bound, op.step, strict=True))),
        temporaries,
        list(dict.fromkeys(live_ins)),
        [_recipe(op, name, fir.Local) for name in op.local_syms or ()],
        [_recipe(op, name, fir.DeclareReduction) for name in op.reduce_syms or ()],
        # What every iteration writes is undefined after the loop.
        {
            variable
            for variable, writers in writes.items()
            if all(writer.block != op.entry_block for writer in writers)
            and _may_be_read_after(op, variable)
        },
        [variable for variable in writes if variable in read],
    )


def _may_be_read_after(op: fir.DoConcurrentLoop, variable: Value) -> bool:
    """Not so for a local variable that is assigned anew on each way from the loop to a use."""
    slot = defining_op(fir.original_def(variable), fir.Alloca)
    if slot is None:
        return True

    def aliases(address: Value) -> list[Value]:
        return [value for user in users(address, fir.AnyDeclare) for value in user.results]

    assignments, reads = list[ir.Operation](), list[ir.Operation]()
    for address in operands_first([slot.result], aliases):
        for user in users(address):
            if is_a(user, fir.Store, hlfir.Assign) and user.operands[0] != address:
                assignments.append(user)
            elif is_a(user, fir.Load, fir.Call):
                reads.append(user)
            elif not is_a(user, fir.AnyDeclare):
                return True  # Its address may be kept.
    precedes = dominance(op.operation).op_dominates
    renewals = [assignment for assignment in assignments if not precedes(assignment, op)]
    return not all(any(precedes(renewal, read) for renewal in renewals) for read in reads)


def _index_variables(op: fir.DoConcurrentLoop) -> list[Value]:
    """Where each iteration stores its indices. In an OpenMP region, that is outside the wrapper."""
    stores = ops_in(op.entry_block, fir.Store)
    addresses = []
    for index in list(op.entry_block.arguments)[: len(op.step)]:
        store = next((s for s in stores if fir.original_def(s.value) == index), None)
        if store and not is_defined_inside(store.memref, op):
            addresses.append(store.memref)
    return addresses


def _recipe(op: fir.DoConcurrentLoop, name: Symbol, kind: type[Recipe]) -> Recipe:
    if (recipe := symbols(op).lookup(op, name, kind)) is None:
        raise Unsupported(f"there is no '{kind.spec.name}' named '{name.name}'")
    if any(len(region.blocks) > 1 for region in renewed_regions(recipe)):
        raise Unsupported(f"'{name.name}' must run in each iteration, but has branches")
    return recipe


def needs_fresh_copy(localizer: fir.Local) -> bool:
    """Whether a `local` variable has default values or components to allocate."""
    element = types.scalar(types.contents(localizer.type))
    return isinstance(element, types.Record) and bool(find(localizer, "fir.call", "fir.copy"))


def renewed_regions(recipe: fir.Local | fir.DeclareReduction) -> list[ir.Region]:
    """The regions that each iteration runs. For the others, once a thread is enough."""
    if not isinstance(recipe, fir.Local):
        return []
    if needs_fresh_copy(recipe):
        return [recipe.init_region, recipe.copy_region, recipe.dealloc_region]
    return [recipe.copy_region]


def _writes(op: fir.DoConcurrentLoop) -> Iterator[tuple[Value, ir.Operation]]:
    """Each address that the body may assign to as a whole, with the op that does."""
    found: list[fir.Store | hlfir.Assign | fir.Call] = find(op, fir.Store, hlfir.Assign, fir.Call)
    for writer in found:
        if isinstance(writer, fir.Call):
            yield from ((argument, writer.operation) for argument in _written_arguments(writer))
        else:
            yield writer.memref if isinstance(writer, fir.Store) else writer.lhs, writer.operation


def _written_arguments(call: fir.Call) -> list[Value]:
    """A pure function writes none, and a pure subroutine states the intent of each."""
    if call.results or call.callee is None:
        return []
    subroutine = symbols(call).lookup(call, call.callee, func.Func)
    if subroutine is None or (body := entry_block(subroutine.regions[0])) is None:
        return call.args
    return [
        argument
        for argument, dummy in zip(call.args, body.arguments, strict=False)
        for declare in users(dummy, fir.AnyDeclare)
        if {"intent_out", "intent_inout"} & {*(declare.fortran_attrs or ())}
    ]
