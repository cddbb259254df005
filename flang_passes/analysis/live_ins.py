"""The values that the regions of an op take from outside."""

from __future__ import annotations

from mlir import ir

from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import walk

OFFLOAD_REGIONS = ("acc.parallel", "acc.serial", "acc.kernels", "cuf.kernel")
"""The ops whose region is outlined for a device, and which take values from outside unlisted."""

LiveIns = dict[Value, list[ir.Operation]]


def live_ins(op: AnyOp) -> LiveIns:
    """Each with the ops inside that use it, in MLIR's order: inner ops first.

    With these, replacing a value inside takes no time for its uses elsewhere.
    """
    *inner, outer = walk(op, post_order=True)
    used: LiveIns = {}
    defined: set[Value] = set()
    for user in inner:
        for value in user.operands:
            used.setdefault(value, []).append(user)
        defined.update(user.results)
    for holder in (*inner, outer):
        if len(holder.regions):
            defined.update(a for region in holder.regions for b in region for a in b.arguments)
    return {value: users for value, users in used.items() if value not in defined}


def inputs_of(op: AnyOp) -> list[Value]:
    """The operands of an op, and then its live-ins."""
    op = op.operation
    return [*op.operands, *(live_ins(op) if len(op.regions) else ())]
