"""The folds of upstream's dialects, by the folders that the bindings contain.

Those have MLIR's own arithmetic for every width and float format. The bindings run them only as
part of their greedy driver, which knows nothing of Flang's ops and bypasses the editing helpers.
So that driver is given a module with a copy of the one op, and what it did is then done to the op.
"""

from __future__ import annotations

from mlir import ir, rewrite

from flang_passes.dialects.folds import Folded
from flang_passes.ir import Value, editing
from flang_passes.ir.cloning import IRMapping, clone
from flang_passes.ir.context import caches
from flang_passes.ir.known_dialects import has_no_python_module
from flang_passes.ir.traversal import ops_in

has_no_python_module("scratch")


class _Scratch:
    """An empty module, and a driver that has no patterns and makes one round."""

    def __init__(self, context: ir.Context) -> None:
        self.location = ir.Location.unknown(context)
        self.module = ir.Operation.create("builtin.module", regions=1, loc=self.location, ip=False)
        self.block = self.module.regions[0].blocks.append()
        self.point = ir.InsertionPoint(self.block)
        self.patterns = rewrite.RewritePatternSet(context).freeze()
        self.config = rewrite.GreedyRewriteConfig()
        self.config.max_iterations = 1
        self.config.enable_constant_cse = False
        self.config.region_simplification_level = rewrite.GreedySimplifyRegionLevel.DISABLED

    def changes(self) -> bool:
        """Run the driver. It raises if its one round changed anything."""
        try:
            rewrite.apply_patterns_and_fold_greedily(self.module, self.patterns, self.config)
        except RuntimeError:
            return True
        return False


def fold(op: ir.Operation) -> Folded:
    if len(op.regions) or not len(op.operands):
        return None
    known = caches(op.context)
    if (scratch := known.get("scratch module")) is None:
        scratch = known["scratch module"] = _Scratch(op.context)
    # The copy has the operands of the op, so a folder sees what defines them.
    copy = op.clone(ip=scratch.point)
    user = ir.Operation.create(
        "scratch.user", operands=list(copy.results), loc=scratch.location, ip=scratch.point
    )
    if not scratch.changes():
        user.erase()
        copy.erase()
        return None
    *made, _ = left = ops_in(scratch.block)
    try:
        return _repeat(op, made, list(user.operands))
    finally:
        for scrap in reversed(left):
            scrap.erase()


def _repeat(op: ir.Operation, made: list[ir.Operation], results: list[Value]) -> Folded:
    """Do to an op what was done to its copy, of which `made` and `results` are left."""
    if len(made) == 1 and _differs_in_operands_only(op, made[0]):
        for index, (old, new) in enumerate(zip(list(op.operands), made[0].operands, strict=True)):
            if old != new:
                editing.set_operand(op, index, new)
        return ()
    mapping: IRMapping = {}
    for new_op in made:
        clone(new_op, ir.InsertionPoint(op), mapping)
    if not results:
        editing.erase(op)
    return [mapping.get(value, value) for value in results]


def _differs_in_operands_only(op: ir.Operation, other: ir.Operation) -> bool:
    return (
        op.name == other.name
        and len(op.operands) == len(other.operands)
        and op.results.types == other.results.types
        and op.attributes.items() == other.attributes.items()
    )
