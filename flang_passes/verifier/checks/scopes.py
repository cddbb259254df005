"""Which values an op may use.

MLIR checks dominance between blocks everywhere. It does not check the order of ops in the only
block of an op that it does not know, nor that such an op is isolated from above.
"""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from flang_passes.analysis.dominance import DominatorTree
from flang_passes.dialects.ods.spec import op_spec
from flang_passes.ir import Value
from flang_passes.ir.symbols import SYMBOL_TABLES
from flang_passes.ir.traversal import ops_in, parent_of
from flang_passes.verifier.checks.subject import refusal

ISOLATED_UPSTREAM = frozenset((*SYMBOL_TABLES, "func.func", "gpu.func", "llvm.func"))


class Scope:
    """A block, with the way out of it."""

    __slots__ = ("around", "block", "isolation", "needs_check", "ordered", "outer", "owner")

    def __init__(self, block: ir.Block, owner: ir.Operation, outer: Scope | None) -> None:
        self.block = block
        self.owner = owner
        self.outer = outer
        name = owner.name
        spec = op_spec(name)
        self.around: tuple[Scope, ...] = (*outer.around, outer) if outer else ()
        """The scopes around it, from the outermost."""
        isolated = spec is not None and "isolated" in spec.traits
        self.isolation: int = len(self.around) if isolated else outer.isolation if outer else -1
        """The depth of the innermost isolated scope among this and those around it, or -1."""
        self.ordered = spec is not None and _is_only_block(block)
        inherited = outer is not None and outer.needs_check and name not in ISOLATED_UPSTREAM
        self.needs_check: bool = isolated or self.ordered or inherited
        """Whether an op here can use a value wrongly without MLIR noticing."""


def _is_only_block(block: ir.Block) -> bool:
    # Counting the blocks of a region for each of them would be quadratic.
    blocks = iter(block.region.blocks)
    return next(blocks) == block and next(blocks, None) is None


class Scopes:
    def __init__(self) -> None:
        self._scopes: dict[ir.Block, Scope] = {}
        self._without_values: dict[ir.Block, bool] = {}

    def of(self, block: ir.Block) -> Scope:
        if (scope := self._scopes.get(block)) is not None:
            return scope
        unknown = []
        while scope is None:
            owner = block.owner.operation
            unknown.append((block, owner))
            if parent_of(owner) is None:
                break
            block = owner.block
            scope = self._scopes.get(block)
        for block, owner in reversed(unknown):
            scope = self._scopes[block] = Scope(block, owner, scope)
        assert scope is not None
        return scope

    def owners(self, blocks: Iterable[ir.Block]) -> list[ir.Operation]:
        """The ops around these blocks, however far out."""
        seen: dict[Scope, ir.Operation] = {}
        for block in blocks:
            scope: Scope | None = self.of(block)
            while scope is not None and scope not in seen:
                seen[scope] = scope.owner
                scope = scope.outer
        return list(seen.values())

    def may_need_check_inside(self, op: ir.Operation) -> bool:
        """Whether `needs_check` may be true of a block of this op."""
        return op_spec(op.name) is not None or self.of(op.block).needs_check

    def sees_values(self, op: ir.Operation) -> bool:
        """False if there is surely no value around an op, as in most modules."""
        block = op.block
        if block not in self._without_values:
            self._without_values[block] = block.owner.name in SYMBOL_TABLES and not any(
                len(other.results) for other in ops_in(block)
            )
        return not self._without_values[block]

    def check_operands(self, op: ir.Operation) -> None:
        operands = op.operands
        if (count := len(operands)) and (scope := self.of(op.block)).needs_check:
            for index in range(count):
                self._check_use(op, index, operands[index], scope)

    def check_use(self, op: ir.Operation, use: ir.OpOperand, value: Value) -> None:
        if (scope := self.of(op.block)).needs_check:
            self._check_use(op, use.operand_number, value, scope)

    def _check_use(self, op: ir.Operation, index: int, value: Value, start: Scope) -> None:
        owner = value.owner
        definition = None if isinstance(owner, ir.Block) else owner.operation
        home = owner if isinstance(owner, ir.Block) else owner.operation.block
        scope, anchor = start, op
        # MLIR has made sure that the value is from a region around the op.
        if home != start.block and (depth := len(self.of(home).around)) < len(start.around):
            inward = (*start.around[depth : depth + 2], start)
            if start.isolation > depth:
                isolated = (*start.around, start)[start.isolation]
                note = "required by region isolation constraints", isolated.owner
                raise refusal(op, "using value defined outside the region", note)
            scope, anchor = inward[0], inward[1].owner
        if definition is None or not scope.ordered or scope.block != home:
            return
        if (definition == anchor or anchor.is_before_in_block(definition)) and _is_reachable(start):
            message = f"operand #{index} does not dominate this use"
            raise refusal(op, message, ("operand defined here", definition), prefix=False)


def _is_reachable(scope: Scope) -> bool:
    return DominatorTree(scope.block.region).is_reachable(scope.block)
