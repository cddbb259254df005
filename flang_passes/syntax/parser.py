"""A whole file, turned into text that MLIR can read without Flang's dialects.

Ops of upstream dialects are MLIR's to parse. They are copied, with the Flang types and attributes
in them translated, so nothing here needs to know their grammar or where one of them ends.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from flang_passes.dialects.spec import DIALECTS, op_spec
from flang_passes.ir.context import Context
from flang_passes.ir.lexer import MAX_NESTING, REPEATED, STRING, SUFFIX, ParseError, unquote
from flang_passes.syntax import signatures
from flang_passes.syntax.attribute_parser import clean, is_flang
from flang_passes.syntax.op_parser import OpParser
from flang_passes.syntax.shapes import RecentLines, Shapes, Template
from flang_passes.syntax.shortcuts import Shortcuts, Translated
from flang_passes.syntax.translation import Translation

_FLANG = "|".join(DIALECTS)
_GAP = rf"\s*(?://[^\n]*\n\s*){REPEATED}"
_TOKEN = re.compile(
    r"(?! )(?:"  # Saves trying every alternative at each space.
    r'\{fir\.bindc_name = "\w*"(?:, fir\.\w+)*\}|'  # Most arguments have this. It is only copied.
    rf"(?P<value>%{SUFFIX})(?P<defined>{_GAP}(?::{_GAP}\d+{_GAP})?(?:,|={_GAP}(?=[a-z\"])))?"
    rf"|(?P<op>(?:{_FLANG})\.[\w$.]+)|(?P<location>loc(?=\s*\())|@?[A-Za-z_][\w$.]*"
    rf"|(?P<sigil>[!#]{SUFFIX})|(?P<string>@?{STRING.pattern})|(?P<comment>//[^\n]*)"
    rf"|(?P<label>\^{SUFFIX})|(?P<metadata>\{{-#)|(?P<brace>[{{}}])|->|(?P<open>[<(\[])"
    r"|(?P<close>[>)\]])|(?P<line>\n)|(?P<stray>[^\t\r -~]|\"))",
    re.ASCII,
)
_NAME = r'[a-z]+\.[\w.]+|"[a-z]+\.[\w.]+"|return\b'
LINE = re.compile(rf"[ \t]*(?:%([\w$.-]+)(?::\d+)? = )?({_NAME})", re.ASCII)
_LABEL = re.compile(r"( *\^\w+:)(?: +//.*)?", re.ASCII)
_NO_OP = Template("", "", 0)
AFTER_OP = re.compile(rf"{_GAP}(?:[}}^]|\Z|(?:%[\w$.:-]+ = )?(?:{_NAME}))", re.ASCII)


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


class WrongGuess(Exception):
    """An op does not end where its indentation suggests. Read again, without `guesses_regions`."""


_Line = tuple[str, Template, list[str], str | None, str]
"""A line's translation, template and holes, and the names of its result and of its op."""


