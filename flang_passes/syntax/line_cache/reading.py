"""Reads the lines that each hold one op from templates, which the general parser makes."""

from __future__ import annotations

import re
from collections.abc import Callable

from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spec import op_spec
from flang_passes.ir.context import Context
from flang_passes.syntax import signatures
from flang_passes.syntax.line_cache.shapes import RecentLines, Shapes, Template
from flang_passes.syntax.parse.translation import Translation
from flang_passes.syntax.parse.upstream import GAP, Parser, Scope
from flang_passes.syntax.shortcuts import Shortcuts, Translated

_NAME = r'[a-z]+\.[\w.]+|"[a-z]+\.[\w.]+"|return\b'
LINE = re.compile(rf"[ \t]*(?:%([\w$.-]+)(?::\d+)? = )?({_NAME})", re.ASCII)
_LABEL = re.compile(r"( *\^\w+:)(?: +//.*)?", re.ASCII)
_NO_OP = Template("", "", 0)
AFTER_OP = re.compile(rf"{GAP}(?:[}}^]|\Z|(?:%[\w$.:-]+ = )?(?:{_NAME}))", re.ASCII)

_Line = tuple[str, Template, list[str], str | None, str]
"""A line's translation, template and holes, and the names of its result and of its op."""


class WrongGuess(Exception):
    """An op does not end where its indentation suggests. Read again, without `guesses_regions`."""


class LineParser(Parser):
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
        self.pause = len(text)
        """A run of cached lines ends before this offset."""
        self._line_start = 0

    def file_contents(self) -> None:
        super().file_contents()
        self.shapes = None
        self._recent.clear()

    def offset(self) -> int:
        return self._line_start if self.probing else self.end

    def _next_ops(self) -> None:
        start = self.text.rfind("\n", self.end, self.pos) + 1
        if start and LINE.match(self.text, start):
            self._settle()
            if self._cached_lines(start):
                return
        super()._next_ops()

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
        self._scope = Scope(False, Scope(False, None))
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
