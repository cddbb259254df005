"""A whole file, turned into text that MLIR can read without Flang's dialects.

Ops of upstream dialects are MLIR's to parse. They are copied, with the Flang types and attributes
in them translated, so nothing here needs to know their grammar or where one of them ends.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from flang_passes.dialects.ods.lexer import SUFFIX
from flang_passes.dialects.ods.spec import DIALECTS, op_spec
from flang_passes.ir.context import Context
from flang_passes.ir.recursion import MAX_NESTING
from flang_passes.ir.strings import REPEATED, STRING, unquote
from flang_passes.syntax import resources
from flang_passes.syntax.parse.attributes import clean, is_flang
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
    """The real fault, if MLIR complains of a Flang op that was copied as an attribute's name.

    Only MLIR can tell whether an upstream op's `{fir.x}` is a dictionary or a region.
    """
    found = re.match(rf"Dialect `(?:{_FLANG})' not found for custom op '(.*?)'", complaint)
    if not found:
        return None
    if op_spec(found[1]):
        return f"stray ',' or '=' next to '{found[1]}'"
    return f"custom op '{found[1]}' is unknown"


class Scope:
    """What is between a pair of braces."""

    def __init__(self, flang: bool, parent: Scope | None) -> None:
        self.flang = flang
        """Whether it is a region of a Flang op, in which MLIR does not check dominance."""
        self.tracked: bool = flang or bool(parent and parent.tracked)
        self.depth: int = parent.depth + 1 if parent else 0
        self.mentioned: set[str] = set()
        self.defined: list[str] = []
        """The results of the op being read."""


class Parser(OpParser):
    def __init__(self, text: str, name: str, context: Context, allow_unregistered: bool) -> None:
        super().__init__(text, name, context, allow_unregistered)
        self.forward_references = False
        """Whether a value may be used, in a region of a Flang op, before it is defined."""
        self.metadata = ""
        self.resources: list[resources.Resource] = []
        self._scope = Scope(False, None)

    def file_contents(self) -> None:
        self.out.pieces.append("")
        self._contents()
        if self.pos < len(self.text):
            self.fail("expected operation name in quotes")

    def mention(self, values: Iterable[str]) -> None:
        if self._scope.tracked:
            self._scope.mentioned.update([value[1:].partition("#")[0] for value in values])

    def region_contents(self) -> bool:
        empty = self.at("}")
        self._nested(flang=True)
        return not empty

    def _nested(self, flang: bool) -> None:
        outer = self._scope
        self._scope = Scope(flang, outer)
        if self._scope.depth > MAX_NESTING:
            self.fail(f"regions are nested more than {MAX_NESTING} deep")
        self._contents()
        if not self.at("}"):
            self.expected("'}' to close the region that is still open")
        self._settle()
        if outer.tracked:
            outer.mentioned |= self._scope.mentioned
        self._scope = outer

    def _settle(self) -> None:
        """An op has ended, so its results must not have been mentioned yet."""
        scope = self._scope
        if scope.defined:
            if scope.flang and not scope.mentioned.isdisjoint(scope.defined):
                self.forward_references = True
            scope.defined = []

    def _contents(self) -> None:
        """Translate from the next token up to a closing brace or the end of the text."""
        while self.pos < len(self.text) and self.text[self.pos] != "}":
            self._next_ops()

    def _next_ops(self) -> None:
        self.out.place(self.pos)
        self._rest_of_line()

    def _rest_of_line(self) -> bool:
        """Translate up to the end of a line outside brackets, of a Flang op or of the region.

        The output must have been placed at the next token. False if the text ends in brackets.
        """
        text, out, scope = self.text, self.out, self._scope
        done = scan = self.pos
        brackets = 0
        results: list[str] = []
        while token := _TOKEN.search(text, scan):
            kind, start, scan = token.lastgroup, token.start(), token.end()
            if kind is None:
                self.last_op = ""
            elif kind == "value" or (kind == "defined" and brackets):
                self.mention([*results, token["value"]])
                results = []
            elif kind == "defined":
                results.append(token["value"])
                if not token[0].endswith(","):
                    self._settle()
                    scope.defined, results = [name[1:] for name in results], []
                if "//" in token[0]:
                    scan = token.end("value")
            elif kind == "open":
                brackets += 1
                if brackets > MAX_NESTING:
                    self.fail(f"brackets are nested more than {MAX_NESTING} deep", start)
            elif kind == "close":
                brackets = max(brackets - 1, 0)
            elif kind == "label":
                self.last_op = ""
            elif token[0] == "}" or (kind in ("line", "comment") and not brackets):
                self.mention(results)
                out.copy(done, start)
                self.advance(start)
                return not brackets
            elif kind != "line":
                out.copy(done, start)
                self.pos = start
                if self._special(token, brackets):
                    return not brackets
                done = scan = self.end
        self.mention(results)
        out.copy(done, len(text))
        self.advance(len(text))
        return not brackets

    def _special(self, token: re.Match[str], brackets: int) -> bool:
        """Translate what starts at a token. True if the output is no longer in its place."""
        kind, word, (start, end) = token.lastgroup, token[0], token.span()
        self.advance(end)
        if kind == "stray":
            self.pos = start
            self.refuse_stray_character()
            self.string()
        elif kind == "metadata":
            self.pos = start
            if self._scope.depth:
                self.fail("the file's metadata must be at its top level")
            self.resources += resources.read(self)
            self.pos = start
            self.metadata += self.bracketed()
            return True
        elif kind == "brace":
            self._braces(start)
        elif kind == "sigil":
            return self._sigil(word, start, brackets)
        elif kind == "location":
            self.pos = start
            is_value = self._follows(start, "=[,(<")
            self.out.replace(start, *self._ended(self.attribute() if is_value else self.location()))
        elif kind == "op" or (kind == "string" and word[0] == '"' and self.at("(")):
            return self._op(word, start, end)
        else:
            self.out.replace(start, end, clean(word) if kind == "string" else "")
        return False

    def _follows(self, offset: int, punctuation: str) -> bool:
        return self.text[max(offset - 80, 0) : offset].rstrip().endswith(tuple(punctuation))

    def _ended(self, text: str) -> tuple[int, str]:
        return self.end, text.lstrip()

    def _braces(self, start: int) -> None:
        """An upstream op's region or dictionary; both are copied alike."""
        self.out.pieces.append("{")
        self.out.continues_at(start + 1)
        self._nested(flang=False)
        self.out.place(self.pos)
        self.out.pieces.append("}")
        self.advance(self.pos + 1)
        self.last_op = ""

    def _sigil(self, name: str, start: int, brackets: int) -> bool:
        end = self.end
        if not self._scope.depth and not brackets and self.accept("="):
            self.define_alias(name, start)
            return True
        if is_flang(name, self.text, end):
            self.pos = start
            text = self.attribute() if name[0] == "#" else self.spell(self.type())
            self.out.replace(start, self.end, text)
            return False
        if "." in name or self.text.startswith("<", end):
            known = self.check_dialect("type" if name[0] == "!" else "attribute", name[1:], start)
            if not known and self.text.startswith("<", end):
                name += self.bracketed()
        elif name not in self.aliases and not name[1].isdigit():
            self.fail(f"undefined symbol alias id '{name[1:]}'", start)
        self.out.replace(start, self.end, name)
        return False

    def _op(self, word: str, start: int, end: int) -> bool:
        generic = word[0] == '"'
        name = unquote(word) if generic else word
        if generic and self.probing and start:
            self.fail("the name of a second op, which is no mere hole")
        spec = op_spec(name)
        # Attribute names look like op names, and `acc.declare` is both.
        last = self.at("}") and (not spec or self._follows(start, ","))
        in_dictionary = last or self.at("=") or self.at(",")
        if spec and not in_dictionary:
            self.pos = start
            self.flang_op(spec, end, generic)
            self._settle()
            return True
        passes_through = generic and self.allow_unregistered
        if name.partition(".")[0] in DIALECTS and not in_dictionary and not passes_through:
            self.fail(f"{'' if generic else 'custom '}op '{name}' is unknown", start)
        if not name.isprintable():
            self.fail("an op's name must be printable text", start)
        if generic and "." in name:
            self.check_dialect("operation", name, start)
        self.out.replace(start, end, clean(word))
        return False
