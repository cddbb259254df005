"""Attributes of Flang's dialects as structured values. To MLIR they are opaque text.

A parameter's value is, by its kind: a bool, an int, a str (a string, or an enum's word), a tuple
of words (a set of bits), a `Symbol`, a `Type`, or a list of these. A parameter that is itself an
enum attribute holds the enum's value.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

from mlir import ir

from flang_passes.dialects.ods.attribute_text import BRACKETED, body_text, default_value, spec_named
from flang_passes.dialects.ods.grammar import Element, parse_format
from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spec import DIALECTS, AttributeSpec, Enum, attribute_spec, enum_spec
from flang_passes.dialects.ods.spelling import LLVM_22, MAIN, Spelling
from flang_passes.dialects.ods.type_parser import TypeParser, TypeTable, type_table
from flang_passes.ir.context import caches
from flang_passes.ir.strings import WORD, unquote
from flang_passes.ir.symbols import Symbol as Symbol

_WORDS_ONLY = re.compile(r"#[\w.]+<[\w, |]{1,200}>")
_NAME = re.compile(r"#\w+(?:\.\w+)?")


class Attribute(NamedTuple):
    name: str
    """Such as `acc.data_clause`."""
    parameters: Mapping[str, Any]
    """Those that are present or have a default."""

    @property
    def value(self) -> Any:
        """The only parameter, as an enum attribute has."""
        (value,) = self.parameters.values()
        return value

    def body(self, spelling: Spelling = LLVM_22) -> str:
        """The text after the attribute's name."""
        return body_text(self.name, self.parameters, spelling)

    def text(self, spelling: Spelling) -> str:
        body = self.body(spelling)
        if not body or (body[0], body[-1]) == ("<", ">"):
            return f"#{self.name}{body}"
        return f"#{self.name.replace('.', '<', 1)}{body}>"

    def __str__(self) -> str:
        """As it is held in memory."""
        return self.text(LLVM_22)

    def changes(self) -> Iterator[tuple[str, str]]:
        """The changes without which it cannot be written, each with the part that needs it."""
        spec = spec_named(self.name)
        if spec.since:
            yield spec.since, f"'#{self.name}'"
        for name, value in self.parameters.items():
            field = spec.parameters[name]
            if field.since:
                yield field.since, f"'{name}' in '#{self.name}'"
            if field.kind.startswith("enum:"):
                later = enum_spec(self.name.partition(".")[0], field.kind).since
                words = [value] if isinstance(value, str) else value
                yield from [(later[word], f"'{word}'") for word in words if word in later]


def enum_attribute(name: str, value: Any) -> Attribute:
    """An attribute with one parameter: `enum_attribute("acc.data_clause", "acc_copy")`."""
    (parameter,) = spec_named(name).parameters
    return Attribute(name, {parameter: value})


def attribute_of(native: ir.Attribute) -> Attribute | None:
    """The structure of an attribute, or None if it is not of Flang's dialects."""
    known: dict[ir.Attribute, Attribute | None] = caches(native.context).setdefault(
        "attributes", {}
    )
    if native not in known:
        ours = isinstance(native, ir.OpaqueAttr)
        parser = AttributeParser(str(native) if ours else "", type_table(native.context))
        known[native] = parser.dialect_attribute()
    return known[native]


def native_attribute(attribute: Attribute, context: ir.Context) -> ir.Attribute:
    """The `ir.Attribute` of a structured attribute. Its values are checked on the way."""
    known: dict[str, ir.Attribute] = caches(context).setdefault("native attributes", {})
    if (key := repr(attribute)) not in known:
        checked = AttributeParser(str(attribute), type_table(context)).dialect_attribute()
        known[key] = ir.Attribute.parse(str(checked), context)
    return known[key]


def enum_words(enum: Enum, bits: int) -> tuple[str, ...]:
    """The words that print a set of bits."""
    if not bits:
        return tuple(word for word, value in enum.cases.items() if not value)
    words = []
    several = [case for case in enum.cases.items() if enum.groups and case[1] & (case[1] - 1)]
    single = [case for case in enum.cases.items() if case[1] and not case[1] & (case[1] - 1)]
    for word, value in [*reversed(several), *single]:
        if bits & value == value:
            words.append(word)
            bits &= ~value
    return tuple(words)


