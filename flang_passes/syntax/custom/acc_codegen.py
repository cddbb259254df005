"""The hand-written parts of LLVM main's OpenACC code-generation ops."""

from __future__ import annotations

from functools import partial

from flang_passes.dialects.types import INDEX
from flang_passes.syntax.custom.acc import parse_properties
from flang_passes.syntax.form import Form
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer, types_text

_BRACKETS = "acc-bracketed-dims"
"""Counts as a change, so that a file with this older form is printed as it was read."""


@parses("acc.compute_region")
def _parse_compute_region(p: OpParser, op: Form) -> None:
    if p.accept("stream"):
        p.enclosed("(", lambda: p.typed_value(op, "stream"), ")")
    launch = partial(p.assignment, op, "launchArgs")
    arguments = p.listed("(", launch, ")") if p.accept("launch") else []
    op.types["launchArgs"] = [INDEX] * len(arguments)
    if p.accept("ins"):
        inputs = p.listed("(", partial(p.assignment, op, "inputArgs"), ")")
        p.expect(":")
        start = p.pos
        op.types["inputArgs"] = types = p.listed("(", p.type, ")")
        p.check_count(op.operands["inputArgs"], types, start)
        arguments += [named._replace(type=type) for named, type in zip(inputs, types, strict=True)]
    if p.accept("->"):
        op.types["results"] = p.result_types()
    p.region(op, "region", arguments, terminator=op.spec.terminator, block=True)
    parse_properties(p, op, *op.spec.attributes)
    p.optional_dictionary(op)


@prints("acc.compute_region")
def _print_compute_region(w: Writer, op: Form) -> None:
    body, launches = op.regions["region"], len(op.operands["launchArgs"])
    captured = op.typed("launchArgs") + op.typed("inputArgs")
    if [argument.type for argument in body.arguments] != [type for _, type in captured]:
        raise ValueError("the block arguments do not have the types of the operands")
    pairs = zip(body.arguments, captured, strict=True)
    assignments = [f"{argument.name} = {value}" for argument, (value, _) in pairs]
    for value, type in op.typed("stream"):
        w.write(f" stream({value} : {type})")
    if launches:
        w.write(f" launch({', '.join(assignments[:launches])})")
    if op.has("inputArgs"):
        w.write(f" ins({', '.join(assignments[launches:])})")
        w.write(f" : ({types_text(op.types['inputArgs'])})")
    if results := op.types["results"]:
        bare = len(results) == 1 and results[0].name != "function"
        w.write(f" -> {results[0]}" if bare else f" -> ({types_text(results)})")
    w.write(" ")
    w.region(body, arguments=False)
    w.properties(own := w.own_attributes(op))
    w.dictionary(op, own)


@parses("acc.OneOrTwoTypes")
def _parse_types(p: OpParser, op: Form, first: str, second: str) -> None:
    op.types[first] = [p.type()]
    op.types[second] = [p.type()] if p.accept(",") else op.types[first]


@prints("acc.OneOrTwoTypes")
def _print_types(w: Writer, op: Form, first: str, second: str) -> None:
    w.write(types_text(dict.fromkeys(op.types[first] + op.types[second])))


@parses("acc.ClauseOrBrackets")
def _parse_clause_or_brackets(p: OpParser, op: Form, name: str) -> None:
    """`name(attribute)`, or `[attribute]` from before the attribute had a clause."""
    if p.accept("["):
        p.met(_BRACKETS)
        op.attributes[name] = p.attribute_of_kind(op, name)
        p.expect("]")
    else:
        p.optional_clause(op, name)


@prints("acc.ClauseOrBrackets")
def _print_clause_or_brackets(w: Writer, op: Form, name: str) -> None:
    if (text := op.attributes.pop(name, None)) is not None:
        w.write(f" [{text}]" if _BRACKETS in w.spelling.changes else f" {name}({text})")


@parses("acc.FormerDictionary")
def _parse_late_dictionary(p: OpParser, op: Form, after: str) -> None:
    """The dictionary at the op's end, where version 0.1 printed it."""
    p.optional_dictionary(op)


@prints("acc.FormerDictionary")
def _print_nothing(w: Writer, op: Form, *names: str) -> None:
    """This form is only read."""
