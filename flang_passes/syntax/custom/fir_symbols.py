"""FIR's globals, and the entries of its dispatch tables."""

from __future__ import annotations

import re

from flang_passes.ir.strings import WORD, quote, unquote
from flang_passes.syntax.custom.properties import parse_attributes, print_attributes
from flang_passes.syntax.form import UNIT, Form
from flang_passes.syntax.hooks import after_reading, before_printing, parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

_LINKAGES = ("common", "external", "internal", "linkonce", "linkonce_odr", "weak")


@parses("fir.global")
def _parse_global(p: OpParser, op: Form) -> None:
    start = p.pos
    if linkage := p.match(WORD):
        if linkage not in _LINKAGES:
            p.fail(f"expected a linkage ({', '.join(_LINKAGES)}) or a symbol", start)
        op.attributes["linkName"] = quote(linkage)
    symbol = p.symbol()
    op.attributes |= {"symref": str(symbol), "sym_name": quote(symbol.path[0])}
    if simple := p.accept("("):
        op.attributes["initVal"] = p.attribute()
        p.expect(")")
    parse_attributes(p, op)
    op.attributes |= {flag: UNIT for flag in ("constant", "target") if p.accept(flag)}
    op.attributes["type"] = p.spell(p.colon_type())
    if not simple and p.at("{"):
        p.region(op, "region")


@prints("fir.global")
def _print_global(w: Writer, op: Form) -> None:
    attributes = op.attributes
    if op.has("linkName"):
        w.write(" ", unquote(attributes["linkName"]))
    w.write(" ", attributes["symref"])
    if op.has("initVal"):
        w.write("(", attributes["initVal"], ")")
    print_attributes(
        w, op, ["sym_name", "symref", "type", "initVal", "constant", "target", "linkName"]
    )
    w.write(*[f" {flag}" for flag in ("constant", "target") if op.has(flag)])
    w.write(" : ", attributes["type"])
    if op.has("region"):
        w.write(" ")
        w.region(op.regions["region"], arguments=False)


@after_reading("fir.global")
def _read_linkage(p: OpParser, op: Form) -> None:
    """The generic form may have an enum attribute in the place of LLVM 22's string."""
    linkage = op.attributes.get("linkage")
    if linkage and (found := re.fullmatch(r"#fir\.linkage<(\w+)>", linkage)):
        if op.has("linkName"):
            p.op_error(op, "cannot have both 'linkage' and 'linkName'")
        del op.attributes["linkage"]
        op.attributes["linkName"] = quote(found[1])


@before_printing("fir.global")
def _spell_linkage(w: Writer, op: Form) -> None:
    if w.generic and w.spelling.has("fir-linkage") and op.has("linkName"):
        op.attributes["linkage"] = f"#fir.linkage<{unquote(op.attributes.pop('linkName'))}>"


def _word_or_string(p: OpParser) -> str:
    return quote(p.match(WORD) or unquote(p.string()))


@parses("fir.global_len")
def _parse_global_len(p: OpParser, op: Form) -> None:
    op.attributes["lenparam"] = _word_or_string(p)
    p.expect(",")
    op.attributes["intval"] = p.attribute()


@prints("fir.global_len")
def _print_global_len(w: Writer, op: Form) -> None:
    w.write(f" {op.attributes['lenparam']}, {op.attributes['intval']}")


@parses("fir.dt_entry")
def _parse_entry(p: OpParser, op: Form) -> None:
    op.attributes["method"] = _word_or_string(p)
    p.expect(",")
    op.attributes["proc"] = str(p.symbol())
    p.optional_unit(op, "deferred")


@prints("fir.dt_entry")
def _print_entry(w: Writer, op: Form) -> None:
    w.write(
        f" {op.attributes['method']}, {op.attributes['proc']}", " deferred" * op.has("deferred")
    )