class _Scope:
    """What is between a pair of braces."""

    def __init__(self, flang: bool, parent: _Scope | None) -> None:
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
        self.shapes: Shapes | None = Shapes()
        self.guesses_regions = True
        """Whether a `RegionParser` trusts the indentation."""
        self.shortcuts = Shortcuts()
        self.for_later_files: dict[str, Translated] = {}
        """What `shortcuts` may keep, once this file has been verified."""
        self._was_verified = False
        """Whether the shape of the line at hand has just come from an earlier file."""
        self._fronts: dict[tuple[str, str], tuple[str, tuple[int, int]]] = {}
        """For an op up to its signature, the translation and the `signatures.counts`."""
        self._recent: RecentLines[_Line] = RecentLines()
        self.progress: Callable[[float], None] | None = None
        self.forward_references = False
        """Whether a value may be used, in a region of a Flang op, before it is defined."""
        self.metadata = ""
        self.pause = len(text)
        """A run of cached lines ends before this offset."""
        self._scope = _Scope(False, None)
        self._line_start = 0

    def file_contents(self) -> None:
        self.out.pieces.append("")
        self._contents()
        self.shapes = None
        self._recent.clear()
        if self.pos < len(self.text):
            self.fail("expected operation name in quotes")

    def offset(self) -> int:
        return self._line_start if self.probing else self.end

    def mention(self, values: Iterable[str]) -> None:
        if self._scope.tracked:
            self._scope.mentioned.update([value[1:].partition("#")[0] for value in values])

    def region_contents(self) -> bool:
        empty = self.at("}")
        self._nested(flang=True)
        return not empty

    def _nested(self, flang: bool) -> None:
        outer = self._scope
        self._scope = _Scope(flang, outer)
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
        start = self.text.rfind("\n", self.end, self.pos) + 1
        if start and LINE.match(self.text, start):
            self._settle()
            if self._cached_lines(start):
                return
        self.out.place(self.pos)
        self._rest_of_line()

    def _may_use_templates(self) -> bool:
        return bool(self.shapes and self.keep_locations and None not in self.watched.values())

    def _cached_lines(self, start: int) -> bool:
        """Translate, from templates, a run of lines that each hold one op without regions."""
        if not self._may_use_templates():
            return False
        text, recall, fresh, scope = self.text, self._recent.get, self.fresh, self._scope
        mentioned = scope.mentioned if scope.tracked else None
        first, pause = self.pos, self.pause
        lines: list[str] = []
        end = text.find("\n", start)
        known = recall(line := text[start:end])
        head = None if known else LINE.match(line)
        while 0 <= end < pause:
            # The op ends with its line only if another op, or the end of the block, follows.
            next_end = text.find("\n", end + 1)
            next_known = recall(next_line := text[end + 1 : next_end])
            next_head = None if next_known else LINE.match(next_line)
            if not (next_known or next_head or AFTER_OP.match(text, end)):
                break
            if not (known := known or self._from_template(line, head, start)):
                break
            translated, template, holes, result, last = known
            lines.append(translated)
            if template.flang:
                fresh.append(not template.used)
                template.used = True
            if mentioned is not None:
                mentioned.update(holes)
                if scope.flang and result in mentioned:
                    self.forward_references = True
            done, start, end = end, end + 1, next_end
            line, known, head = next_line, next_known, next_head
        if lines:
            self.out.add_lines(first, lines, done)
            self.last_op = last.strip('"')
            self.advance(done)
            if self.progress:
                self.progress(done / len(text))
        return bool(lines)

    def _from_template(self, line: str, head: re.Match[str] | None, offset: int) -> _Line | None:
        if not head:
            label = _LABEL.fullmatch(line)
            return label and (label[1], _NO_OP, [], None, "")
        if line[-1] == "{" or not self.shapes:
            return None
        result, name = head.groups()
        indent = head.start(2)
        self._line_start, self._was_verified = offset + indent, False
        if not (found := self.shapes.lookup(name, line[head.end() :], self._translate_shape)):
            return None
        translated, template, holes = found
        if self._was_verified:
            template.used = True
        known = line[:indent] + translated, template, holes, result, name
        self._recent.remember(line, known)
        return known

    def _translate_shape(self, name: str, rest: str) -> str | None:
        """The translation of a new shape. An earlier file's serves, unless it is of that file."""
        if not self.shortcuts.has_more_files or "!fir.type" in rest:
            return self._probe_in_two(name, rest)
        if self.aliases and self.aliases_in(rest):
            return self._probe_in_two(name, rest)
        # If a shape adds nothing to what is known of one file, it adds nothing in another such.
        key = (known := self._known_of_file()) + name + rest
        if earlier := self.shortcuts.read.get(key):
            self._was_verified = True
            return self.respell(*earlier)
        if (text := self._probe_in_two(name, rest)) and self._known_of_file() == known:
            things = {alias: self.made_up[alias][0] for alias in self.aliases_in(text)}
            self.for_later_files[key] = text, things
        return text

    def _known_of_file(self) -> str:
        if not (self.changes or self.possible_changes or self.warnings):
            return ""
        return repr([sorted(fact) for fact in (self.changes, self.possible_changes, self.warnings)])

    def _probe_in_two(self, name: str, rest: str) -> str | None:
        """`_probe`, which parses only the signature if an earlier line had the same before it."""
        front, opener, types = rest.rpartition(signatures.OPENER)
        if not opener or not signatures.ends_in_signature(name):
            return self._probe(name, rest)
        if known := self._fronts.get((name, front)):
            if signature := self._probe_signature(f"({types}", known[1]):
                return known[0] + signature
            return self._probe(name, rest)
        if (text := self._probe(name, rest)) and "loc(" not in text:
            translated, _, types = text.rpartition(opener)
            self._fronts[name, front] = translated, signatures.counts(types)
        return text

    def _probe_signature(self, text: str, counts: tuple[int, int]) -> str | None:
        """The translation, if this is a function type with so many inputs and results."""
        saved = self.text, self.pos, self.end, self.depth
        self.reset(text)
        self.probing = True
        try:
            found = self.function_type()
            fits = self.pos == len(text) and (len(found.inputs), len(found.results)) == counts
            return self.generic_signature(found.inputs, found.results) if fits else None
        except ParseError:
            return None
        finally:
            self.probing = False
            self.text, self.pos, self.end, self.depth = saved

    def _probe(self, name: str, rest: str) -> str | None:
        """The general translation of one line, if that is one op and nothing is shifted in it."""
        saved = self.text, self.pos, self.end, self.out, self.fresh, self._scope, self.depth
        opened, changes = len(self._open), set(self.changes)
        self.reset(name + rest)
        self.out, self.fresh = Translation(self.text), bytearray()
        self._scope = _Scope(False, _Scope(False, None))
        self.probing = True
        try:
            balanced = self._rest_of_line() and self.pos == len(self.text)
            single = len(self.fresh) == bool(op_spec(name.strip('"'))) and not self._scope.defined
            return (
                "".join(self.out.pieces) if balanced and single and not self.out.anchors else None
            )
        except ParseError:
            self.changes = changes
            return None
        finally:
            self.probing = False
            del self._open[opened:]
            self.text, self.pos, self.end, self.out, self.fresh, self._scope, self.depth = saved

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
