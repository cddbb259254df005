"""The fold of `scf.if`. MLIR's own would need a copy of all that is in the op."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import arith, scf
from flang_passes.dialects.folds import Folded, Folder
from flang_passes.ir.blocks import move_block
from flang_passes.ir.traversal import defining_op, entry_block


def _if(op: ir.Operation) -> Folded:
    """If the condition is negated, swap the branches."""
    branch = scf.If(op)
    negation = defining_op(branch.condition, arith.Xori)
    otherwise = entry_block(branch.else_region)
    if otherwise is None or negation is None or arith.constant_value(negation.rhs) != 1:
        return None
    branch.condition = negation.lhs
    move_block(branch.entry_block, branch.else_region)
    move_block(otherwise, branch.then_region)
    return ()


FOLDERS: dict[str, Folder] = {"scf.if": _if}
