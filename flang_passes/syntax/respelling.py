"""Which changes to LLVM 22's syntax an op needs, and its attributes in a given spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator

from flang_passes.dialects.ods.attributes import Attribute
from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spec import attribute_spec
from flang_passes.dialects.ods.spelling import MAIN, Spelling
from flang_passes.dialects.ods.type_parser import LATER_TYPES
from flang_passes.ir.strings import STRING
from flang_passes.syntax.form import Form
from flang_passes.syntax.native import NativeParser

Need = tuple[str, str]
"""A change, and what needs it in the words of a message."""

# Nearly every declaration has `#fir.var_attrs`, which has not changed.
_MENTION = (
    rf"{STRING.pattern}|#(?P<attribute>(?:acc|omp|fir)[.<](?!var_attrs)\w+)"
    rf"|(?P<type>{'|'.join(map(re.escape, LATER_TYPES))})"
)


def may_have_changed(text: str) -> bool:
    """A quick test of whether a line can hold a type or an attribute that depends on spelling."""
    if "#" in text and ("#acc" in text or "#omp" in text or "#fir" in text):
        return True
    return "!" in text and ("!acc" in text or "!omp" in text or "corank" in text)


def needed_by_operands(op: Form) -> Iterator[Need]:
    spec = op.spec
    if spec.since:
        yield spec.since, ""
    for group, (count, change) in spec.former_counts.items():
        if len(op.operands[group]) > count:
            yield change, f"several '{group}' values" if count else f"'{group}'"
    for group, (former, change) in spec.former_types.items():
        for type in op.types[group]:
            if str(type) != former:
                yield change, f"'{group}' of type '{type}'"
    for group in spec.operands if len(spec.operands) > len(spec.operands_22) else ():
        if op.operands[group] and group not in spec.operands_22:
            yield MAIN, f"'{group}'"


def needed_by_attributes(op: Form) -> Iterator[Need]:
    for name in op.attributes:
        field = op.spec.attributes.get(name)
        if field and field.since and not field.discardable:
            yield field.since, f"'{name}'"


def needed_by_text(text: str, parser: NativeParser) -> Iterator[Need]:
    """For the types and attributes in text that MLIR printed."""
    for found in re.finditer(_MENTION, text):
        if found["type"]:
            yield LATER_TYPES[found["type"]], f"'{found['type'].strip(', :')}'"
        elif attribute := _attribute_at(found, parser):
            yield from attribute.changes()


def respelt(text: str, spelling: Spelling, parser: NativeParser) -> str:
    """Text whose attributes are in LLVM 22's spelling, with them in another."""
    pieces: list[str] = []
    done = 0
    for found in re.finditer(_MENTION, text):
        if found.start() >= done and (attribute := _attribute_at(found, parser)):
            new = attribute.text(spelling)
            if new != str(attribute):
                pieces += text[done : found.start()], new
                done = parser.end
    return "".join(pieces) + text[done:]


def _attribute_at(found: re.Match[str], parser: NativeParser) -> Attribute | None:
    name = found["attribute"]
    if not name or not attribute_spec(name.replace("<", ".")):
        return None
    parser.reset(found.string, found.start())
    try:
        return parser.dialect_attribute()
    except ParseError:  # IR that is not valid is still printed.
        return None
