"""The edits to a table in which one upstream change consists."""

from __future__ import annotations

from typing import Any

from flang_passes.dialects.ods.overlays import Table

Entry = dict[str, Any]

PURE = ["ConditionallySpeculatable", "speculatable", "no-effect"]


def effects(kinds: str, on: str = "", resource: str = "DefaultResource") -> list[list[str]]:
    """Memory effects as the tables list them: `effects("read write", on="memref")`."""
    return [[kind, on, resource] for kind in kinds.split()]


def optional(kind: str) -> Entry:
    """An attribute that an op may lack."""
    return {"kind": kind, "optional": True}


class Change:
    """What is added through it is read in any file, and printed in the spellings that have it."""

    def __init__(self, table: Table, name: str) -> None:
        self.table = table
        self.name = name

    def op(self, name: str, **entry: Any) -> None:
        """A new op, given as the generated tables give one."""
        self.table["ops"][name] = {**entry, "since": self.name}

    def attribute(self, op: str, name: str, kind: str, **field: Any) -> None:
        """A new optional attribute of an op. `field` holds the rest of its `Field`."""
        attributes = self.table["ops"][op].setdefault("attributes", {})
        attributes[name] = {**optional(kind), "since": self.name, **field}

    def syntax(self, op: str, text: str, *, before: str = "", after: str = "") -> None:
        """New elements of an op's format, next to the first place that reads `before` or `after`.

        A `|` at either end of the text makes it a clause of the `any` in which it stands.
        """
        entry = self.table["ops"][op]
        old = entry["format"]
        at = old.index(before) if before else old.index(after) + len(after)
        new = text.replace(inner := text.strip("| "), f"@{self.name}({inner})")
        entry["format"] = f"{old[:at]} {new} {old[at:]}"

    def more_values(self, op: str, group: str, constraint: str, *, formerly: int) -> None:
        """An operand group may have more values than it could `formerly`."""
        entry = self.table["ops"][op]
        entry["operands"][group] = constraint
        entry.setdefault("former_counts", {})[group] = formerly, self.name

    def more_types(self, op: str, group: str, constraint: str, *, formerly: str) -> None:
        """An operand group may have other types than the one that it had `formerly`."""
        entry = self.table["ops"][op]
        entry["operands"][group] = constraint
        entry.setdefault("former_types", {})[group] = formerly, self.name

    def dialect_attribute(self, name: str, format: str, **kinds: str | Entry) -> None:
        """A new attribute of the dialect, with the kind, or the `Field`, of each parameter."""
        parameters = {k: {"kind": v} if isinstance(v, str) else v for k, v in kinds.items()}
        entry = {"parameters": parameters, "format": format, "since": self.name}
        self.table["attributes"][name] = entry

    def enum_attribute(self, name: str, words: str, format: str = "'(' value ')'") -> None:
        """A new attribute that is one of some words."""
        cases = {word: value for value, word in enumerate(words.split())}
        self.table["enums"][name] = {"cases": cases}
        self.dialect_attribute(name, format, value=f"enum:{name}")

    def enum_words(self, enum: str, **values: int) -> None:
        entry = self.table["enums"][enum]
        entry["cases"] |= values
        entry.setdefault("since", {}).update(dict.fromkeys(values, self.name))

    def bracket_enums(self) -> None:
        """Every enum attribute so far comes to be written `#dialect.name<word>`."""
        for entry in self.table["attributes"].values():
            kind = entry["parameters"].get("value", {}).get("kind", "")
            if kind.startswith("enum:") and "'<'" not in entry["format"]:
                entry["bracketed_since"] = self.name
