"""Reads the lines that each hold one op from templates, which the general parser makes."""

from __future__ import annotations

import re
from functools import partial

from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spec import op_spec
from flang_passes.syntax.line_cache.shapes import RecentLines, Shapes, Template
from flang_passes.syntax.parse import upstream
from flang_passes.syntax.parse.ops import OpParser, Scope
from flang_passes.syntax.parse.translation import Translation
from flang_passes.syntax.parse.upstream import GAP

_NAME = r'[a-z]+\.[\w.]+|"[a-z]+\.[\w.]+"|return\b'
_LINE = re.compile(rf"[ \t]*(?:%([\w$.-]+)(?::\d+)? = )?({_NAME})", re.ASCII)
_LABEL = re.compile(r"( *\^\w+:)(?: +//.*)?", re.ASCII)
_NO_OP = Template("", "", 0)
_AFTER_OP = re.compile(rf"{GAP}(?:[}}^]|\Z|(?:%[\w$.:-]+ = )?(?:{_NAME}))", re.ASCII)

_Line = tuple[str, Template, list[str], str | None, str]
"""A line's translation, template and holes, and the names of its result and of its op."""


class LineCache:
    def __init__(self) -> None:
        self._shapes = Shapes()
        self._recent: RecentLines[_Line] = RecentLines()

    def next_ops(self, p: OpParser) -> None:
        """Translate a run of lines from templates, or else one line the general way."""
        start = p.text.rfind("\n", p.end, p.pos) + 1
        if start and _LINE.match(p.text, start):
            p.settle()
            # A template would not show the type of an argument's first use.
            if None not in p.first_use_types.values() and self._cached_lines(p, start):
                return
        upstream.next_ops(p)

    def _cached_lines(self, p: OpParser, start: int) -> bool:
        """Translate a run of lines that each hold one op without regions. False if none does."""
        text, recall, is_new_signature, scope = (
            p.text,
            self._recent.get,
            p.is_new_signature,
            p.scope,
        )
        mentioned = scope.mentioned if scope.tracked else None
        first, pause = p.pos, p.pause
        lines: list[str] = []
        end = text.find("\n", start)
        known = recall(line := text[start:end])
        head = None if known else _LINE.match(line)
        while 0 <= end < pause:
            # The op ends with its line only if another op, or the end of the block, follows.
            next_end = text.find("\n", end + 1)
            next_known = recall(next_line := text[end + 1 : next_end])
            next_head = None if next_known else _LINE.match(next_line)
            if not (next_known or next_head or _AFTER_OP.match(text, end)):
                break
            if not (known := known or self._from_template(p, line, head, start)):
                break
            translated, template, holes, result, last = known
            lines.append(translated)
            if template.flang:
                is_new_signature.append(not template.used)
                template.used = True
            if mentioned is not None:
                mentioned.update(holes)
                if scope.flang and result in mentioned:
                    p.forward_references = True
            done, start, end = end, end + 1, next_end
            line, known, head = next_line, next_known, next_head
        if lines:
            p.out.add_lines(first, lines, done)
            p.last_op = last.strip('"')
            p.advance(done)
            if p.progress:
                p.progress(done / len(text))
        return bool(lines)

    def _from_template(
        self, p: OpParser, line: str, head: re.Match[str] | None, offset: int
    ) -> _Line | None:
        if not head:
            label = _LABEL.fullmatch(line)
            return label and (label[1], _NO_OP, [], None, "")
        if line[-1] == "{":
            return None
        result, name = head.groups()
        indent = head.start(2)
        p.probed_offset = offset + indent
        if not (found := self._shapes.lookup(name, line[head.end() :], partial(_probe, p))):
            return None
        translated, template, holes = found
        known = line[:indent] + translated, template, holes, result, name
        self._recent.remember(line, known)
        return known


def _probe(p: OpParser, name: str, rest: str) -> str | None:
    """The general translation of one line, if that is one op and nothing is shifted in it."""
    saved = p.text, p.pos, p.end, p.out, p.is_new_signature, p.scope, p.depth
    opened, changes = len(p.open_ops), set(p.changes)
    p.reset(name + rest)
    p.out, p.is_new_signature = Translation(p.text), bytearray()
    p.scope = Scope(False, Scope(False, None))
    p.probing = True
    try:
        is_whole = upstream.rest_of_line(p) and p.pos == len(p.text)
        is_one_op = (
            len(p.is_new_signature) == bool(op_spec(name.strip('"'))) and not p.scope.defined
        )
        return "".join(p.out.pieces) if is_whole and is_one_op and not p.out.anchors else None
    except ParseError:
        p.changes = changes
        return None
    finally:
        p.probing = False
        del p.open_ops[opened:]
        p.text, p.pos, p.end, p.out, p.is_new_signature, p.scope, p.depth = saved
