"""The tables: what each op and attribute of Flang's dialects consists of.

`tables/` is generated from LLVM 22. `overlays/` adds what its .td files leave to C++ and what
LLVM has changed since. A dialect is loaded when it is first asked for.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from flang_passes.dialects.ods import overlays
from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.spelling import Spelling
from flang_passes.ir.known_dialects import UPSTREAM_DIALECTS, has_no_python_module

DIALECTS = ("fir", "hlfir", "cuf", "fircg", "mif", "acc", "omp")
SEGMENTS = "operandSegmentSizes"
NUMBER_KINDS = ("i32", "i64", "ui32", "ui64", "index")
"""The kinds of attribute that are an integer of the type of that name."""

has_no_python_module(*DIALECTS)


class Constraint(NamedTuple):
    summary: str
    tests: list[str]
    """All must hold. Each is a choice, `a|b`, among the tests in `constraints`."""
    implied: str = ""
    """The only type that fits, if the custom form may leave it out."""


class Group(NamedTuple):
    """A named run of operands or results."""

    name: str
    arity: str
    """Empty for exactly one, `?` for at most one, `*` for any number."""
    constraint: Constraint


class Field(NamedTuple):
    """An op's own attribute, or an attribute's parameter."""

    kind: str
    """A builtin kind (`unit`, `i32`, `symbol`, ...), `enum:Name`, `#dialect.name` or `[kind]`."""
    optional: bool = False
    default: str | None = None
    since: str = ""
    """The change that brought it, if LLVM 22 lacks it."""
    discardable: bool = False
    """Whether a spelling without that change can have it all the same, in the dictionary."""


class Enum(NamedTuple):
    cases: dict[str, int]
    type: str = "i32"
    separator: str = ""
    """What stands between the words of a set of bits; empty for a plain enum."""
    groups: bool = False
    """Whether a word for several bits replaces the words for each."""
    since: Mapping[str, str] = {}
    """For each word that LLVM 22 lacks, the change that brought it."""
    renamed: Mapping[str, tuple[str, str]] = {}
    """For a word of LLVM 22, its new name and the change that gave it that."""

    def spelt(self, word: str, spelling: Spelling) -> str:
        new, change = self.renamed.get(word, (word, ""))
        return new if spelling.has(change) else word


class AttributeSpec(NamedTuple):
    name: str
    parameters: dict[str, Field]
    format: str
    since: str = ""
    bracketed_since: str = ""
    """For an enum, the change that gave it the format `<word>`."""


class OpSpec:
    """One op. In memory it always has LLVM main's operand groups, which include LLVM 22's."""

    def __init__(self, name: str, entry: dict[str, Any], table: Table) -> None:
        self.name = name
        self.dialect = name.partition(".")[0]
        self.operands = _groups(entry.get("operands", {}), table)
        self.results = _groups(entry.get("results", {}), table)
        self.attributes = {n: Field(**f) for n, f in entry.get("attributes", {}).items()}
        self.regions: dict[str, tuple[int, int | None]] = entry.get("regions", {})
        """The least and the most blocks of each region."""
        self.successors: dict[str, str] = entry.get("successors", {})
        """The arity of each, as for a `Group`."""
        self.traits = frozenset(entry.get("traits", ()))
        self.effects: list[list[str]] = entry.get("effects", [])
        """Each is its kind, the operand or result that it is on or else "", and its resource."""
        self.parents: list[str] = entry.get("parents", [])
        self.terminator: str | None = entry.get("terminator")
        """The terminator that the custom form may leave out."""
        self.matching: list[str] = entry.get("matching", [])
        """Groups that must have the same types."""
        self.format: str | None = entry.get("format")
        """In the notation of `grammar`; `hand` if written by hand; None without a custom form."""
        self.since: str = entry.get("since", "")
        """The change that brought the op, if LLVM 22 lacks it."""
        self.former_counts: dict[str, tuple[int, str]] = entry.get("former_counts", {})
        """For an operand group, the most values that it could have before some change."""
        self.former_types: dict[str, tuple[str, str]] = entry.get("former_types", {})
        """For an operand group, the only type that it could have before some change."""
        self.operands_22: list[str] = entry.get("operands_22", list(self.operands))
        """The groups that LLVM 22 has."""

    def operand_sizes(self, count: int, segments: Sequence[int] | None) -> list[int] | None:
        """How many of `count` operands each group has, or None if they cannot be shared out."""
        if "segments" not in self.traits:
            return group_sizes(self.operands, count)
        fits = segments is not None and len(segments) == len(self.operands)
        if segments is None or not fits or sum(segments) != count or min(segments) < 0:
            return None
        return list(segments)


def group_sizes(groups: dict[str, Group], count: int) -> list[int] | None:
    """Share out values among groups, equally among those of no fixed size."""
    arities = [group.arity for group in groups.values()]
    fixed = arities.count("")
    flexible, spare = len(arities) - fixed, count - fixed
    if spare < 0 or (spare % flexible if flexible else spare):
        return None
    return [spare // flexible if arity else 1 for arity in arities]


def _groups(entries: dict[str, str], table: Table) -> dict[str, Group]:
    groups = {}
    for name, entry in entries.items():
        constraint = entry.rstrip("?*")
        arity = entry[len(constraint) :]
        groups[name] = Group(name, arity, Constraint(**table["constraints"][constraint]))
    return groups


@cache
def table(dialect: str) -> Table:
    path = os.path.join(os.path.dirname(__file__), "tables", f"{dialect}.json")
    with open(path, encoding="ascii") as file:
        loaded: Table = json.load(file)
    overlays.apply(dialect, loaded)
    return loaded


def _entry(section: str, name: str) -> Any:
    dialect = name.partition(".")[0]
    return table(dialect)[section].get(name) if dialect in DIALECTS else None


@cache
def op_spec(name: str) -> OpSpec | None:
    """The op of this name, or None if it is not one of Flang's."""
    entry = _entry("ops", name)
    return None if entry is None else OpSpec(name, entry, table(name.partition(".")[0]))


@cache
def any_op_spec(name: str) -> OpSpec | None:
    """Like `op_spec`, but for upstream's dialects too. Their specs have no formats."""
    dialect = name.partition(".")[0]
    if dialect not in UPSTREAM_DIALECTS or dialect == "dlti":  # Which has no ops.
        return op_spec(name)
    entry = table(dialect)["ops"].get(name)
    return None if entry is None else OpSpec(name, entry, table(dialect))


@cache
def attribute_spec(name: str) -> AttributeSpec | None:
    """The attribute named like `acc.data_clause`, or None if it is not one of Flang's."""
    if (entry := _entry("attributes", name)) is None:
        return None
    parameters = {n: Field(**f) for n, f in entry["parameters"].items()}
    return AttributeSpec(name, **{**entry, "parameters": parameters})


@cache
def enum_spec(dialect: str, kind: str) -> Enum:
    """The enum behind a kind `enum:Name` in a dialect's table."""
    return Enum(**table(dialect)["enums"][kind.removeprefix("enum:")])