class AttributeParser(TypeParser):
    def symbol_part(self) -> str:
        if not self.at("@") or self.text[self.pos + 1 : self.pos + 2].isspace():
            self.expected("valid '@'-identifier for symbol name")
        self.advance(self.pos + 1)
        return unquote(self.string()) if self.at('"') else self.need(WORD, "a symbol's name")

    def symbol(self) -> Symbol:
        path = [self.symbol_part()]
        while self.accept("::"):
            path.append(self.symbol_part())
        return Symbol(tuple(path))

    def boolean(self) -> bool:
        if self.accept("true"):
            return True
        return False if self.accept("false") else self.expected("'true' or 'false'")

    def _number(self) -> int:
        start = self.pos
        if not -(1 << 63) <= (number := self.integer()) < 1 << 63:
            self.fail("integer value too large", start)
        return number

    def _unsigned(self) -> int:
        start = self.pos
        if not 0 <= (number := self.integer()) < 1 << 64:
            self.fail("expected an unsigned 64-bit integer", start)
        return number

    def enum_word(self, enum: Enum) -> str:
        start = self.pos
        word = unquote(self.string()) if self.at('"') else self.match(WORD)
        for old, (new, change) in enum.renamed.items():
            if word == new:
                self.met(change)
                return old
        if word not in enum.cases:
            self.fail(f"expected one of: {', '.join(enum.cases)}", start)
        if word in enum.since:
            self.met(enum.since[word])
        return str(word)

    def enum(self, enum: Enum) -> str | tuple[str, ...]:
        if not enum.separator:
            return self.enum_word(enum)
        bits = enum.cases[self.enum_word(enum)]
        while self.accept(enum.separator.strip()):
            bits |= enum.cases[self.enum_word(enum)]
        return enum_words(enum, bits)

    def dialect_attribute(self) -> Attribute | None:
        """An attribute of Flang's dialects, if one comes next."""
        found = _WORDS_ONLY.match(self.text, self.pos)
        if found and (known := _of_words(found[0])):
            self.advance(found.end())
            return Attribute(known.name, dict(known.parameters))
        return self._dialect_attribute()

    def _dialect_attribute(self) -> Attribute | None:
        start = self.pos
        found = _NAME.match(self.text, start)
        if not found or found[0][1:].partition(".")[0] not in DIALECTS:
            return None
        name = found[0][1:]
        wrapped = "." not in name
        if wrapped and not self.text.startswith("<", found.end()):
            return None
        self.advance(found.end())
        if wrapped:
            self.expect("<")
            name += f".{self.word()}"
        if attribute_spec(name) is None:
            dialect, _, mnemonic = name.partition(".")
            self.fail(f"unknown attribute '{mnemonic}' in dialect '{dialect}'", start)
        attribute = self.attribute_body(name)
        if wrapped:
            self.expect(">")
        return attribute

    def attribute_body(self, name: str) -> Attribute:
        """An attribute without its name, as an op's custom form has it."""
        spec = spec_named(name)
        format = spec.format
        if spec.since:
            self.met(spec.since)
        if spec.bracketed_since and self.at("<"):
            self.met(spec.bracketed_since)
            format = BRACKETED
        values = {
            parameter: default_value(field.kind, field.default)
            for parameter, field in spec.parameters.items()
            if field.default is not None
        }
        self._elements(spec, parse_format(format), values)
        return Attribute(name, values)

    def _elements(
        self, spec: AttributeSpec, elements: Iterable[Element], values: dict[str, Any]
    ) -> None:
        for element in elements:
            if element.kind == "literal":
                self.expect(*filter(None, [element.name]))
            elif element.kind == "variable":
                values[element.name] = self._parameter(spec, spec.parameters[element.name].kind)
            elif element.kind == "optional":
                then, otherwise = element.branches
                self._elements(spec, then if self.at(then[0].name) else otherwise, values)
            else:
                self._struct(spec, values)

    def _struct(self, spec: AttributeSpec, values: dict[str, Any]) -> None:
        seen: set[str] = set()
        while not self.at(">") and (not seen or self.accept(",")):
            start = self.pos
            key = self.need(WORD, "a parameter name in struct")
            if key in seen or key not in spec.parameters:
                self.fail(f"duplicate or unknown struct parameter name: {key}", start)
            seen.add(key)
            self.expect("=")
            if spec.parameters[key].since:
                self.met(spec.parameters[key].since)
            values[key] = self._parameter(spec, spec.parameters[key].kind)
        for key, field in spec.parameters.items():
            if not field.optional and key not in seen:
                self.fail(f"struct is missing required parameter: {key}")

    def _parameter(self, spec: AttributeSpec, kind: str) -> Any:
        if kind[0] == "[":
            return [] if self.at("]") else self.commas(lambda: self._parameter(spec, kind[1:-1]))
        if kind[0] == "#":
            start = self.pos
            if self.next_word() and (bare := spec_named(kind[1:])).bracketed_since:
                self._met_bare_enum(bare)
                return self._parameter(bare, bare.parameters["value"].kind)
            inner = self.dialect_attribute() or self.attribute_body(kind[1:])
            if inner.name != kind[1:]:
                self.fail("invalid kind of attribute specified", start)
            return inner.value
        if kind.startswith("enum:"):
            return self.enum(enum_spec(spec.name.partition(".")[0], kind))
        if kind == "integer":
            return f"{self.integer()} : {self.type() if self.accept(':') else 'i64'}"
        if kind == "string":
            return unquote(self.string())
        simple: dict[str, Callable[[], Any]] = {
            "bool": self.boolean,
            "location": self.location_value,
            "number": self._number,
            "symbol": self.symbol,
            "unsigned": self._unsigned,
        }
        return simple.get(kind, self.type)()

    def _met_bare_enum(self, spec: AttributeSpec) -> None:
        """A word alone where a parameter is an enum attribute, as in `device_type = any`."""
        if spec.format != "value":
            self.met(MAIN)
            self.met(spec.bracketed_since)
        elif self.pos == self.end + 1:
            # LLVM 22 prints two spaces here, but people type one.
            self.perhaps_met(spec.bracketed_since)

    def perhaps_met(self, change: str) -> None:
        """Called for what shows a change only in a file that is in main's spelling anyway."""

    def location_value(self) -> str:
        self.expect("loc")
        return "loc" + (self.bracketed() if self.at("(") else self.expected("'(' in location"))


class _SameInEveryFile(AttributeParser):
    """Refuses whatever another parser would have to note or look up."""

    def met(self, change: str) -> None:
        self.fail("not LLVM 22's")

    perhaps_met = met

    def type(self) -> NoReturn:
        self.fail("a type")


@lru_cache(maxsize=1024)
def _of_words(text: str) -> Attribute | None:
    """Most attributes are one of a few enums, which are parsed once."""
    parser = _SameInEveryFile(text, TypeTable())
    with suppress(ParseError):
        found = parser._dialect_attribute()
        if found and parser.end == len(text) and list not in map(type, found.parameters.values()):
            return found
    return None
