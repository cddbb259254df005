"""The steps that all host code takes, whether it runs the gangs itself or launches kernels."""

from __future__ import annotations

from mlir import ir

from flang_passes import InvalidOperation, Op, Report, acc, func
from flang_passes import find, inline_body, set_attribute, walk
from flang_passes.backends.host import atomics, control_flow, data, large_copies
from flang_passes.openacc.utils.host_code import forward_descriptors


def require_lowered(module: ir.Operation, pipeline: str, *more: type[Op]) -> None:
    for construct in find(module, acc.PrivatizingConstruct, *more):
        raise InvalidOperation(construct, f"is not lowered yet; run '{pipeline}' first")


def finish(module: ir.Operation, report: Report, *, threads: bool) -> None:
    """Lower what is left of reductions, atomics and loops. Any other OpenACC is an error."""
    for function in find(module, func.Func):
        large_copies.move_to_heap_in_function(function)
    for combine in find(module, acc.ReductionCombineRegion):
        inline_body(combine)
    for init in find(module, acc.ReductionInit):
        inline_body(init)
    forward_descriptors(module)
    atomics.lower(module, threads)
    control_flow.lower(module)
    data.remove_declarations(module)
    for op in walk(module):
        if op.name.startswith("acc.") and op.name not in ("acc.yield", "acc.terminator"):
            report.error(op, f"'{op.name}' cannot be lowered to host code")
        for name in [name for name in op.attributes if name.startswith("acc.")]:
            set_attribute(op, name, None)
