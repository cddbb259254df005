"""The values that a terminator passes to each of its successors: MLIR's BranchOpInterface."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mlir import ir

from flang_passes.dialects.ods.spec import SEGMENTS
from flang_passes.ir import Value, editing
from flang_passes.ir.traversal import last_op

# What they pass comes last among their operands, in the order of the successors.
_JUMPS = ("cf.br", "llvm.br")
_TWO_WAYS = ("cf.cond_br", "llvm.cond_br")
_SWITCHES = ("cf.switch", "llvm.switch")
_SELECTS = ("fir.select", "fir.select_case", "fir.select_rank", "fir.select_type")
BRANCHES = frozenset((*_JUMPS, *_TWO_WAYS, *_SWITCHES, *_SELECTS))


class Edge(NamedTuple):
    target: ir.Block
    values: list[Value]


class Branch:
    """An op of `BRANCHES`. Make this before the arguments of its successors are changed."""

    def __init__(self, op: ir.Operation) -> None:
        self.op = op
        self._arguments = [list(block.arguments) for block in op.successors]
        self._start = len(op.operands) - sum(map(len, self._arguments))

    def argument_fed_by(self, operand: int) -> Value | None:
        """The block argument that the operand at this position is passed to."""
        arguments = [argument for listed in self._arguments for argument in listed]
        return arguments[operand - self._start] if operand >= self._start else None

    def edges(self) -> list[Edge]:
        passed = iter(list(self.op.operands)[self._start :])
        return [
            Edge(target, [next(passed) for _ in arguments])
            for target, arguments in zip(self.op.successors, self._arguments, strict=True)
        ]

    def set_edges(self, edges: list[Edge]) -> None:
        op = self.op
        own = list(op.operands)[: self._start]
        editing.set_all_operands(op, own + [value for edge in edges for value in edge.values])
        for index, edge in enumerate(edges):
            editing.set_successor(op, index, edge.target)
        sizes = [len(edge.values) for edge in edges]
        for name, listed in _size_attributes(op.name, len(own), sizes).items():
            editing.set_attribute(op, name, ir.DenseI32ArrayAttr.get(listed, op.context))


def _size_attributes(name: str, own: int, sizes: list[int]) -> dict[str, list[int]]:
    if name in _TWO_WAYS:
        return {SEGMENTS: [1, *sizes]}
    if name in _SWITCHES:
        return {SEGMENTS: [1, sizes[0], sum(sizes[1:])], "case_operand_segments": sizes[1:]}
    if name in _SELECTS:
        return {SEGMENTS: [1, own - 1, sum(sizes)], "target_operand_offsets": sizes}
    return {}


def terminators_to(blocks: Iterable[ir.Block]) -> list[ir.Operation]:
    """The ops that lead to any of these blocks, each once."""
    sources = dict.fromkeys(source for block in blocks for source in block.predecessors)
    return [op for op in map(last_op, sources) if op is not None]


def branches_to(blocks: Iterable[ir.Block]) -> list[Branch] | None:
    """The same as branches. None if it is not known of one what it passes."""
    ops = terminators_to(blocks)
    return [Branch(op) for op in ops] if all(op.name in BRANCHES for op in ops) else None


def stop_passing(branches: list[Branch], arguments: set[Value]) -> None:
    """Drop the operands that branches pass to these block arguments."""
    for branch in branches:
        edges = []
        for target, values in branch.edges():
            pairs = zip(target.arguments, values, strict=True)
            edges.append(Edge(target, [value for to, value in pairs if to not in arguments]))
        branch.set_edges(edges)
