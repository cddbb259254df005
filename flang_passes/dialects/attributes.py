"""Attributes of Flang's dialects as structured values. To MLIR they are opaque text.

A parameter's value is, by its kind: a bool, an int, a str (a string, or an enum's word), a tuple
of words (a set of bits), a `Symbol`, a `Type`, or a list of these. A parameter that is itself an
enum attribute holds the enum's value.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from mlir import ir

from flang_passes.dialects.grammar import Element, parse_format
from flang_passes.dialects.spec import DIALECTS, AttributeSpec, Enum, attribute_spec, enum_spec
from flang_passes.dialects.type_parser import TypeParser, type_table
from flang_passes.ir.context import caches
from flang_passes.ir.lexer import WORD, quote, unquote
from flang_passes.ir.symbols import Symbol as Symbol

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

    def body(self) -> str:
        """The text after the attribute's name."""
        spec = _spec(self.name)
        return _Writer(spec, self.parameters).write(parse_format(spec.format))

    def __str__(self) -> str:
        body = self.body()
        if not body or (body[0], body[-1]) == ("<", ">"):
            return f"#{self.name}{body}"
        return f"#{self.name.replace('.', '<', 1)}{body}>"


def _spec(name: str) -> AttributeSpec:
    if (spec := attribute_spec(name)) is None:
        raise ValueError(f"there is no attribute '{name}'")
    return spec


def enum_attribute(name: str, value: Any) -> Attribute:
    """An attribute with one parameter: `enum_attribute("acc.data_clause", "acc_copy")`."""
    (parameter,) = _spec(name).parameters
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


def default_value(kind: str, text: str) -> Any:
    return text == "true" if kind == "bool" else int(text) if kind == "number" else text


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

    def enum_word(self, enum: Enum) -> str:
        start = self.pos
        word = unquote(self.string()) if self.at('"') else self.match(WORD)
        if word not in enum.cases:
            self.fail(f"expected one of: {', '.join(enum.cases)}", start)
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
        spec = _spec(name)
        if spec.main:
            self.met_main_spelling()
        values = {
            parameter: default_value(field.kind, field.default)
            for parameter, field in spec.parameters.items()
            if field.default is not None
        }
        self._elements(spec, parse_format(spec.format), values)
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
            values[key] = self._parameter(spec, spec.parameters[key].kind)
        for key, field in spec.parameters.items():
            if not field.optional and key not in seen:
                self.fail(f"struct is missing required parameter: {key}")

    def _parameter(self, spec: AttributeSpec, kind: str) -> Any:
        if kind[0] == "[":
            return [] if self.at("]") else self.commas(lambda: self._parameter(spec, kind[1:-1]))
        if kind[0] == "#":
            start = self.pos
            if self.next_word() and (bare := _spec(kind[1:])).format == "'(' value ')'":
                # The latest LLVM leaves out the parentheses, as in `device_type = any`.
                self.met_main_spelling()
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
        simple = {"bool": self.boolean, "number": self._number, "symbol": self.symbol}
        return simple.get(kind, self.type)()


def space_before(literal: str, after_punctuation: bool) -> bool:
    """MLIR's rule for the space before a literal of a declarative format."""
    if len(literal) != 1 and literal != "->":
        return True
    return literal not in (">)}]," if after_punctuation else "<>(){}[],")


class _Writer:
    def __init__(self, spec: AttributeSpec, values: Mapping[str, Any]) -> None:
        self.spec = spec
        self.values = values
        self.space = True
        self.after_punctuation = False

    def write(self, elements: Iterable[Element]) -> str:
        return "".join(map(self._element, elements))

    def _element(self, element: Element) -> str:
        if element.kind == "optional":
            return self.write(element.branches[any(self.values.values())])
        name = element.name
        if element.kind == "literal":
            space = self.space and name and space_before(name, self.after_punctuation)
            self.space = name not in ("", "<", "(", "{", "[")
            self.after_punctuation = not name[:1].isalpha()
            return " " * bool(space) + name
        space = self.space or not self.after_punctuation
        self.space, self.after_punctuation = True, False
        if element.kind == "variable":
            return " " * space + self._value(self.spec.parameters[name].kind, self.values[name])
        return ", ".join(
            f"{key} = {self._value(field.kind, value)}"
            for key, field in self.spec.parameters.items()
            if (value := self.values.get(key)) is not None
            and (field.default is None or value != default_value(field.kind, field.default))
        )

    def _value(self, kind: str, value: Any) -> str:
        if kind[0] == "[":
            return ", ".join(self._value(kind[1:-1], item) for item in value)
        if kind[0] == "#":
            return enum_attribute(kind[1:], value).body()
        if kind.startswith("enum:") and not isinstance(value, str):
            return enum_spec(self.spec.name.partition(".")[0], kind).separator.join(value)
        if kind == "bool":
            return "true" if value else "false"
        return quote(value) if kind == "string" else str(value)
