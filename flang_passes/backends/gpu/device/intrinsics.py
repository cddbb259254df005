"""Ops of `gpu` and `nvvm` as calls of LLVM's intrinsics, which Flang passes on as they are."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes import arith, builtin, fir, gpu, llvm, nvvm, types
from flang_passes import AnyType, Builder, InvalidOperation, Value
from flang_passes import get_attribute, replace, typed, walk

_REGISTERS = {
    "gpu.thread_id": "tid",
    "gpu.block_id": "ctaid",
    "gpu.block_dim": "ntid",
    "gpu.grid_dim": "nctaid",
}
_READ_REGISTER = "nvvm.read.ptx.sreg."
_FENCES = {"cta": "membar.cta", "gpu": "membar.gl", "sys": "membar.sys"}
_REDUCTIONS = {"and": types.I1, "or": types.I1, "popc": types.I32}
"""The result of each barrier that combines a predicate."""


def is_collective(op: ir.Operation) -> bool:
    """Whether other threads take part in it, or it orders memory for them."""
    is_register = op.name in _REGISTERS or op.name.startswith(_READ_REGISTER)
    return op.name.startswith(("gpu.", "nvvm.", "llvm.fence")) and not is_register


def call(
    builder: Builder, name: str, arguments: Sequence[Value] = (), results: Sequence[AnyType] = ()
) -> list[Value]:
    """A call of `llvm.nvvm.NAME`."""
    made = llvm.CallIntrinsic.create(
        builder, arguments, intrin=f"llvm.nvvm.{name}", op_bundle_sizes=[], result_types=results
    )
    return list(made.operation.results)


def lower(module: builtin.Module) -> None:
    for op in walk(module):
        if op.name.startswith(("gpu.", "nvvm.")):
            builder = Builder.before(op)
            pairs = zip(_lower(op, builder), op.results, strict=True)
            replace(op, [fir.convert(builder, new, old.type) for new, old in pairs])


def _lower(op: ir.Operation, builder: Builder) -> list[Value]:
    operands, results = list(op.operands), op.results.types
    if register := _REGISTERS.get(op.name):
        name = f"read.ptx.sreg.{register}.{get_attribute(op, 'dimension')}"
        return call(builder, name, results=[types.I32])
    if op.name.startswith(_READ_REGISTER):
        return call(builder, op.name.removeprefix("nvvm."), results=results)
    match typed(op):
        case gpu.Barrier() | nvvm.Barrier0():
            return call(builder, "barrier.cta.sync.aligned.all", [_first_barrier(builder)])
        case nvvm.Barrier() as barrier:
            return _barrier(barrier, builder)
        case nvvm.BarWarpSync():
            return call(builder, "bar.warp.sync", operands)
        case nvvm.ShflSync(return_value_and_is_valid=False) as shuffle:
            return call(builder, f"shfl.sync.{shuffle.kind}.{shuffle.val.type}", operands, results)
        case nvvm.VoteSync() as vote:
            return call(builder, f"vote.{vote.kind}.sync", operands, results)
        case nvvm.MatchSync() as search:
            name = f"match.{search.kind}.sync.{search.val.type}{'p' * (search.kind == 'all')}"
            return call(builder, name, operands, results)
        case nvvm.MemoryBarrier() as fence if fence.scope in _FENCES:
            return call(builder, _FENCES[fence.scope])
    raise InvalidOperation(op, "cannot be lowered for a GPU")


def _first_barrier(builder: Builder) -> Value:
    return arith.constant(builder, 0, types.I32)


def _barrier(barrier: nvvm.Barrier, builder: Builder) -> list[Value]:
    number = _first_barrier(builder) if barrier.barrier_id is None else barrier.barrier_id
    if barrier.reduction_op is not None and barrier.reduction_predicate is not None:
        zero = arith.constant(builder, 0, types.I32)
        holds = arith.compare(builder, "ne", barrier.reduction_predicate, zero)
        name = f"barrier.cta.red.{barrier.reduction_op}.aligned.all"
        return call(builder, name, [number, holds], [_REDUCTIONS[barrier.reduction_op]])
    if barrier.number_of_threads is None:
        return call(builder, "barrier.cta.sync.aligned.all", [number])
    return call(builder, "barrier.cta.sync.aligned.count", [number, barrier.number_of_threads])
