"""A whole file, turned into text that MLIR can read without Flang's dialects.

Ops of upstream dialects are MLIR's to parse. They are copied, with the Flang types and attributes
in them translated, so nothing here needs to know their grammar or where one of them ends.
"""

from __future__ import annotations

import re

from flang_passes.dialects.ods.lexer import SUFFIX
from flang_passes.dialects.ods.spec import DIALECTS, op_spec
from flang_passes.ir.recursion import MAX_NESTING
from flang_passes.ir.strings import REPEATED, STRING, unquote
from flang_passes.syntax import resources
from flang_passes.syntax.parse.attributes import clean, is_flang
from flang_passes.syntax.parse.flang_ops import translate_op
from flang_passes.syntax.parse.ops import OpParser

_FLANG = "|".join(DIALECTS)
GAP = rf"\s*(?://[^\n]*\n\s*){REPEATED}"
_TOKEN = re.compile(
    r"(?! )(?:"  # Saves trying every alternative at each space.
    r'\{fir\.bindc_name = "\w*"(?:, fir\.\w+)*\}|'  # Most arguments have this. It is only copied.
    rf"(?P<value>%{SUFFIX})(?P<defined>{GAP}(?::{GAP}\d+{GAP})?(?:,|={GAP}(?=[a-z\"])))?"
    rf"|(?P<op>(?:{_FLANG})\.[\w$.]+)|(?P<location>loc(?=\s*\())|@?[A-Za-z_][\w$.]*"
    rf"|(?P<sigil>[!#]{SUFFIX})|(?P<string>@?{STRING.pattern})|(?P<comment>//[^\n]*)"
    rf"|(?P<label>\^{SUFFIX})|(?P<metadata>\{{-#)|(?P<brace>[{{}}])|->|(?P<open>[<(\[])"
    r"|(?P<close>[>)\]])|(?P<line>\n)|(?P<stray>[^\t\r -~]|\"))",
    re.ASCII,
)


def misread_op(complaint: str) -> str | None:
    """The real error, if MLIR complains of a Flang op that was copied as an attribute's name.

    Only MLIR can tell whether an upstream op's `{fir.x}` is a dictionary or a region.
    """
    found = re.match(rf"Dialect `(?:{_FLANG})' not found for custom op '(.*?)'", complaint)
    if not found:
        return None
    if op_spec(found[1]):
        return f"stray ',' or '=' next to '{found[1]}'"
    return f"custom op '{found[1]}' is unknown"


def next_ops(p: OpParser) -> None:
    """The general way to translate, without a cache."""
    p.out.place(p.pos)
    rest_of_line(p)


def rest_of_line(p: OpParser) -> bool:
    """Translate up to the end of a line outside brackets, of a Flang op or of the region.

    The output must have been placed at the next token. False if the text ends in brackets.
    """
    text, out, scope = p.text, p.out, p.scope
    done = scan = p.pos
    brackets = 0
    results: list[str] = []
    while token := _TOKEN.search(text, scan):
        kind, start, scan = token.lastgroup, token.start(), token.end()
        if kind is None:
            p.last_op = ""
        elif kind == "value" or (kind == "defined" and brackets):
            p.mention([*results, token["value"]])
            results = []
        elif kind == "defined":
            results.append(token["value"])
            if not token[0].endswith(","):
                p.settle()
                scope.defined, results = [name[1:] for name in results], []
            if "//" in token[0]:
                scan = token.end("value")
        elif kind == "open":
            brackets += 1
            if brackets > MAX_NESTING:
                p.fail(f"brackets are nested more than {MAX_NESTING} deep", start)
        elif kind == "close":
            brackets = max(brackets - 1, 0)
        elif kind == "label":
            p.last_op = ""
        elif token[0] == "}" or (kind in ("line", "comment") and not brackets):
            p.mention(results)
            out.copy(done, start)
            p.advance(start)
            return not brackets
        elif kind != "line":
            out.copy(done, start)
            p.pos = start
            if _special(p, token, brackets):
                return not brackets
            done = scan = p.end
    p.mention(results)
    out.copy(done, len(text))
    p.advance(len(text))
    return not brackets


def _special(p: OpParser, token: re.Match[str], brackets: int) -> bool:
    """Translate what starts at a token. True if the output is no longer in its place."""
    kind, word, (start, end) = token.lastgroup, token[0], token.span()
    p.advance(end)
    if kind == "stray":
        p.pos = start
        p.refuse_stray_character()
        p.string()
    elif kind == "metadata":
        p.pos = start
        if p.scope.depth:
            p.fail("the file's metadata must be at its top level")
        p.resources += resources.read(p)
        p.pos = start
        p.metadata += p.bracketed()
        return True
    elif kind == "brace":
        _braces(p, start)
    elif kind == "sigil":
        return _sigil(p, word, start, brackets)
    elif kind == "location":
        p.pos = start
        is_value = _follows(p, start, "=[,(<")
        text = p.attribute() if is_value else p.location()
        p.out.replace(start, p.end, text.lstrip())
    elif kind == "op" or (kind == "string" and word[0] == '"' and p.at("(")):
        return _op(p, word, start, end)
    else:
        p.out.replace(start, end, clean(word) if kind == "string" else "")
    return False


def _follows(p: OpParser, offset: int, punctuation: str) -> bool:
    return p.text[max(offset - 80, 0) : offset].rstrip().endswith(tuple(punctuation))


def _braces(p: OpParser, start: int) -> None:
    """An upstream op's region or dictionary; both are copied alike."""
    p.out.pieces.append("{")
    p.out.continues_at(start + 1)
    p.nested(flang=False)
    p.out.place(p.pos)
    p.out.pieces.append("}")
    p.advance(p.pos + 1)
    p.last_op = ""


def _sigil(p: OpParser, name: str, start: int, brackets: int) -> bool:
    end = p.end
    if not p.scope.depth and not brackets and p.accept("="):
        p.define_alias(name, start)
        return True
    if is_flang(name, p.text, end):
        p.pos = start
        text = p.attribute() if name[0] == "#" else p.spell(p.type())
        p.out.replace(start, p.end, text)
        return False
    if "." in name or p.text.startswith("<", end):
        known = p.check_dialect("type" if name[0] == "!" else "attribute", name[1:], start)
        if not known and p.text.startswith("<", end):
            name += p.bracketed()
    elif name not in p.aliases and not name[1].isdigit():
        p.fail(f"undefined symbol alias id '{name[1:]}'", start)
    p.out.replace(start, p.end, name)
    return False


def _op(p: OpParser, word: str, start: int, end: int) -> bool:
    generic = word[0] == '"'
    name = unquote(word) if generic else word
    if generic and p.probing and start:
        p.fail("a second op, whose quoted name a template would take for any string")
    spec = op_spec(name)
    # Attribute names look like op names, and `acc.declare` is both.
    last = p.at("}") and (not spec or _follows(p, start, ","))
    in_dictionary = last or p.at("=") or p.at(",")
    if spec and not in_dictionary:
        p.pos = start
        translate_op(p, spec, end, generic)
        p.settle()
        return True
    passes_through = generic and p.allow_unregistered
    if name.partition(".")[0] in DIALECTS and not in_dictionary and not passes_through:
        p.fail(f"{'' if generic else 'custom '}op '{name}' is unknown", start)
    if not name.isprintable():
        p.fail("an op's name must be printable text", start)
    if generic and "." in name:
        p.check_dialect("operation", name, start)
    p.out.replace(start, end, clean(word))
    return False
