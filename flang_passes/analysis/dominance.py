"""Which blocks, ops and values are on every path to which others."""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from flang_passes.analysis.cache import cached_analysis
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.traversal import ancestor_in, entry_block, last_op


class DominatorTree:
    """The blocks of one region. As in MLIR, every block dominates an unreachable one."""

    def __init__(self, region: ir.Region) -> None:
        self._blocks: list[ir.Block] = []
        self._numbers: dict[ir.Block, int] = {}
        self._parent = _immediate_dominators(*self._search(region))
        count = len(self._blocks)
        self._size = [1] * count
        for node in range(count - 1, 0, -1):
            self._size[self._parent[node]] += self._size[node]
        # A subtree is a range of `_start`. `_jump` leads to ancestors in logarithmic time.
        self._start, self._jump, depth, used = [0] * count, [0] * count, [0] * count, [1] * count
        for node in range(1, count):
            parent = self._parent[node]
            self._start[node] = self._start[parent] + used[parent]
            used[parent] += self._size[node]
            depth[node] = depth[parent] + 1
            far = self._jump[parent]
            even = depth[parent] - depth[far] == depth[far] - depth[self._jump[far]]
            self._jump[node] = self._jump[far] if even else parent

    def _search(self, region: ir.Region) -> tuple[list[int], list[list[int]]]:
        """Number the reachable blocks depth first. Give their parents and predecessors."""
        parents: list[int] = []
        predecessors: list[list[int]] = []
        pending = [] if (entry := entry_block(region)) is None else [(entry, 0)]
        while pending:
            block, source = pending.pop()
            number = self._numbers.setdefault(block, len(parents))
            if number == len(parents):
                self._blocks.append(block)
                parents.append(source)
                predecessors.append([])
                pending += [(successor, number) for successor in block.successors]
            predecessors[number].append(source)
        return parents, predecessors

    def _covers(self, upper: int, lower: int) -> bool:
        return 0 <= self._start[lower] - self._start[upper] < self._size[upper]

    def is_reachable(self, block: ir.Block) -> bool:
        return block in self._numbers

    def dominates(self, upper: ir.Block, lower: ir.Block) -> bool:
        """A block dominates itself."""
        if (below := self._numbers.get(lower)) is None:
            return True
        return (above := self._numbers.get(upper)) is not None and self._covers(above, below)

    def immediate_dominator(self, block: ir.Block) -> ir.Block | None:
        number = self._numbers.get(block)
        return self._blocks[self._parent[number]] if number else None

    def common_dominator(self, blocks: Iterable[ir.Block]) -> ir.Block | None:
        """The nearest block that dominates the reachable ones among these, if there are any."""
        numbers = [n for block in blocks if (n := self._numbers.get(block)) is not None]
        if not numbers:
            return None
        common = numbers[0]
        for number in numbers:
            while not self._covers(common, number):
                far = self._jump[common]
                common = self._parent[common] if self._covers(far, number) else far
        return self._blocks[common]


def _immediate_dominators(parents: list[int], predecessors: list[list[int]]) -> list[int]:
    """Lengauer and Tarjan's algorithm, on nodes numbered depth first."""
    count = len(parents)
    semi, best, dominator = list(range(count)), list(range(count)), [0] * count
    link = list(parents)
    buckets: list[list[int]] = [[] for _ in range(count)]

    def least(node: int, linked: int) -> int:
        """The node of least semidominator on the way up, among those from `linked` on."""
        path = []
        top = node
        while link[top] >= linked:
            path.append(top)
            top = link[top]
        for step in reversed(path):
            above = link[step]
            if semi[best[above]] < semi[best[step]]:
                best[step] = best[above]
            link[step] = link[above]
        return best[node]

    for node in range(count - 1, 0, -1):
        for source in predecessors[node]:
            candidate = source if source <= node else semi[least(source, node + 1)]
            semi[node] = min(semi[node], candidate)
        buckets[semi[node]].append(node)
        parent = parents[node]
        while buckets[parent]:
            waiting = buckets[parent].pop()
            found = least(waiting, node)
            dominator[waiting] = found if semi[found] < semi[waiting] else parent
    for node in range(1, count):
        if dominator[node] != semi[node]:
            dominator[node] = dominator[dominator[node]]
    return dominator


class Dominance:
    """Dominance across nested regions, worked out as it is asked for.

    It holds until a branch changes. Ask first and move afterwards: MLIR numbers a block anew at
    the first question after a move, so taking turns is quadratic.
    """

    def __init__(self) -> None:
        self._trees: dict[ir.Block, DominatorTree] = {}
        """By entry block."""
        self._terminators: dict[ir.Block, ir.Operation | None] = {}

    def tree(self, block: ir.Block) -> DominatorTree:
        """The tree of the region that a block is in."""
        region = block.region
        if (tree := self._trees.get(entry := region.blocks[0])) is None:
            tree = self._trees[entry] = DominatorTree(region)
        return tree

    def terminator(self, block: ir.Block) -> ir.Operation | None:
        """`last_op`, found only once."""
        if block not in self._terminators:
            self._terminators[block] = last_op(block)
        return self._terminators[block]

    def meeting_point(self, region: ir.Region, ops: Iterable[AnyOp]) -> ir.Operation | None:
        """The latest op of a region that every path to any of these ops reaches first.

        An op in a nested region counts as the op around it. Unreachable ops do not count, unless
        all of them are in one block. None if no op counts.
        """
        first: dict[ir.Block, ir.Operation] = {}
        for op in ops:
            if (outer := ancestor_in(region, op)) is not None:
                rival = first.setdefault(block := outer.block, outer)
                if rival is not outer and outer.is_before_in_block(rival):
                    first[block] = outer
        if len(first) <= 1:
            return next(iter(first.values()), None)
        common = self.tree(next(iter(first))).common_dominator(first)
        return None if common is None else first.get(common) or self.terminator(common)

    def block_dominates(self, block: ir.Block, op: AnyOp) -> bool:
        """Whether every path to an op, however deep it is nested, enters a block."""
        user = ancestor_in(block.region, live(op))
        return user is not None and (
            user.block == block or self.tree(block).dominates(block, user.block)
        )

    def op_dominates(self, first: AnyOp, second: AnyOp) -> bool:
        """Whether `first` has ended on every path to `second`. So not if it is or holds it."""
        first, second = live(first), live(second)
        if not first.attached or first.parent is None:
            return False
        block = first.block
        if (user := ancestor_in(block.region, second)) is None:
            return False
        if (other := user.block) == block:
            return first.is_before_in_block(user)
        return self.tree(block).dominates(block, other)

    def value_dominates(self, value: Value, op: AnyOp) -> bool:
        """Whether an op may use a value, isolation from above apart."""
        owner = value.owner
        if isinstance(owner, ir.Block):
            return self.block_dominates(owner, op)
        return self.op_dominates(owner.operation, op)


@cached_analysis
def dominance(op: ir.Operation) -> Dominance:
    """A `Dominance` that is good until the next edit."""
    return Dominance()
