"""OpenACC's variables, loops and plain attributes."""

from __future__ import annotations

import re

from flang_passes.dialects.ods.attributes import AttributeParser
from flang_passes.dialects.ods.constraints import is_pointer_like
from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spelling import MAIN
from flang_passes.dialects.ods.type_parser import TypeParser, TypeTable
from flang_passes.dialects.types import Type, Wrapper
from flang_passes.ir.strings import WORD, unquote
from flang_passes.syntax.custom.loop_control import parse_loop_control, print_loop_control
from flang_passes.syntax.form import Form
from flang_passes.syntax.hooks import generic_layout, parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

_MEMREF_SHAPE = re.compile(r"<(?:[\d?*]+x)*")
_OPAQUE_POINTER = "!llvm.ptr"
"""LLVM 22 cannot read a variable of this type without its `varType`."""
_COMBINED = ("parallel", "kernels", "serial")
_SOURCE_EXTENT_LAST = ("lowerbound", "upperbound", "extent", "stride", "startIdx", "sourceExtent")


def _implied_var_type(type: Type, table: TypeTable) -> Type:
    """What the type points to, or the type itself if it does not say."""
    if type.name == "memref" and (shape := _MEMREF_SHAPE.search(str(type))):
        return TypeParser(shape.string[shape.end() :], table).type()
    return type.element if isinstance(type, Wrapper) and is_pointer_like(type) else type


@parses("acc.Var")
def _parse_var(p: OpParser, op: Form, group: str) -> None:
    p.expect("varPtr" if p.at("varPtr") else "var", "(")
    op.operands[group] = [p.value()]


@prints("acc.Var")
def _print_var(w: Writer, op: Form, group: str) -> None:
    w.write("varPtr(" if is_pointer_like(op.types[group][0]) else "var(", *op.operands[group])


@parses("acc.VarPtrType")
def _parse_var_type(p: OpParser, op: Form, name: str) -> None:
    op.types["var"] = [type := p.type()]
    p.expect(")")
    if p.accept("varType"):
        op.attributes[name] = p.spell(p.enclosed("(", p.type, ")"))
    else:
        op.attributes[name] = p.spell(_implied_var_type(type, p.table))
        if type.name == _OPAQUE_POINTER:
            p.met(MAIN)


@prints("acc.VarPtrType")
def _print_var_type(w: Writer, op: Form, name: str) -> None:
    (type,), stated = op.types["var"], w.type_in(op.attributes[name])
    w.write(f"{type})")
    if stated != _implied_var_type(type, w.types) or (
        type.name == _OPAQUE_POINTER and not w.spelling.has(MAIN)
    ):
        w.write(f" varType({stated})")


@parses("acc.AccVar")
def _parse_acc_var(p: OpParser, op: Form, group: str) -> None:
    p.expect("accPtr" if p.at("accPtr") else "accVar", "(")
    p.typed_value(op, group)
    p.expect(")")


@prints("acc.AccVar")
def _print_acc_var(w: Writer, op: Form, group: str) -> None:
    ((value, type),) = op.typed(group)
    w.write(f"{'accPtr' if is_pointer_like(type) else 'accVar'}({value} : {type})")


@parses("acc.RecipeSym")
def _parse_recipe(p: OpParser, op: Form, name: str) -> None:
    op.attributes[name] = str(p.symbol())


@parses("acc.Word")
def _parse_attribute(p: OpParser, op: Form, name: str) -> None:
    op.attributes[name] = p.attribute_of_kind(op, name)


@prints("acc.RecipeSym")
def _print_attribute(w: Writer, op: Form, name: str) -> None:
    w.write(op.attributes[name])


@prints("acc.Word")
def _print_word(w: Writer, op: Form, name: str) -> None:
    w.write(w.short_attribute(op, name).lstrip())


@parses("acc.Properties")
def parse_properties(p: OpParser, op: Form, *names: str) -> None:
    """LLVM main's `<key = value, ...>`, or the `<{...}>` that it also takes."""

    def entry() -> None:
        start = p.pos
        if (key := p.need(WORD, "a property's name")) not in names or key in op.attributes:
            p.fail(f"duplicate or unknown property '{key}'", start)
        p.expect("=")
        op.attributes[key] = _property(p, op, key)

    if not p.accept("<"):
        return
    if p.at("{"):
        start, before = p.pos, set(op.attributes)
        for key in p.dictionary(op.attributes):
            if key not in before and key not in op.spec.attributes:
                p.fail(f"unknown property '{key}'", start)
    elif not p.at(">"):
        p.commas(entry)
    p.expect(">")


def _property(p: OpParser, op: Form, name: str) -> str:
    """A set of words has commas of its own, so it stands in brackets, or earlier in quotes."""
    kind, start = op.spec.attributes[name].kind, p.pos
    if kind[0] == "#" and p.at('"'):
        inner = AttributeParser(unquote(p.string()), p.table)
        try:
            words = inner.attribute_body(kind[1:])
        except ParseError as error:
            p.fail(error.message, start)
        return str(words) if inner.pos == len(inner.text) else p.fail("expected ','", start)
    if kind[0] == "#" and p.at("["):
        return p.enclosed("[", lambda: p.attribute_of_kind(op, name), "]")
    return p.attribute() if kind[0] != "#" else p.attribute_of_kind(op, name)


@prints("acc.Properties")
def _print_properties(w: Writer, op: Form, *names: str) -> None:
    entries = []
    for name in filter(op.has, names):
        text = w.short_attribute(op, name).lstrip()
        is_set = op.spec.attributes[name].kind[0] == "#"
        entries.append(f"{name} = [{text}]" if is_set else f"{name} = {text}")
    if entries:
        w.write(f" <{', '.join(entries)}>")


@generic_layout("acc.bounds")
def _bounds_layout(p: OpParser, sizes: dict[str, int]) -> dict[str, int]:
    if "sourceExtent" not in sizes:
        return sizes
    if p.source_extent_last:
        return dict(zip(_SOURCE_EXTENT_LAST, sizes.values(), strict=True))
    # Flang gives every bounds a stride and a start, so in the old order the fourth is never empty.
    if sizes["sourceExtent"] and not sizes["startIdx"]:
        p.warn(
            "'acc.bounds' is read in LLVM main's order, with 'sourceExtent' fourth, and then has no"
            " 'startIdx'; if flang-passes 0.1 printed this file, use --source-extent-last"
        )
    return sizes


@parses("acc.CombinedConstruct")
def _parse_combined(p: OpParser, op: Form, name: str) -> None:
    if p.next_word() not in _COMBINED:
        p.fail("expected compute construct name")
    op.attributes[name] = f"#acc.combined_constructs<{p.word()}_loop>"


@prints("acc.CombinedConstruct")
def _print_combined(w: Writer, op: Form, name: str) -> None:
    w.write(w.value(op.attributes[name]).removesuffix("_loop"))


@parses("acc.LoopControl")
def _parse_loop(p: OpParser, op: Form, region: str, *bounds: str) -> None:
    p.region(op, region, parse_loop_control(p, op, bounds) if p.accept("control") else ())


@prints("acc.LoopControl")
def _print_loop(w: Writer, op: Form, region: str, *bounds: str) -> None:
    counters = op.regions[region].arguments
    if any(len(op.operands[group]) != len(counters) for group in bounds):
        raise ValueError("not one set of bounds for each counter")
    if counters:
        w.write("control")
        print_loop_control(w, op, counters, bounds)
    w.region(op.regions[region], arguments=False)
