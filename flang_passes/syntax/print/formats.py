"""Prints an op's custom form by its format. Each format is compiled once, to closures."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from flang_passes.dialects.ods.attribute_text import space_before
from flang_passes.dialects.ods.grammar import Element, parse_format
from flang_passes.dialects.ods.spec import SEGMENTS, OpSpec
from flang_passes.dialects.ods.spelling import Spelling
from flang_passes.dialects.types import Type
from flang_passes.syntax import hooks
from flang_passes.syntax.form import Form
from flang_passes.syntax.print.writer import Writer, types_text

Step = Callable[[Writer, Form], None]


@cache
def format_printer(spec: OpSpec, spelling: Spelling) -> Step:
    if spec.format == "hand":
        return hooks.prints[spec.name]
    elements = _spelled(parse_format(spec.format or ""), spelling)
    return _Compiler(spec, _variables(elements)).sequence(elements)


def _spelled(elements: Iterable[Element], spelling: Spelling) -> tuple[Element, ...]:
    """The format of one spelling."""
    kept: list[Element] = []
    for element in elements:
        if element.kind == "change":
            kept += _spelled(element.branches[0], spelling) if spelling.has(element.name) else ()
        elif not element.branches:
            kept.append(element)
        else:
            branches = [_spelled(branch, spelling) for branch in element.branches]
            kept.append(element._replace(branches=tuple(filter(None, branches))))
    return tuple(kept)


def _variables(elements: Iterable[Element]) -> list[str]:
    return [e.name for element in elements for e in element.walk() if e.kind == "variable"]


def _types(op: Form, name: str) -> list[Type]:
    if name == "OPERANDS":
        return op.operand_types()
    return op.result_types() if name == "RESULTS" else op.types[name]


class _Compiler:
    """As in MLIR, the spaces depend on the format alone and not on which parts are present."""

    def __init__(self, spec: OpSpec, shown: list[str]) -> None:
        self.spec = spec
        self.elided = {*shown, SEGMENTS}
        self.space = True
        self.after_punctuation = False

    def sequence(self, elements: Sequence[Element]) -> Step:
        steps = [step for element in elements for step in self.element(element)]

        def run(w: Writer, op: Form) -> None:
            for step in steps:
                step(w, op)

        return run

    def element(self, element: Element) -> list[Step]:
        name = element.name
        if element.kind == "literal":
            return self.literal(name)
        if element.kind == "optional":
            anchor = [e for e in element.branches[0] if e.anchor]
            return [self.conditional(_variables(anchor), *element.branches)]
        if (element.kind, name) == ("call", "any"):
            return [self.conditional(_variables(branch), branch) for branch in element.branches]
        if element.kind == "dictionary":
            self.after_punctuation = False
            return [self.dictionary(name)]
        field = self.spec.attributes.get(name) if element.kind == "variable" else None
        if field and field.kind == "unit":
            return []
        space = self.space or not self.after_punctuation
        self.space, self.after_punctuation = True, False
        step = self.variable(name) if element.kind == "variable" else self.call(element)
        return [lambda w, op: w.write(" "), step] if space else [step]

    def literal(self, text: str) -> list[Step]:
        space = self.space and text.strip() and space_before(text, self.after_punctuation)
        self.space = text not in ("", " ", "<", "(", "{", "[")
        self.after_punctuation = not text[:1].isalpha()
        spaced = " " * bool(space) + text
        return [lambda w, op: w.write(spaced)]

    def conditional(
        self, names: list[str], then: Sequence[Element], otherwise: Sequence[Element] = ()
    ) -> Step:
        taken, skipped = self.sequence(then), self.sequence(otherwise)
        return lambda w, op: taken(w, op) if any(map(op.has, names)) else skipped(w, op)

    def dictionary(self, keyword: str) -> Step:
        defaulted = [name for name, field in self.spec.attributes.items() if field.default]

        def step(w: Writer, op: Form) -> None:
            w.dictionary(
                op, self.elided | {name for name in defaulted if not op.has(name)}, keyword
            )

        return step

    def variable(self, name: str) -> Step:
        spec = self.spec

        def region(w: Writer, op: Form) -> None:
            body = op.regions[name]
            implied = spec.terminator and body.ends_with(spec.terminator, bare=True)
            w.region(body, terminator=not implied)

        if name in spec.regions:
            return region
        if name in spec.attributes:
            return lambda w, op: w.write(w.short_attribute(op, name))
        if name == "OPERANDS":
            return lambda w, op: w.write(", ".join(op.all_operands()))
        return lambda w, op: w.write(", ".join(op.operands[name]))

    def call(self, element: Element) -> Step:
        names = [argument.name for argument in element.branches[0] if argument.kind == "variable"]
        if element.name == "type":
            return lambda w, op: w.write(types_text(_types(op, names[0])))
        if element.name == "qualified":
            return lambda w, op: w.write(op.attributes[names[0]])
        if element.name == "stripped":
            return lambda w, op: w.write(_stripped(op.types[names[0]][0]))
        if element.name == "signature":
            return lambda w, op: w.signature(_types(op, names[0]), _types(op, names[1]))
        directive = hooks.prints[f"{self.spec.dialect}.{element.name}"]
        return lambda w, op: directive(w, op, *names)


def _stripped(type: Type) -> str:
    return str(type).removeprefix(type.name) or type.name
