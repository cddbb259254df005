"""The text of an attribute of Flang's dialects, by its format."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from flang_passes.dialects.ods.grammar import Element, parse_format
from flang_passes.dialects.ods.spec import AttributeSpec, attribute_spec, enum_spec
from flang_passes.dialects.ods.spelling import Spelling
from flang_passes.ir.strings import quote

BRACKETED = "'<' value '>'"
"""The format that later changes give to enums."""


def spec_named(name: str) -> AttributeSpec:
    if (spec := attribute_spec(name)) is None:
        raise ValueError(f"there is no attribute '{name}'")
    return spec


def body_text(name: str, values: Mapping[str, Any], spelling: Spelling) -> str:
    """What follows the attribute's name."""
    spec = spec_named(name)
    format = BRACKETED if _is_bracketed(spec, spelling) else spec.format
    return _Writer(spec, values, spelling).write(parse_format(format))


def _is_bracketed(spec: AttributeSpec, spelling: Spelling) -> bool:
    return bool(spec.bracketed_since) and spelling.has(spec.bracketed_since)


def default_value(kind: str, text: str) -> Any:
    return text == "true" if kind == "bool" else int(text) if kind == "number" else text


def space_before(literal: str, after_punctuation: bool) -> bool:
    """MLIR's rule for the space before a literal of a declarative format."""
    if len(literal) != 1 and literal != "->":
        return True
    return literal not in (">)}]," if after_punctuation else "<>(){}[],")


class _Writer:
    def __init__(self, spec: AttributeSpec, values: Mapping[str, Any], spelling: Spelling) -> None:
        self.spec = spec
        self.spelling = spelling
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
            f"{key} = {self._member(field.kind, value)}"
            for key, field in self.spec.parameters.items()
            if (value := self.values.get(key)) is not None
            and (field.default is None or value != default_value(field.kind, field.default))
        )

    def _member(self, kind: str, value: Any) -> str:
        """In a struct, an enum attribute goes without its brackets."""
        if kind[0] == "#" and _is_bracketed(spec_named(kind[1:]), self.spelling):
            return str(value)
        return self._value(kind, value)

    def _value(self, kind: str, value: Any) -> str:
        if kind[0] == "[":
            return ", ".join(self._value(kind[1:-1], item) for item in value)
        if kind[0] == "#":
            return body_text(kind[1:], {"value": value}, self.spelling)
        if kind.startswith("enum:") and not isinstance(value, str):
            enum = enum_spec(self.spec.name.partition(".")[0], kind)
            return enum.separator.join([enum.spelt(word, self.spelling) for word in value])
        if kind == "bool":
            return "true" if value else "false"
        return quote(value) if kind == "string" else str(value)
