"""Types and attributes must be well-formed ones of known dialects, however deep they lie."""

from __future__ import annotations

import re

from mlir import ir

from flang_passes.dialects.ods.attributes import AttributeParser
from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spec import DIALECTS
from flang_passes.dialects.ods.type_parser import type_table
from flang_passes.dialects.types import Plain, Type
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.strings import STRING
from flang_passes.verifier.checks.structure import is_known_dialect
from flang_passes.verifier.checks.subject import blocks_of, shown

_MENTION = rf"{STRING.pattern}|[!#](\w+)"


def unknown_dialect(name: str) -> str:
    return f"dialect '{name}' is not registered; --allow-unregistered-dialect lets it through"


class _Scanner(AttributeParser):
    """Finds what belongs to dialects in any text that MLIR prints."""

    allow_unregistered = False

    def scan(self, start: int, end: int) -> None:
        mention = re.compile(_MENTION)
        while found := mention.search(self.text, start, end):
            start = found.end()
            if found[1] in DIALECTS:
                self.advance(found.start())
                if found[0][0] == "!":
                    self.type()
                else:
                    self.dialect_attribute()
                start = max(start, self.end)
            elif found[1] and not self.allow_unregistered and not is_known_dialect(found[1]):
                self.fail(unknown_dialect(found[1]))

    def foreign_type(self, name: str, start: int) -> Type:
        body = self.bracketed() if self.at("<") else ""
        end = self.end
        self.scan(start, end)
        self.advance(end)
        return Plain(name, body)


class Vocabulary:
    def __init__(self, context: ir.Context, allow_unregistered: bool) -> None:
        self._scanner = _Scanner("", type_table(context))
        self._scanner.allow_unregistered = allow_unregistered
        self._types: set[ir.Type] = set()
        self._attributes: set[ir.Attribute] = set()

    def check(self, op: ir.Operation, types: list[ir.Type], attributes: list[ir.Attribute]) -> None:
        for type in types:
            if type not in self._types:
                self._scan(op, type)
                self._types.add(type)
        for attribute in attributes:
            if attribute not in self._attributes:
                self._scan(op, attribute)
                self._attributes.add(attribute)

    def check_arguments(self, op: ir.Operation) -> None:
        regions = op.regions
        for index in range(len(regions)):
            for block in blocks_of(regions[index]):
                self.check(op, block.arguments.types, [])

    def _scan(self, op: ir.Operation, thing: ir.Type | ir.Attribute) -> None:
        text = str(thing)
        self._scanner.reset(text)
        try:
            self._scanner.scan(0, len(text))
        except ParseError as error:
            what = "type" if isinstance(thing, ir.Type) else "attribute"
            raise InvalidOperation(
                op, f"has the invalid {what} {shown(thing)}: {error.message}"
            ) from None
