"""What all kinds of case share: procedures, directives, loop headers and integer expressions.

A case is a module whose subroutine `run` calls `work`, which has the OpenACC. `run` owns the actual
arguments of `work`. Each of the two sets its variables first, and prints them last.
"""

from __future__ import annotations

import random
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

T = TypeVar("T")

LARGER_THAN_A_STACK = 2_200_000
"""A number of default integers."""
LARGER_THAN_SHARED_MEMORY = 13_000

HELPERS = {
    "put": "pure subroutine {}(x, v)|integer, intent(out) :: x|integer, value :: v|x = v",
    "bump": "pure subroutine {}(x, v)|integer, intent(inout) :: x|integer, value :: v"
    "|x = modulo(3*x + v, 1009)",
    "put_if_odd": "pure subroutine {}(x, v)|integer, intent(inout) :: x|integer, value :: v"
    "|if (btest(v, 0)) x = v",
    "twist": "pure integer function {}(v)|integer, intent(in) :: v|{} = modulo(7*v + 1, 1009)",
}
"""Small `seq` routines, with a bar between their lines."""


class Case(NamedTuple):
    kind: str
    seed: int
    module: str
    library: str
    """What the case needs from another file."""

    @property
    def name(self) -> str:
        return case_name(self.kind, self.seed)


def case_name(kind: str, seed: int) -> str:
    return f"{kind}_{seed}"


class Bounded(NamedTuple):
    """An integer expression, and limits of its value."""

    text: str
    low: int
    high: int

    def plus(self, offset: int) -> Bounded:
        text = f"{self.text}{offset:+}" if offset else self.text
        return Bounded(text, self.low + offset, self.high + offset)


@dataclass
class Directive:
    """A directive that can still be given clauses after its body is written."""

    name: str
    clauses: list[str] = field(default_factory=list)
    device_specific: str = ""

    def add(self, clause: str) -> None:
        if clause not in self.clauses:
            self.clauses.append(clause)

    def __str__(self) -> str:
        return " ".join(filter(None, ["!$acc", self.name, *self.clauses, self.device_specific]))


@dataclass
class Procedure:
    name: str
    arguments: list[str] = field(default_factory=list)
    optional_arguments: list[str] = field(default_factory=list)
    """They come last, and are never passed."""
    declarations: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    body: list[tuple[int, str | Directive]] = field(default_factory=list)
    """Each line with its depth."""
    results: list[str] = field(default_factory=list)
    internal: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        body = ["  " * depth + str(line) for depth, line in self.body]
        inside = [*self.declarations, *self.setup, *body, *self.results]
        header = f"subroutine {self.name}({', '.join(self.arguments + self.optional_arguments)})"
        internal = ["contains", *indented(self.internal)] if self.internal else []
        return [header, *indented(inside), *internal, "end subroutine"]


@dataclass
class Module:
    name: str
    uses: list[str] = field(default_factory=lambda: ["support"])
    declarations: list[str] = field(default_factory=list)
    procedures: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        head = [*(f"use {name}" for name in self.uses), "implicit none", *self.declarations]
        tail = ["contains", *indented(self.procedures), "end module"]
        return [f"module {self.name}", *indented(head), *tail]


def indented(lines: Sequence[str]) -> list[str]:
    return [line if line.startswith("#") else f"  {line}" for line in lines]


def free_form(lines: Sequence[str]) -> str:
    """The lines as source text, with long ones continued."""
    text = ""
    for line in lines:
        joint = " &\n!$acc " if line.lstrip().startswith("!$acc") else " &\n      "
        parts = textwrap.wrap(line, 120, break_long_words=False, break_on_hyphens=False)
        text += joint.join(parts) + "\n"
    return text


