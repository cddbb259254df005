"""`--verify-diagnostics`: holds diagnostics against the `expected-*` comments of a chunk."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from flang_passes.ir.errors import Diagnostic, Position
from flang_passes.tools.opt.chunks import Chunk

_COMMENT = re.compile(
    r"expected-(?P<severity>error|warning|remark|note)(?P<regex>-re)? *"
    r"(?:@(?P<where>[+-][0-9]{1,9}|above|below|unknown))? *\{\{(?P<text>.*)\}\}"
)
_MALFORMED = re.compile(r"// *(expected-(?:error|warning|remark|note)\b.*\{\{)")
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "lower": "a-z",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


@dataclass
class _Expected:
    severity: str
    text: str
    pattern: re.Pattern[str]
    comment: Position
    produced: bool = False


class Expectations:
    def __init__(
        self, chunk: Chunk, name: str, show: Callable[[Diagnostic], None], *, strict: bool
    ) -> None:
        """Unless `strict`, a diagnostic that nothing expects is let go."""
        self._name, self._show, self._strict = name, show, strict
        self._met = True
        self._all: list[_Expected] = []
        self._by_line: defaultdict[int | None, list[_Expected]] = defaultdict(list)
        self._collect(chunk)

    def check(self, diagnostic: Diagnostic) -> None:
        for part in (diagnostic, *diagnostic.notes):
            self._check(part)

    def finish(self) -> bool:
        """Report what is missing, and tell whether all was as expected."""
        for expected in self._all:
            if not expected.produced:
                message = f'expected {expected.severity} "{expected.text}" was not produced'
                self._fail(message, expected.comment)
        return self._met

    def _check(self, diagnostic: Diagnostic) -> None:
        position, severity = diagnostic.position, diagnostic.severity
        line = position.line if position else None
        here = self._by_line[line] if not position or position.file == self._name else []
        worded = [expected for expected in here if expected.pattern.search(diagnostic.message)]
        if matches := [expected for expected in worded if expected.severity == severity]:
            next((m for m in matches if not m.produced), matches[0]).produced = True
        elif self._strict and worded:
            message = f"'{severity}' diagnostic emitted when expecting a '{worded[0].severity}'"
            self._fail(message, worded[0].comment)
        elif self._strict:
            self._fail(f"unexpected {severity}: {diagnostic.message}", position)

    def _collect(self, chunk: Chunk) -> None:
        # `@above` and `@below` mean the nearest line that is not itself an expectation.
        above = 0
        waiting: list[_Expected] = []
        for number, line in enumerate(chunk.text.split("\n"), chunk.first_line):
            if not (found := _COMMENT.search(line)):
                if malformed := _MALFORMED.search(line):
                    position = Position(self._name, number, malformed.start(1) + 1)
                    self._fail("malformed expectation: write expected-error@+1 {{text}}", position)
                if waiting:
                    self._by_line[number] += waiting
                above, waiting = number, []
                continue
            comment = Position(self._name, number, found.start() + 1)
            try:
                pattern = _pattern(found["text"]) if found["regex"] else re.escape(found["text"])
                expected = _Expected(found["severity"], found["text"], re.compile(pattern), comment)
            except re.error as error:
                self._fail(f"invalid regex: {error.msg}", comment)
                continue
            self._all.append(expected)
            match found["where"]:
                case "below":
                    waiting.append(expected)
                case "above":
                    self._by_line[above].append(expected)
                case "unknown":
                    self._by_line[None].append(expected)
                case offset:
                    self._by_line[number + int(offset or 0)].append(expected)

    def _fail(self, message: str, position: Position | None) -> None:
        self._met = False
        self._show(Diagnostic("error", message, position))


def _pattern(text: str) -> str:
    """Plain text with regular expressions in `{{...}}`, as one regular expression."""
    pieces = re.split(r"\{\{(.*?)\}\}(?!\})", text)
    if any("{{" in plain for plain in pieces[::2]):
        raise re.error("found start of regex with no end '}}'")
    for name, members in _POSIX_CLASSES.items():
        pieces[1::2] = [piece.replace(f"[:{name}:]", members) for piece in pieces[1::2]]
    return "".join(f"(?:{p})" if index % 2 else re.escape(p) for index, p in enumerate(pieces))
