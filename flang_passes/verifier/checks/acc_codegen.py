"""The ops that LLVM main lowers OpenACC to on the way to a GPU."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects.arith import constant_value
from flang_passes.ir.traversal import defining_op, enclosing
from flang_passes.verifier.checks import context, signature
from flang_passes.verifier.checks.acc_data import check_var_type
from flang_passes.verifier.checks.subject import Subject, element_behind, types_of


@context("acc.compute_region")
def compute_region(op: Subject) -> None:
    for value in op.values("launchArgs"):
        op.refuse(
            defining_op(value, "acc.par_width") is None,
            "launch arguments must be results of acc.par_width operations",
        )
    wanted, found = op.count("launchArgs") + op.count("inputArgs"), len(op.arguments())
    op.require(wanted == found, f"expected {wanted} block arguments (launch + input), got {found}")


@signature("acc.kernel_environment")
def queues(op: Subject) -> None:
    op.refuse(
        op.has("asyncOnly") and op.count("asyncOperand"),
        "async-only cannot appear with async operand",
        prefix=False,
    )
    op.refuse(
        op.has("waitOnly") and (op.count("waitOperands") or op.count("waitDevnum")),
        "wait-only cannot appear with wait operands or devnum",
        prefix=False,
    )
    op.refuse(
        op.count("asyncOperand") > 1 and not op.has("asyncOperandsDeviceType"),
        "has several async operands but no device types for them",
    )


@signature("acc.gpu_shared_memory")
def shared_memory(op: Subject) -> None:
    for name in "num_copies", "static_upper_bound_bytes":
        op.require(op.get(name) > 0, f"{name} must be positive")
    scaling, fixed = (f"dynamic_shared_memory_{part}_bytes" for part in ("scaling", "fixed"))
    op.require(
        op.has(scaling) == op.has(fixed),
        f"{scaling} and {fixed} must both be present or both be absent",
    )
    for name in scaling, fixed:
        op.refuse(op.has(name) and op.get(name) < 0, f"{name} must be non-negative")
    result = op.operation.result.type
    space = result.memory_space if isinstance(result, ir.MemRefType) else None
    workgroup = "#gpu.address_space<workgroup>"
    op.require(str(space) == workgroup, f"result memref must use {workgroup}")


@context("acc.predicate_region")
def predicate_region(op: Subject) -> None:
    op.require(op.blocks(), "region needs to have at least one block")
    op.refuse(op.arguments(), "region cannot have any arguments")
    op.refuse(
        enclosing(op.operation, "acc.compute_region") is None,
        "must be nested within an acc.compute_region operation",
    )


@context("acc.reduction_init")
def reduction_init(op: Subject) -> None:
    for end in op.ends()[:1]:
        if end.name == "acc.yield":
            yielded = types_of(end.operands)
            op.require(len(yielded) == 1, "region must yield exactly one value (private storage)")
            op.require(yielded == op.types("var"), "yielded value type must match var type")


@signature("acc.reduction_combine", "acc.reduction_combine_region")
def combined_types(op: Subject) -> None:
    target, source = (value.type for value in op.operands)
    if target == source:
        return
    if not isinstance(target, ir.MemRefType) or not isinstance(source, ir.MemRefType):
        op.fail("destination and source of different types must be ranked memrefs")
    op.require(target.shape == source.shape, "destination and source must have the same shape")
    op.require(
        str(target.memory_space) == str(source.memory_space),
        "destination and source must be in the same memory space",
    )


@context("acc.reduction_combine_region")
def combine_region(op: Subject) -> None:
    op.refuse(
        any(end.name == "acc.yield" and len(end.operands) for end in op.ends()[:1]),
        "region must be terminated by acc.yield with no operands",
    )


@signature("acc.reduction_accumulate")
def accumulated_type(op: Subject) -> None:
    element = element_behind(op.value("memref"))
    op.require(element, "pointer-like destination must have an element type")
    op.require(element == op.type("value"), "pointer-like element type must match value type")


@signature("acc.reduction_accumulate", "acc.reduction_accumulate_array")
def accumulated_dimensions(op: Subject) -> None:
    op.require(op.get("par_dims"), "par_dims must specify at least one parallel dimension")


@signature("acc.map_info")
def map_info(op: Subject) -> None:
    check_var_type(op, prefix=True)
    op.refuse((op.get("elementSize") or 0) < 0, "elementSize must be non-negative")
    kinds = op.flags("descKind")
    op.refuse(op.count("desc") and not kinds, "desc requires a descKind other than none")
    op.refuse(op.count("bounds") and "openacc" not in kinds, "bounds require descKind openacc")


@context("acc.map_info")
def map_size(op: Subject) -> None:
    for size in op.values("size"):
        op.refuse((constant_value(size) or 0) < -1, "size must be -1, 0, or a positive byte count")
