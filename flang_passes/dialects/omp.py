"""The block arguments that OpenMP clauses declare."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import ops
from flang_passes.ir import Value
from flang_passes.ir.traversal import entry_block

_DECLARING = {
    "omp.target": (
        "has_device_addr_vars",
        "host_eval_vars",
        "in_reduction_vars",
        "map_vars",
        "private_vars",
    ),
    "omp.target_data": ("use_device_addr_vars", "use_device_ptr_vars"),
}


def clause_arguments(op: ir.Operation) -> dict[str, list[tuple[Value, Value]]]:
    """By operand group of an `omp.target` or `omp.target_data`, each operand with its argument."""
    groups = ops.operand_groups(op)
    declaring = {name: groups[name] for name in _DECLARING[op.name]}
    entry = entry_block(ops.region(op, "region"))
    arguments = [] if entry is None else list(entry.arguments)
    if len(arguments) < sum(map(len, declaring.values())):
        # On LLVM main, this clause declares none.
        declaring.pop("in_reduction_vars", None)
    remaining = iter(arguments)
    return {name: list(zip(values, remaining, strict=False)) for name, values in declaring.items()}
