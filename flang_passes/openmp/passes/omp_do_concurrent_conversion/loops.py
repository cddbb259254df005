"""What a `do concurrent` loop uses, found before anything is changed."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from mlir import ir

from flang_passes import fir, types
from flang_passes import Declined, Symbol, Value
from flang_passes import defining_op, find, is_defined_inside, is_inside, is_terminator, last_op
from flang_passes import ops_in, symbols, users, values_from_above

from .scratch import Scratch, shared_writes

Recipe = TypeVar("Recipe", fir.Local, fir.DeclareReduction)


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
    scratch: list[Scratch]
    results: set[Value]
    """The addresses of the scalars that the body writes, and that later code may read."""


def plan(wrapper: fir.DoConcurrent) -> Loop:
    *prelude, last = ops_in(wrapper.entry_block)
    op = fir.DoConcurrentLoop(last)
    if any(not is_defined_inside(v, wrapper) for inner in prelude for v in inner.operands):
        raise Declined("its index variables depend on a value from outside")
    end = last_op(op.region.blocks[len(op.region.blocks) - 1])
    if end is not None and is_terminator(end):
        raise Declined("its last block does not end an iteration")
    temporaries, live_ins, indices = list[fir.Alloca](), list[Value](), _index_variables(op)
    for value in values_from_above(op.region):
        slot = defining_op(value, fir.Alloca)
        if slot and value not in indices and all(is_inside(user, op) for user in users(value)):
            temporaries.append(slot)
            live_ins += slot.operands
        else:
            live_ins.append(value)
    scratch, results = shared_writes(op, [*indices, *(slot.result for slot in temporaries)])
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
        scratch,
        results,
    )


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
        raise Declined(f"there is no '{kind.spec.name}' named '{name.name}'")
    if any(len(region.blocks) > 1 for region in regions_of_each_iteration(recipe)):
        raise Declined(f"'{name.name}' must run in each iteration, but has branches")
    return recipe


def is_initialized_each_iteration(localizer: fir.Local) -> bool:
    """Whether a `local` variable has default values or components to allocate."""
    element = types.element_type(types.unwrap_ref(localizer.type))
    return isinstance(element, types.Record) and bool(find(localizer, fir.Call, fir.Copy))


def regions_of_each_iteration(recipe: fir.Local | fir.DeclareReduction) -> list[ir.Region]:
    """The regions that each iteration runs. For the others, once a thread is enough."""
    if not isinstance(recipe, fir.Local):
        return []
    if is_initialized_each_iteration(recipe):
        return [recipe.init_region, recipe.copy_region, recipe.dealloc_region]
    return [recipe.copy_region]
