"""CUDA Fortran's ops."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects.types import I64, Box, Pointer, is_trivial, pointee
from flang_passes.ir.traversal import defining_op, enclosing
from flang_passes.verifier.checks import context, signature, symbols
from flang_passes.verifier.checks.subject import Subject, attribute_at, shown

_CONSTANTS = (
    "arith.constant",
    "complex.constant",
    "index.constant",
    "llvm.mlir.constant",
    "ub.poison",
)


@signature("cuf.alloc", "cuf.free")
def memory_kind(op: Subject) -> None:
    op.require(
        op.get("data_attr") in ("device", "managed", "pinned", "unified", "shared"),
        "expect device, managed, pinned or unified cuda attribute",
    )


@signature("cuf.allocate", "cuf.deallocate")
def descriptor_and_status(op: Subject) -> None:
    article = "a " * (op.name == "cuf.allocate")
    op.require(
        isinstance(pointee(op.type("box")), Box),
        f"expect box to be a reference to {article}class or box type value",
    )
    if (message := op.optional_type("errmsg")) is not None:
        boxed = pointee(message).name == "!fir.box"
        op.require(boxed, "expect errmsg to be a reference to/or a box type value")
        op.require(op.has("hasStat"), "expect stat attribute when errmsg is provided")


@signature("cuf.allocate")
def allocate(op: Subject) -> None:
    op.refuse(
        op.count("pinned") and op.count("stream"),
        "pinned and stream cannot appears at the same time",
    )
    op.require(
        all(isinstance(pointee(source), Box) for source in op.types("source")),
        "expect source to be a reference to/or a class or box type value",
    )


@signature("cuf.allocate", "cuf.kernel", "cuf.kernel_launch", "cuf.stream_cast")
def stream(op: Subject) -> None:
    if isinstance(stream := op.optional_type("stream"), Pointer):
        op.require(stream.element == I64, "stream is expected to be an i64 reference")


@signature("cuf.data_transfer")
def data_transfer(op: Subject) -> None:
    source, target = op.type("src"), op.type("dst")
    op.refuse(
        op.count("shape") and not isinstance(source, Pointer) and not isinstance(target, Pointer),
        "shape can only be specified on data transfer with references",
    )


@context("cuf.data_transfer")
def transferred(op: Subject) -> None:
    source = op.type("src")
    if isinstance(source, Pointer | Box) or source.name in ("!fir.boxchar", "!fir.boxproc"):
        return
    if not is_trivial(source) or defining_op(op.value("src"), *_CONSTANTS) is None:
        target = op.type("dst")
        problem = "expect src and dst to be references or descriptors or src to be a constant"
        op.fail(f"{problem}: {shown(source)} - {shown(target)}")


@signature("cuf.kernel")
def kernel(op: Subject) -> None:
    op.require(
        op.count("lowerbound") == op.count("upperbound") == op.count("step"),
        "expect same number of values in lowerbound, upperbound and step",
    )
    operators = op.listed("reduceAttrs")
    op.require(
        len(operators) == op.count("reduceOperands"),
        "expect same number of values in reduce operands and reduce attributes",
    )
    op.require(
        all(getattr(operator, "name", "") == "fir.reduce_attr" for operator in operators),
        "expect reduce attributes to be ReduceAttr",
    )


@symbols("cuf.register_kernel")
def register_kernel(op: Subject) -> None:
    path = op.get("name").path
    op.refuse(path[0] == path[-1], "expect a module and a kernel name")
    known = op.symbols
    host = enclosing(op.operation, "builtin.module") or op.operation
    module = known.lookup(host, path[0])
    if module is not None and module.name == "gpu.binary":
        return
    if module is None or module.name != "gpu.module":
        op.fail("gpu module not found")
    function = known.lookup(module, path[-1])
    if function is None or function.name not in ("gpu.func", "llvm.func"):
        op.fail("device function not found")
    if not isinstance(attribute_at(function.attributes, "gpu.kernel"), ir.UnitAttr):
        what = "kernel gpu.func" if function.name == "gpu.func" else "gpu.kernel llvm.func"
        op.fail(f"only {what} can be registered")
