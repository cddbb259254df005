"""The OpenMP ops that came after LLVM 22."""

from __future__ import annotations

from flang_passes.ir.traversal import enclosing, ops_in
from flang_passes.verifier.checks import context, signature, symbols
from flang_passes.verifier.checks.subject import Subject


@signature("omp.error")
def error(op: Subject) -> None:
    op.refuse(
        op.has("message") and op.count("message_expr"),
        "the message must be provided either as a constant `message` attribute"
        " or as a `message_expr` operand, but not both",
    )


@signature("omp.declare_simd")
def declare_simd(op: Subject) -> None:
    op.refuse(
        op.has("inbranch") and op.has("notinbranch"),
        "cannot have both 'inbranch' and 'notinbranch'",
    )


@context("omp.taskloop.context")
def taskloop_context(op: Subject) -> None:
    inner = [each.name for block in op.blocks() for each in ops_in(block)]
    count = inner.count("omp.taskloop.wrapper")
    op.require(
        count == 1,
        "expected exactly 1 TaskloopWrapperOp directly nested in the region,"
        f" but {count} were found",
    )


@context("omp.taskloop.wrapper")
def taskloop_wrapper(op: Subject) -> None:
    op.refuse(
        enclosing(op.operation, "omp.taskloop.context") is None,
        "expected to be nested in a taskloop context op",
    )


@signature("omp.fuse")
def fuse(op: Subject) -> None:
    loops = op.count("applyees")
    op.require(loops > 1, "must apply to at least two loops")
    op.require(op.has("first") == op.has("count"), "requires both 'first' and 'count', or neither")
    fused = op.get("count") if op.has("count") else loops
    op.refuse(
        op.has("first") and op.get("first") + fused - 1 > loops,
        "the numbers of applyees must be at least first minus one plus count attributes",
    )
    op.require(
        op.count("generatees") in (0, loops + 1 - fused),
        "the number of generatees must be the number of applyees plus one minus count",
    )


@symbols("omp.groupprivate")
def groupprivate(op: Subject) -> None:
    reference = op.native("sym_name")
    assert reference is not None
    found = op.symbol(reference, "fir.global", "llvm.mlir.global", "memref.global")
    op.refuse(
        found is None, f"expected symbol reference '{reference}' to point to a global variable"
    )
