"""An OpenACC directive as a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from flang_passes.tools.flang.front_end.fortran import tokens

COMPUTE = ("parallel", "serial", "kernels")
COMBINED = tuple(f"{name} loop" for name in COMPUTE)
LOOPS = (*COMBINED, "loop")
BLOCKS = (*COMPUTE, "data", "host_data")
_OTHERS = "enter data,exit data,update,declare,routine,cache,atomic,wait,init,shutdown,set"
_NAMES = (*LOOPS, *BLOCKS, *_OTHERS.split(","))

DATA_CLAUSES = tuple(
    "copy copyin copyout create no_create present deviceptr attach pcopy pcopyin pcopyout pcreate"
    " present_or_copy present_or_copyin present_or_copyout present_or_create".split()
)
DEVICE_TYPE = ("device_type", "dtype")
PRIVATIZING_CLAUSES = ("reduction", "firstprivate", "private")


class Clause(NamedTuple):
    name: str
    argument: str | None = None
    """What is between the parentheses, in lower case and without blanks."""

    @property
    def modifier(self) -> str:
        """What comes before a list, with its colon: `+:`, `force:`, `readonly:`, or nothing."""
        first, *rest = tokens.split(self.argument or "", ":")
        return f"{first}:" if rest else ""

    @property
    def items(self) -> list[str]:
        return tokens.split(self.argument[len(self.modifier) :]) if self.argument else []

    def with_items(self, items: Iterable[str]) -> Clause | None:
        """None if there are no items, since a list cannot be empty."""
        listed = ",".join(items)
        return Clause(self.name, self.modifier + listed) if listed else None

    def __str__(self) -> str:
        return self.name if self.argument is None else f"{self.name}({self.argument})"


class Directive(NamedTuple):
    name: str
    """As in `parallel loop` or `end data`. It is empty if OpenACC has no such directive."""
    clauses: tuple[Clause, ...] = ()
    argument: str | None = None
    """As in `routine(name)`."""

    @property
    def compute(self) -> str | None:
        """`parallel`, `serial` or `kernels`, also if it is combined with `loop`."""
        first = self.name.partition(" ")[0]
        return first if first in COMPUTE else None

    def named(self, *names: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.name in names]

    def items(self, *names: str) -> list[str]:
        return [item for clause in self.named(*names) for item in clause.items]

    def by_device_type(self) -> dict[str, list[Clause]]:
        """The clauses before any `device_type` are under the empty name."""
        groups: dict[str, list[Clause]] = {"": []}
        devices = [""]
        for clause in self.clauses:
            if clause.name in DEVICE_TYPE:
                devices = clause.items
            for device in devices:
                groups.setdefault(device, [])
                if clause.name not in DEVICE_TYPE:
                    groups[device].append(clause)
        return groups

    def adding(self, *clauses: Clause) -> Directive:
        """They go first, since a clause after `device_type` is for that device alone."""
        return self._replace(clauses=(*clauses, *self.clauses))

    def mapping(self, change: Callable[[Clause], Clause | None]) -> Directive:
        return self._replace(clauses=tuple(filter(None, map(change, self.clauses))))

    def without(self, *names: str) -> Directive:
        return self.mapping(lambda clause: None if clause.name in names else clause)

    def replacing_item(self, names: Iterable[str], old: str, *new: str) -> Directive:
        """In the clauses of these names, put other items, or none, in the place of one."""

        def change(clause: Clause) -> Clause | None:
            if clause.name not in names or old not in clause.items:
                return clause
            return clause.with_items(
                each for item in clause.items for each in (new if item == old else [item])
            )

        return self.mapping(change)

    def __str__(self) -> str:
        return " ".join(map(str, ["!$acc", Clause(self.name, self.argument), *self.clauses]))


@cache
def parse_directive(text: str) -> Directive:
    """From what follows `!$acc`. The blanks within the directive's name are optional."""
    words = [tokens.squeeze(part) for part in tokens.parts(text) if part != ","]
    name, length = _name_at_start(words)
    clauses = [Clause(name)]
    for word in words[length:]:
        if word.startswith("(") and word.endswith(")") and clauses[-1].argument is None:
            clauses[-1] = Clause(clauses[-1].name, tokens.inside(word))
        else:
            clauses.append(Clause(word))
    return Directive(name, tuple(clauses[1:]), clauses[0].argument)


_BY_LETTERS = {(end + name).replace(" ", ""): end + name for name in _NAMES for end in ("", "end ")}


def _name_at_start(words: list[str]) -> tuple[str, int]:
    for length in 3, 2, 1:
        if name := _BY_LETTERS.get("".join(words[:length])):
            return name, length
    return "", 0


def base_name(item: str) -> str:
    """`a` of `a(1:n)%b`."""
    return next(tokens.tokenize(item), "")
