"""The pass `omp-stack-to-shared`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, llvm, omp, types
from flang_passes import Builder, InvalidOperation, Pass, Report, Value
from flang_passes import clone, defining_op, dominance, enclosing, erase, find, is_a, is_constant
from flang_passes import is_terminator, last_op, loops, ops_in, replace, type_of, users
from flang_passes.openmp.utils.constructs import is_openmp
from flang_passes.openmp.utils.declare_target import declare_target, is_device_module
from flang_passes.openmp.utils.privatizers import privatized, reads_original

_CALLS = ("llvm.call", "llvm.invoke", "func.call")
# After these, the address may be anywhere: in a descriptor, for example.
_ESCAPES = (*_CALLS, "llvm.insertvalue", "llvm.ptrtoint", "llvm.select", "llvm.br", "llvm.cond_br")
# The nests of constructs that every thread of a kernel runs from its start.
_SPMD_NESTS = (
    ["omp.teams", "omp.parallel", "omp.distribute", "omp.wsloop"],
    ["omp.parallel", "omp.wsloop"],
    ["omp.teams", "omp.loop"],
)


@dataclass(frozen=True)
class OmpStackToShared(Pass):
    """On the device, move each stack slot that a parallel region may use to shared memory."""

    name = "omp-stack-to-shared"

    def run(self, function: llvm.Func, report: Report) -> None:
        module = enclosing(function, builtin.Module)
        if module is None or not is_device_module(module):
            return
        for slot in find(function, llvm.Alloca):
            if _is_run_by_one_thread(slot, function) and _reaches_other_threads(slot.result):
                report.passed(slot, "the variable is moved to shared memory")
                report.count("slots moved")
                _move_to_shared_memory(slot)


def _is_run_by_one_thread(slot: llvm.Alloca, function: llvm.Func) -> bool:
    if (construct := enclosing(slot, "omp.parallel", "omp.target")) is None:
        clauses = declare_target(function)
        return clauses is not None and clauses.device_type != "host"
    return (target := omp.Target.of(construct)) is not None and _is_generic(target)


def _is_generic(target: omp.Target) -> bool:
    if target.bare or target.kernel_type is not None:
        return target.kernel_type == "generic"
    # LLVM 22 does not say. A kernel is SPMD if it is nothing but one parallel loop.
    nest: list[str] = []
    construct = target.operation
    while nest not in _SPMD_NESTS:
        ops = [op for block in construct.regions[0] for op in ops_in(block)]
        inner = [op for op in ops if is_openmp(op) and not is_terminator(op)]
        if len(construct.regions[0].blocks) != 1 or len(inner) != 1 or not len(inner[0].regions):
            return True
        if any(op.name in _CALLS for op in ops):
            return True
        construct = inner[0]
        nest.append(construct.name)
    return False


def _reaches_other_threads(address: Value) -> bool:
    for user in users(address):
        if is_a(user, llvm.Addrspacecast, llvm.Getelementptr):
            is_shared = _reaches_other_threads(user.result)
        elif user.name in _ESCAPES or ((store := llvm.Store.of(user)) and store.value == address):
            is_shared = True
        else:
            is_parallel = is_a(user, omp.Parallel) or enclosing(user, omp.Parallel) is not None
            is_shared = is_parallel and not _is_only_privatized(address, user)
        if is_shared:
            return True
    return False


def _is_only_privatized(address: Value, construct: ir.Operation) -> bool:
    harmless = [v for v, p in privatized(construct) if v == address and not reads_original(p)]
    return len(harmless) == sum(value == address for value in construct.operands)


def _move_to_shared_memory(slot: llvm.Alloca) -> None:
    casts = _casts_to_generic(slot)
    builder, size, ends = _lifetime(slot)
    layout = {"mem_elem_type": slot.elem_type, "mem_alignment": slot.alignment}
    shared = builder.create(
        "omp.alloc_shared_mem", [size], results=[types.LLVM_PTR], attributes=layout
    )
    for end in ends:
        Builder.before(end, slot.location).create(
            "omp.free_shared_mem", [size, shared.result], attributes=layout
        )
    for cast in casts:
        replace(cast, shared.result)
    if casts:
        erase(slot)
    else:
        replace(slot, shared.result)


def _casts_to_generic(slot: llvm.Alloca) -> list[ir.Operation]:
    """A slot in an address space of its own, as on AMD's GPUs, is used through these."""
    if type_of(slot.result) == types.LLVM_PTR:
        return []
    casts = users(slot.result)
    if not all(
        is_a(op, llvm.Addrspacecast) and type_of(op.result) == types.LLVM_PTR for op in casts
    ):
        raise InvalidOperation(
            slot.operation, "needs shared memory, but is used in its own address space"
        )
    return casts


def _lifetime(slot: llvm.Alloca) -> tuple[Builder, Value, list[ir.Operation]]:
    """Where to allocate, how many elements, and the terminators before which to free."""
    region, size = slot.block.region, slot.array_size
    exits = [end for end in filter(None, map(last_op, region)) if not len(end.successors)]
    after = [end for end in exits if dominance(slot).op_dominates(slot.operation, end)]
    is_always_freed = all(end in after or is_a(end, llvm.Unreachable) for end in exits)
    if is_always_freed and not any(slot.block in loop.blocks for loop in loops(region)):
        return Builder.before(slot), size, after
    if (count := defining_op(size)) is None or not is_constant(count):
        problem = "needs shared memory, but has a variable size in a branch or a loop"
        raise InvalidOperation(slot.operation, problem)
    start = Builder.at_start(region.blocks[0], slot.location)
    return start, clone(count, start.point).result, exits
