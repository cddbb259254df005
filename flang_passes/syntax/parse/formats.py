"""Reads an op's custom form by its format. Each format is compiled once, to closures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from flang_passes.dialects.ods.grammar import Element, parse_format
from flang_passes.dialects.ods.spec import OpSpec
from flang_passes.dialects.ods.type_parser import TypeParser, TypeTable
from flang_passes.dialects.types import Function, Type
from flang_passes.syntax import hooks
from flang_passes.syntax.form import UNIT, Form
from flang_passes.syntax.parse.ops import OpParser

Step = Callable[[OpParser, Form], None]
Test = Callable[[OpParser], bool]
_NO_FUNCTION = "invalid kind of type specified: expected a function type"


@cache
def format_parser(spec: OpSpec) -> Step:
    if spec.format == "hand":
        return hooks.parses[spec.name]
    elements = parse_format(spec.format or "")
    return _all([*_Compiler(spec).steps(elements), *_inference(spec, elements)])


def _all(steps: Sequence[Step]) -> Step:
    def run(p: OpParser, op: Form) -> None:
        for step in steps:
            step(p, op)

    return steps[0] if len(steps) == 1 else run


def _inference(spec: OpSpec, elements: Sequence[Element]) -> list[Step]:
    """The step, if any is needed, that gives the types that the format leaves out."""
    groups = spec.operands | spec.results
    shown = {
        argument.name
        for element in elements
        for call in element.walk()
        if call.kind == "call" and call.name in ("type", "stripped", "signature")
        for argument in call.branches[0]
    }
    shown |= {*spec.operands} if "OPERANDS" in shown else set()
    shown |= {*spec.results} if "RESULTS" in shown else set()
    alike = list(groups if "same-types" in spec.traits else spec.matching)
    alike += spec.operands if "same-operand-types" in spec.traits else ()
    sources: dict[str, Type | str] = {}
    for name, group in groups.items():
        if name not in shown and group.constraint.implied:
            sources[name] = TypeParser(group.constraint.implied, TypeTable()).type()
        elif name not in shown and name in alike:
            sources[name] = next(other for other in alike if other in shown)

    def infer(p: OpParser, op: Form) -> None:
        for name, source in sources.items():
            count = len(op.operands[name]) if name in spec.operands else 1
            op.types[name] = (op.types[source][:1] if isinstance(source, str) else [source]) * count

    return [infer] if sources else []


class _Compiler:
    def __init__(self, spec: OpSpec) -> None:
        self.spec = spec

    def steps(self, elements: Sequence[Element]) -> list[Step]:
        return [self.element(e) for e in elements if e.name.strip() or e.kind != "literal"]

    def sequence(self, elements: Sequence[Element]) -> Step:
        return _all(self.steps(elements))

    def element(self, element: Element) -> Step:
        name = element.name
        if element.kind == "literal":
            return lambda p, op: p.expect(name)
        if element.kind == "dictionary":
            return lambda p, op: p.optional_dictionary(op, name)
        if element.kind == "variable":
            return self.variable(name)
        if element.kind == "optional":
            return self.optional(*element.branches)
        if name == "any":
            return self.clauses(element.branches)
        arguments = element.branches[0]
        if element.kind == "change":
            return self.changed(name, arguments)
        if name == "qualified":
            return self.variable(arguments[0].name)
        if name in ("type", "stripped"):
            return self.types(arguments[0].name, stripped=name == "stripped")
        if name == "signature":
            return self.signature(arguments[0].name, arguments[1].name)
        directive = hooks.parses[f"{self.spec.dialect}.{name}"]
        names = [argument.name for argument in arguments if argument.kind == "variable"]
        return lambda p, op: directive(p, op, *names)

    def variable(self, name: str) -> Step:
        spec = self.spec
        if name in spec.regions:
            block = "single-block" in spec.traits
            return lambda p, op: p.region(op, name, terminator=spec.terminator, block=block)

        def attribute(p: OpParser, op: Form) -> None:
            unit = spec.attributes[name].kind == "unit"
            op.attributes[name] = UNIT if unit else p.attribute_of_kind(op, name)

        def operands(p: OpParser, op: Form) -> None:
            arity = spec.operands[name].arity
            if arity == "*":
                op.operands[name] = p.values()
            elif not arity or p.at("%"):
                op.operands[name] = [p.value()]

        def all_operands(p: OpParser, op: Form) -> None:
            # The formats that list all operands at once have a single group, or only plain ones.
            values, groups = p.values(), list(spec.operands.values())
            if not groups[0].arity and len(values) != len(groups):
                p.op_error(op, f"expected {len(groups)} operands, but found {len(values)}")
            for index, group in enumerate(groups):
                op.operands[group.name] = values if group.arity else [values[index]]

        if name == "OPERANDS":
            return all_operands
        return attribute if name in spec.attributes else operands

    def store(self, name: str) -> Callable[[OpParser, Form, Sequence[Type], int], None]:
        def store(p: OpParser, op: Form, types: Sequence[Type], offset: int) -> None:
            if name == "OPERANDS":
                p.assign_operand_types(op, types, offset)
            elif name == "RESULTS":
                p.assign_results(op, types)
            else:
                op.types[name] = list(types)

        return store

    def types(self, name: str, stripped: bool) -> Step:
        group = self.spec.operands.get(name) or self.spec.results.get(name)
        store = self.store(name)

        def step(p: OpParser, op: Form) -> None:
            start = p.pos
            if group and stripped and p.at("<"):
                store(p, op, [p.parametric_type(group.constraint.tests[0], start)], start)
            elif group and not group.arity:
                store(p, op, [p.type()], start)
            elif not p.at(")"):
                store(p, op, [p.type()] if group and group.arity == "?" else p.types(), start)

        return step

    def signature(self, inputs: str, results: str) -> Step:
        store_inputs, store_results = self.store(inputs), self.store(results)

        def step(p: OpParser, op: Form) -> None:
            start = p.pos
            signature = p.type_of_class(Function, _NO_FUNCTION)
            store_inputs(p, op, signature.inputs, start)
            store_results(p, op, signature.results, start)

        return step

    def starts(self, element: Element) -> Test:
        """Whether the text at hand begins with this element."""
        if element.kind == "literal":
            return lambda p: p.at(element.name)
        is_string = element.name in self.spec.attributes
        opener = "{" if element.name in self.spec.regions else '"' if is_string else "%"
        return lambda p: p.at(opener)

    def optional(self, then: Sequence[Element], otherwise: Sequence[Element] = ()) -> Step:
        starts = self.starts(next(e for e in then if e.name))
        taken, skipped = self.sequence(then), self.sequence(otherwise)
        return lambda p, op: taken(p, op) if starts(p) else skipped(p, op)

    def clauses(self, branches: Sequence[Sequence[Element]]) -> Step:
        steps = {_keyword(branch): self.sequence(branch) for branch in branches}

        def step(p: OpParser, op: Form) -> None:
            seen = set()
            while (keyword := p.next_word()) in steps:
                if keyword in seen:
                    p.fail(
                        f"`{keyword}` clause can appear at most once in the expansion of the"
                        " oilist directive"
                    )
                seen.add(keyword)
                start = p.pos
                steps[keyword](p, op)
                if p.pos == start:  # A directive left the keyword to what follows the clauses.
                    break

        return step

    def changed(self, change: str, elements: Sequence[Element]) -> Step:
        inner = self.sequence(elements)

        def step(p: OpParser, op: Form) -> None:
            start = p.pos
            inner(p, op)
            if p.pos > start:
                p.met(change)

        return step


def _keyword(clause: Sequence[Element]) -> str:
    return _keyword(clause[0].branches[0]) if clause[0].branches else clause[0].name
