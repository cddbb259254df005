"""The storage behind an `acc.private_local`, and whether shared memory can hold it.

Where a function takes a `compute_region`, it defaults to the one around the op.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from itertools import takewhile

from mlir import ir

from flang_passes import acc, fortran, func, types, value_bounds
from flang_passes import AnyType, Error, Value
from flang_passes import ancestors, defining_op, enclosing, memref_shape, owner_of, position_of
from flang_passes import to_type, type_of, users
from flang_passes.openacc.utils.dimensions import (
    ParDim,
    canonical_par_dims,
    launch_widths,
    par_dims,
    required_par_dims,
)
from flang_passes.openacc.utils.policy import DEFAULT_POLICY, MappingPolicy
from flang_passes.openacc.utils.preconditions import precondition_error, require_op

_REGION = "acc.compute_region"


class Verdict(Enum):
    SHARED = "shared"
    """It may go in shared memory."""
    NOT_SHARED = "not shared"
    UNSUPPORTED = "unsupported"
    """It belongs in shared memory, but its number of copies is only known at run time."""


@dataclass(frozen=True)
class SharedMemoryDecision:
    verdict: Verdict
    reason: str
    copies: int | None = None
    """How many a block needs, if the verdict is `SHARED`."""


def _region(private_local: ir.Operation, given: ir.Operation | None) -> ir.Operation:
    require_op(private_local, "acc.private_local")
    region = enclosing(private_local, _REGION) if given is None else given
    if region is None:
        raise precondition_error(
            f"'acc.private_local' must be inside an '{_REGION}'", private_local
        )
    require_op(region, _REGION)
    return region


def privatize_op(
    private_local: ir.Operation, compute_region: ir.Operation | None = None
) -> ir.Operation:
    """The `acc.privatize` that makes the handle, inside the region or as one of its inputs."""
    region = _region(private_local, compute_region)
    handle = acc.PrivateLocal(private_local).privatized
    if defining_op(handle) is None:
        owner = acc.ComputeRegion.of(owner_of(handle)) or acc.ComputeRegion(region)
        passed = [*owner.launch_args, *owner.input_args]
        if (position := ir.BlockArgument(handle).arg_number) < len(passed):
            handle = passed[position]
    if (privatize := defining_op(handle, acc.Privatize)) is None:
        raise precondition_error(
            "the handle must come directly from 'acc.privatize'", private_local
        )
    return privatize.operation


def private_base_type(handle: Value) -> types.Type:
    """The `T` of a value of type `!acc.private_type<T>`."""
    type = type_of(handle)
    if not isinstance(type, types.Wrapper) or type.name != "!acc.private_type":
        raise precondition_error(
            f"a handle must be an '!acc.private_type', not '{type}'", owner_of(handle)
        )
    return type.element


def private_base_memref_type(base: AnyType, op: ir.Operation) -> ir.MemRefType:
    """The memref that holds a variable of a pointer-like type. `op` is any op of the module."""
    if isinstance(native := to_type(base, op.context), ir.MemRefType):
        return native
    pointer = type_of(native)
    if isinstance(pointer, types.Pointer) and pointer.name != "!fir.llvm_ptr":
        data = pointer.element
        shape = data.shape if isinstance(data, types.Array) else ()
        element = types.element_type(data)
        if isinstance(element, types.Numbered) and element.name == "!fir.logical":
            element = types.Integer(
                fortran.kind_width(fortran.kind_map(op), element.name, element.number)
            )
        if shape is not None and element.name in ("integer", "index", "float", "complex", "vector"):
            dynamic = ir.ShapedType.get_dynamic_size()
            extents = [dynamic if extent is None else extent for extent in reversed(shape)]
            return ir.MemRefType.get(extents, to_type(element, op.context), loc=op.location)
    raise precondition_error(
        f"the base type must have a ranked memref form, which '{pointer}' has not", op
    )


def _base_memref(private_local: ir.Operation) -> ir.MemRefType:
    base = private_base_type(acc.PrivateLocal(private_local).privatized)
    return private_base_memref_type(base, private_local)


def private_local_par_dims(
    private_local: ir.Operation, compute_region: ir.Operation | None = None
) -> list[ParDim]:
    """The dimensions that each have their own copy, as a canonical list."""
    region = _region(private_local, compute_region)
    around = list(ancestors(private_local))
    inside = takewhile(lambda op: op != region, around if region in around else ())
    scopes = [*(op for op in inside if op.name == "scf.parallel"), region]
    dims = [dim for scope in scopes for dim in par_dims(scope) or ()]
    dims = dims or [dim for dim in launch_widths(region) if dim.is_block]
    return canonical_par_dims([*dims, *_reduced_over(private_local.result)])


def _reduced_over(storage: Value) -> list[ParDim]:
    dims: list[ParDim] = []
    accumulates = users(storage, acc.ReductionAccumulate)
    for accumulate in accumulates:
        if accumulate.memref == storage:
            dims += par_dims(accumulate) or ()
    for combine in users(storage, acc.ReductionCombine):
        if combine.src_memref == storage:
            dims += required_par_dims(combine)
    for region in users(storage, acc.ReductionCombineRegion):
        if region.src_var == storage:
            dims += par_dims(accumulates[0] if accumulates else region) or ()
    return dims


def shared_memory_decision(
    private_local: ir.Operation,
    compute_region: ir.Operation | None = None,
    *,
    policy: MappingPolicy = DEFAULT_POLICY,
) -> SharedMemoryDecision:
    """Whether private storage may go in shared memory, and why."""
    region = _region(private_local, compute_region)
    if reason := _obstacle(private_local, region, policy):
        return SharedMemoryDecision(Verdict.NOT_SHARED, reason)
    if not any(map(policy.is_worker, private_local_par_dims(private_local, region))):
        return SharedMemoryDecision(Verdict.SHARED, "one copy for the gang", 1)
    if (width := launch_widths(region).get(policy.worker_dim())) is None:
        return SharedMemoryDecision(Verdict.NOT_SHARED, "the number of workers is not given")
    if (workers := value_bounds.proven_constant(width)) is None:
        return SharedMemoryDecision(Verdict.UNSUPPORTED, "the number of workers is not a constant")
    return SharedMemoryDecision(Verdict.SHARED, "one copy for each worker", workers)


def _obstacle(private_local: ir.Operation, region: ir.Operation, policy: MappingPolicy) -> str:
    function = enclosing(region, func.AnyFunction)
    if function is not None and "acc.specialized_routine" in function.attributes:
        return "it is in a device routine"
    if ParDim.THREAD_X in (par_dims(privatize_op(private_local, region)) or ()):
        return "it is privatized along thread_x"
    dims = private_local_par_dims(private_local, region)
    if any(map(policy.is_vector, dims)):
        return "each vector lane has its own copy"
    gang, worker = any(map(policy.is_gang, dims)), any(map(policy.is_worker, dims))
    if not gang and not worker:
        return "it is private to neither a gang nor a worker"
    accumulated = bool(users(private_local.result, acc.ReductionAccumulate))
    shape = memref_shape(_base_memref(private_local))
    if not gang and (accumulated or not shape):
        return f"it is a worker's {'accumulator' if accumulated else 'scalar'}"
    if None in shape:
        return "an extent is only known at run time"
    if not _is_plain_memref(private_local.result.type):
        return "it is not used as a memref with the default layout and memory space"
    if gang and worker and not accumulated:
        return "it is private to both gang and worker, and not an accumulator"
    return ""


def _is_plain_memref(type: ir.Type) -> bool:
    if not isinstance(type, ir.MemRefType) or type.memory_space is not None:
        return False
    return type.affine_map == ir.AffineMap.get_identity(type.rank, type.context)


def is_shared_memory_candidate(
    private_local: ir.Operation,
    compute_region: ir.Operation | None = None,
    *,
    policy: MappingPolicy = DEFAULT_POLICY,
    strict: bool = False,
) -> bool:
    """Whether the verdict is `SHARED`. If `strict`, `UNSUPPORTED` raises a located `Error`."""
    verdict = shared_memory_decision(private_local, compute_region, policy=policy).verdict
    if strict and verdict is Verdict.UNSUPPORTED:
        raise Error(
            "not yet implemented: worker-private variables in shared memory require"
            " compile-time constant num_workers",
            position_of(private_local.location),
        )
    return verdict is Verdict.SHARED


def shared_memory_upper_bound_bytes(
    private_local: ir.Operation,
    compute_region: ir.Operation | None = None,
    *,
    policy: MappingPolicy = DEFAULT_POLICY,
) -> int | None:
    """The bytes of all copies. None if it is no candidate, or its element has no size."""
    copies = shared_memory_decision(private_local, compute_region, policy=policy).copies
    if copies is None or (layout := fortran.data_layout(private_local)) is None:
        return None
    size = layout.size_of(_base_memref(private_local))
    return None if size is None else size.bytes * copies
