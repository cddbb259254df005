"""A spelling of the IR: the changes to LLVM 22's syntax that it has.

LLVM respells ops one at a time, so a build of Flang may have any set of them. `overlays/` defines
each change under its name. In memory an op is the same in all spellings.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

Syntax = Literal["auto", "22", "main", "latest"]
"""What a user may ask for. `auto` has the changes that were read, and any that the IR needs."""

MAIN = "main"
"""The changes to `acc` and `omp` that `--syntax=main` stands for. They only come together."""
NEWEST_FLANG = 24
"""The latest version of Flang whose changes are known."""


class Spelling(NamedTuple):
    changes: frozenset[str] = frozenset()
    latest: bool = False
    """Whether it has every change. This names none of them, so no overlay has to be loaded."""

    def has(self, change: str) -> bool:
        """The empty name stands for LLVM 22 itself."""
        return not change or self.latest or change in self.changes

    def plus(self, change: str) -> Spelling:
        return self._replace(changes=self.changes | {change})


LLVM_22 = Spelling()
SPELLINGS = {"22": LLVM_22, "main": LLVM_22.plus(MAIN), "latest": Spelling(latest=True)}
