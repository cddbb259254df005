"""The loops that branches make among the blocks of a region."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlir import ir


class Loop(NamedTuple):
    """A largest set of blocks that each lead to all of the set."""

    blocks: list[ir.Block]
    entries: list[ir.Block]
    """The blocks that are branched to from outside. An irreducible loop has several."""


def loops(region: ir.Region) -> list[Loop]:
    """The outermost loops. A block in none of them runs at most once each time the region does."""
    blocks = list(region)
    numbers = {block: number for number, block in enumerate(blocks)}
    edges = [[numbers[s] for s in block.successors] for block in blocks]
    found: list[Loop] = []
    if all(number < min(targets) for number, targets in enumerate(edges) if targets):
        return found  # No branch goes back.
    for component in sorted(map(sorted, _components(edges))):
        if len(component) > 1 or component[0] in edges[component[0]]:
            members = [blocks[number] for number in component]
            inside = set(members)
            entries = [b for b in members if not inside.issuperset(b.predecessors)]
            found.append(Loop(members, entries))
    return found


def _components(edges: list[list[int]]) -> Iterable[list[int]]:
    """The strongly connected components, by Tarjan's algorithm."""
    done = len(edges) + 1
    low = [0] * len(edges)  # 0 until visited; then a height in `open_nodes`, counted from 1.
    open_nodes: list[int] = []
    path: list[tuple[int, int, Iterator[int]]] = []

    def enter(node: int) -> None:
        open_nodes.append(node)
        low[node] = len(open_nodes)
        path.append((node, low[node], iter(edges[node])))

    for root in range(len(edges)):
        if not low[root]:
            enter(root)
        while path:
            node, height, pending = path[-1]
            if (unseen := next((s for s in pending if not low[s]), None)) is not None:
                enter(unseen)
                continue
            path.pop()
            low[node] = min([height, *(low[successor] for successor in edges[node])])
            if low[node] == height:
                component = open_nodes[height - 1 :]
                del open_nodes[height - 1 :]
                for member in component:
                    low[member] = done
                yield component