class Writer:
    """Writes one case. All arithmetic is exact, and no integer can overflow."""

    def __init__(self, kind: str, seed: int, features: Sequence[str], *, for_gpu: bool) -> None:
        self.kind, self.seed, self.for_gpu = kind, seed, for_gpu
        self.device, self.other_device = ("nvidia", "host") if for_gpu else ("host", "nvidia")
        self.large_extent = LARGER_THAN_SHARED_MEMORY if for_gpu else LARGER_THAN_A_STACK
        self.is_offloaded = True
        """False if a clause keeps the construct on the host. Nothing may then copy data back."""
        self.random = random.Random(case_name(kind, seed))
        self.features = features
        self.module = Module(case_name(kind, seed))
        self.library = Module(f"{self.module.name}_library")
        self.externals: list[str] = []
        self.run, self.work = Procedure("run"), Procedure("work")
        self.actual_arguments: list[str] = []
        self.procedure = self.work
        """The one that is being written."""
        self.size = self.random.randint(8, 11)
        """Every loop stays between 1 and this."""
        self.terms: list[str] = []
        """Integer expressions that may be read here."""
        self._depth = 0
        self._names: Counter[str] = Counter()
        self._helpers: dict[str, str] = {}

    def write(self) -> None:
        raise NotImplementedError

    def move_data(self) -> None:
        """Add the directives that separate memory needs, once all variables are known."""

    def case(self) -> Case:
        self.write()
        self.move_data()
        self.run.body.append((0, f"call work({', '.join(self.actual_arguments)})"))
        self.module.procedures[:0] = self.run.lines() + self.work.lines()
        library = self.externals
        if self.library.procedures or self.library.declarations:
            self.module.uses.append(self.library.name)
            library = self.library.lines() + library
        return Case(self.kind, self.seed, free_form(self.module.lines()), free_form(library))

    # Choices

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def has(self, feature: str) -> bool:
        return feature in self.features

    # Text

    def name(self, prefix: str) -> str:
        self._names[prefix] += 1
        return f"{prefix}{self._names[prefix]}"

    def unique_name(self, prefix: str) -> str:
        """A name for the linker, which no other case has."""
        return self.name(f"{self.module.name}_{prefix}")

    def label(self) -> str:
        return self.name("1")

    def emit(self, *lines: str | Directive) -> None:
        self.procedure.body += [(self._depth, line) for line in lines]

    @contextmanager
    def block(self, opening: str | Directive, closing: str = "") -> Iterator[None]:
        """Terms that are added inside cannot be read afterwards."""
        outer = list(self.terms)
        self.emit(opening)
        self._depth += 1
        yield
        self._depth -= 1
        if closing:
            self.emit(closing)
        self.terms = outer

    @contextmanager
    def inside(self, procedure: Procedure, terms: list[str]) -> Iterator[None]:
        outer = self.procedure, self.terms, self._depth
        self.procedure, self.terms, self._depth = procedure, terms, 0
        yield
        self.procedure, self.terms, self._depth = outer

    def local(self, prefix: str, type_: str = "integer", shape: str = "") -> str:
        """A variable that is neither set at first nor printed."""
        name = self.name(prefix)
        self.procedure.declarations.append(f"{type_} :: {name}{shape}")
        return name

    def show(self, name: str, value: str = "") -> None:
        self.work.results.append(f"call show('{name}', {value or name})")

    def helper(self, purpose: str) -> str:
        """The name of one of `HELPERS`, in this file or in the other."""
        if purpose not in self._helpers:
            # A routine of the library could not call one of the module that uses it.
            elsewhere = self.procedure is not self.work or self.has("routines") or self.chance(0.2)
            name = self._helpers[purpose] = self.name(purpose)
            header, *body = HELPERS[purpose].replace("{}", name).split("|")
            home = self.library if elsewhere else self.module
            home.procedures += [header, *indented(["!$acc routine seq", *body]), "end"]
        return self._helpers[purpose]

    # Expressions

    def term(self) -> str:
        return self.pick(*self.terms, *self.terms[-2:]) if self.terms else str(self.between(1, 9))

    def value(self, *needed: str, modulus: int = 1009) -> str:
        """An expression from 0 to below `modulus`, which reads all that is needed."""
        terms = [*needed, *(self.term() for _ in range(self.between(1, 2)))]
        text = f"{self.between(2, 5)}*{terms[0]}"
        text += "".join(f" {self.pick('+', '-')} {term}" for term in terms[1:])
        return f"modulo({text}, {modulus})"

    def condition(self, rarity: int = 0) -> str:
        return f"{self.value(modulus=rarity or self.pick(2, 3, 7))} == 1"

    def at_run_time(self, number: int) -> str:
        """A variable with that value, or in a routine the number."""
        if self.procedure is not self.work:
            return f"({number})"
        name = self.local("n")
        self.work.setup.append(f"{name} = opaque({number})")
        return name

    def loop_range(self) -> list[str]:
        """Start, end and perhaps a step, within 1 and `size`. There may be no iteration."""
        low, high = self.pick(1, 1, 2), self.size - self.pick(0, 0, 1)
        step = self.weighted({1: 12, -1: 3, 2: 2, -2: 1, 3: 1, -3: 1})
        if self.chance(0.07):
            low, high = self.pick((1, 0), (5, 2), (3, 3))
        numbers = [low, high] if step > 0 else [high, low]
        parts = [self.at_run_time(n) if self.chance(0.3) else str(n) for n in numbers]
        if step != 1:
            spelled = self.pick(str(step), str(step), f"({step})")
            parts.append(self.at_run_time(step) if self.chance(0.2) else spelled)
        return parts

    def tile_clause(self, loops: int) -> str:
        return f"tile({', '.join(self.pick('2', '3', '4', '16', '*') for _ in range(loops))})"

    def offload_condition(self) -> str:
        clause, value = self.pick("if", "self"), self.between(0, 1)
        self.is_offloaded = (clause == "if") == (value > 0)
        return f"{clause}({self.at_run_time(value)} > 0)"
