"""What the formats and the hand-written syntax are printed with."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from flang_passes.dialects.ods.attributes import Attribute
from flang_passes.dialects.ods.spec import NUMBER_KINDS, enum_spec
from flang_passes.dialects.ods.spelling import Spelling
from flang_passes.dialects.types import Function, Type
from flang_passes.ir.strings import bare_or_quoted, unquote
from flang_passes.syntax.form import Argument, Body, Form, dictionary_text
from flang_passes.syntax.native import NativeParser

REGION = "\2"
"""Marks where a region's lines are left out of an op's text. MLIR never prints it."""


class NeedsChange(Exception):
    """The spelling that is being printed cannot express this op."""

    def __init__(self, change: str, op: str, what: str = "") -> None:
        has = f"has {what}, which " if what else ""
        super().__init__(f"'{op}' op {has}cannot be written")
        self.change = change
        self.op = op


class Writer:
    """The text of one op."""

    def __init__(self, parser: NativeParser, *, spelling: Spelling, generic: bool) -> None:
        self.spelling = spelling
        self.generic = generic
        self.types = parser.table
        self._parser = parser
        self._pieces: list[str] = []

    def write(self, *texts: str) -> None:
        self._pieces += texts

    def finish(self, location: str) -> str:
        return "".join(self._pieces) + location

    def region(
        self,
        body: Body,
        *,
        arguments: bool = True,
        terminator: bool = True,
        empty: bool = False,
        entry_name: str = "",
    ) -> None:
        """A region; with its entry block's `arguments`, its `terminator`, a label if `empty`."""
        label = arguments if body.arguments else empty
        whole = terminator or not body.last
        request = f"{body.position},{'L' * label},{'T' * whole},{entry_name}"
        self.write("{", REGION, request, REGION, "}")

    def dictionary(self, op: Form, elided: Collection[str] = (), keyword: str = "") -> None:
        """The attributes that are not `elided`, if there are any, with a space before them."""
        shown = {name: text for name, text in op.attributes.items() if name not in elided}
        if shown:
            ordered = dict(sorted(shown.items(), key=_by_name))
            self.write(f" {keyword} " if keyword else " ", dictionary_text(ordered))

    def own_attributes(self, op: Form) -> dict[str, str]:
        """The attributes that are the op's properties in this spelling."""
        fields = op.spec.attributes
        return {
            name: text
            for name, text in op.attributes.items()
            if name in fields and self.spelling.has(fields[name].since)
        }

    def properties(self, entries: dict[str, str]) -> None:
        """`<{...}>` with a space before it, unless there are no entries."""
        if entries:
            self.write(f" <{dictionary_text(dict(sorted(entries.items())))}>")

    def entries(self, entries: list[str]) -> None:
        """Those of a clause. Only the generic form can show that it has none."""
        if not entries:
            raise ValueError("a clause without entries")
        self.write(", ".join(entries))

    def signature(self, inputs: Iterable[Type], results: Iterable[Type]) -> None:
        self.write(str(Function(tuple(inputs), tuple(results))))

    def type_in(self, text: str) -> Type:
        """The type in a type attribute."""
        self._parser.reset(text)
        return self._parser.whole_type()

    def items(self, text: str | None) -> list[str]:
        """The attributes in an array attribute; none if that is absent."""
        self._parser.reset(text or "[]")
        return self._parser.listed("[", self._parser.raw_attribute, "]")

    def structure(self, text: str) -> Attribute:
        """An attribute of Flang's dialects."""
        self._parser.reset(text)
        return self._parser.dialect_attribute() or self._parser.expected("a Flang attribute")

    def value(self, text: str) -> Any:
        """The word in an enum attribute, or the words in a set of bits."""
        return self.structure(text).value

    def short_attribute(self, op: Form, name: str) -> str:
        """One of the op's own attributes, in the short form that a format gives it."""
        kind, text = op.spec.attributes[name].kind, op.attributes[name]
        if kind == "name":
            return "@" + bare_or_quoted(unquote(text))
        if kind in NUMBER_KINDS:
            return text.partition(" :")[0]
        if kind.startswith("array<"):
            return f"[{text[:-1].partition(': ')[2]}]"
        if kind.startswith("enum:"):
            cases = enum_spec(op.spec.dialect, kind).cases
            return {value: word for word, value in cases.items()}[int(text.partition(" :")[0])]
        if kind[0] == "#" and kind[1:].partition(".")[0] in ("arith", "llvm"):
            return text.removeprefix(kind)
        return self.structure(text).body() if kind[0] == "#" else text


def _by_name(entry: tuple[str, str]) -> str:
    return unquote(entry[0]) if entry[0][0] == '"' else entry[0]


def types_text(types: Iterable[Type]) -> str:
    return ", ".join([str(type) for type in types])


def argument_text(argument: Argument) -> str:
    """`%name: type`, with its location if those are printed."""
    return f"{argument.name}: {argument.type}{argument.location}"
