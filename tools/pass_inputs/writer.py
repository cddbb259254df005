"""What the generators share: names, scopes and random control flow."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar, NamedTuple


class Sample(NamedTuple):
    text: str
    hazard: str | None
    """The one construct in it, if any, that the pass's reference lists as a difference."""


class Writer:
    hazards: ClassVar[tuple[str, ...]]
    branch = "cf.br"
    conditional_branch = "cf.cond_br"

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.visible: list[tuple[str, str]] = []
        """The values that may be used here, each with a kind of the generator's choosing."""
        self.planted: str | None = None
        self._allowed = self.random.choice(self.hazards) if self.chance(0.4) else None
        self._names = 0

    def module(self) -> None:
        raise NotImplementedError

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def up_to(self, most: int, least: int = 0) -> range:
        return range(self.random.randint(least, most))

    def plant(self, hazard: str, probability: float = 0.6) -> bool:
        """Whether to write this hazard here. A sample has at most one kind."""
        if hazard != self._allowed or not self.chance(probability):
            return False
        self.planted = hazard
        return True

    def name(self, prefix: str = "%v") -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def emit(self, line: str) -> None:
        self.lines.append(line)

    def define(self, text: str, kind: str = "") -> str:
        """Write an op with one result, and give that result."""
        name = self.name()
        self.emit(f"{name} = {text}")
        self.visible.append((kind, name))
        return name

    def values(self, kind: str) -> list[str]:
        return [name for other, name in self.visible if other == kind]

    def pick(self, kind: str) -> str:
        return self.random.choice(self.values(kind))

    @contextmanager
    def region(self, opening: str, closing: str = "}") -> Iterator[None]:
        outer = list(self.visible)
        self.emit(opening)
        yield
        self.emit(closing)
        self.visible = outer

    def blocks(
        self,
        statements: Callable[[], None],
        leave: Callable[[], None],
        *,
        most: int = 7,
        unreachable: bool = False,
    ) -> None:
        """Go on from the current block with any branches, loops too. `%flag` decides them."""
        count = self.random.randint(1, most)
        successors = self._edges(count)
        dominators = _dominators(successors)
        if unreachable:
            successors.append([self.random.randrange(1, count + 1)])
            dominators.append({0})
        labels = [self.name("^b") for _ in successors]
        defined: list[list[tuple[str, str]]] = []
        for block, targets in enumerate(successors):
            start = 0
            if block:
                self.emit(f"{labels[block]}:")
                self.visible = [v for d in sorted(dominators[block] - {block}) for v in defined[d]]
                start = len(self.visible)
            statements()
            defined.append(self.visible[start:])
            names = ", ".join(labels[target] for target in targets)
            if not targets:
                leave()
            elif len(targets) == 1:
                self.emit(f"{self.branch} {names}")
            else:
                self.emit(f"{self.conditional_branch} %flag, {names}")

    def _edges(self, count: int) -> list[list[int]]:
        """Each block is reached from an earlier one, so its dominators come first in the text."""
        successors: list[list[int]] = [[] for _ in range(count)]
        for block in range(1, count):
            free = [source for source in range(block) if len(successors[source]) < 2]
            successors[self.random.choice(free[-3:])].append(block)
        for targets in successors[:-1]:
            if len(targets) < 2 and self.chance(0.5):
                targets.append(self.random.randrange(1, count))
        return successors


def _dominators(successors: list[list[int]]) -> list[set[int]]:
    blocks = range(len(successors))
    dominators = [{0}, *(set(blocks) for _ in blocks[1:])]
    for _ in blocks:
        for source, targets in enumerate(successors):
            for target in targets:
                dominators[target] &= dominators[source] | {target}
    return dominators
