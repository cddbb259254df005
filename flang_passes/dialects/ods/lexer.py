"""A cursor over MLIR's tokens."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NoReturn, TypeVar, cast

from flang_passes.ir.recursion import MAX_NESTING
from flang_passes.ir.strings import REPEATED, STRING, WORD

T = TypeVar("T")

_SPACE = re.compile(rf"[ \t\r\n]*(?://[^\n]*[ \t\r\n]*){REPEATED}")
_skip = cast("Callable[[str, int], re.Match[str]]", _SPACE.match)
INTEGER = re.compile(r"-?(?:0x[0-9A-Fa-f]{1,64}|[0-9]{1,64})")
SUFFIX = r"(?:[A-Za-z$._-][\w$.-]*|[0-9]+)"
VALUE = re.compile(rf"%{SUFFIX}(?:#[0-9]+)?", re.ASCII)
BLOCK = re.compile(rf"\^{SUFFIX}", re.ASCII)
_WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.")


class ParseError(Exception):
    """A mistake at an offset into the text; whoever knows the file turns it into an `Error`."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


class Lexer:
    """`pos` always rests on the start of a token, and `end` on the end of the one before."""

    def __init__(self, text: str) -> None:
        self.depth = 0
        self.deepest = 0
        self.reset(text)

    def reset(self, text: str, pos: int = 0) -> None:
        self.text = text
        self.advance(pos)

    def advance(self, end: int) -> None:
        """Move past a token that ends at `end`."""
        text, self.end = self.text, end
        following = text[end : end + 1]
        if following not in " \t\r\n/":
            self.pos = end
        elif following == " " and text[end + 1 : end + 2] not in " \t\r\n/":
            self.pos = end + 1
        else:
            self.pos = _skip(text, end).end()

    def fail(self, message: str, offset: int | None = None) -> NoReturn:
        raise ParseError(message, self.pos if offset is None else offset)

    def expected(self, what: str) -> NoReturn:
        """Like MLIR, point after the last token when the next is on another line."""
        self.refuse_stray_character()
        later = self.pos == len(self.text) or "\n" in self.text[self.end : self.pos]
        self.fail(f"expected {what}", self.end if later else self.pos)

    def refuse_stray_character(self) -> None:
        """Name a character that no token starts with, since it may well be invisible."""
        character = self.text[self.pos : self.pos + 1]
        if character and not " " <= character <= "~":
            import unicodedata

            if "\udc80" <= character <= "\udcff":
                self.fail("this byte is not UTF-8")
            name = unicodedata.name(character, "control character").lower()
            self.fail(f"unexpected character U+{ord(character):04X} ({name})")

    def at(self, token: str) -> bool:
        """Whether this keyword or punctuation comes next."""
        if not self.text.startswith(token, self.pos):
            return False
        end = self.pos + len(token)
        return token[-1] not in _WORD_CHARACTERS or self.text[end : end + 1] not in _WORD_CHARACTERS

    def accept(self, token: str) -> bool:
        # This is `at` written out, since most of the parser's time is spent here.
        text = self.text
        if not text.startswith(token, self.pos):
            return False
        end = self.pos + len(token)
        if token[-1] in _WORD_CHARACTERS and text[end : end + 1] in _WORD_CHARACTERS:
            return False
        self.advance(end)
        return True

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                self.expected(f"'{token}'")

    def match(self, pattern: re.Pattern[str]) -> str | None:
        """Take the next token if it fits the pattern."""
        if found := pattern.match(self.text, self.pos):
            self.advance(found.end())
            return found[0]
        return None

    def need(self, pattern: re.Pattern[str], what: str) -> str:
        if not (found := pattern.match(self.text, self.pos)):
            self.expected(what)
        self.advance(found.end())
        return found[0]

    def next_word(self) -> str:
        """The keyword that comes next, which is not taken; empty if there is none."""
        found = WORD.match(self.text, self.pos)
        return found[0] if found else ""

    def word(self) -> str:
        return self.need(WORD, "valid keyword")

    def integer(self) -> int:
        text = self.need(INTEGER, "integer value")
        return int(text, 16 if "x" in text else 10)

    def string(self) -> str:
        """A string token, quotes included."""
        if self.at('"') and not STRING.match(self.text, self.pos):
            self.fail("string literal is not closed, or has an unknown escape")
        return self.need(STRING, "string")

    def commas(self, item: Callable[[], T]) -> list[T]:
        """One or more items with commas between them."""
        items = [item()]
        while self.text.startswith(",", self.pos):
            self.advance(self.pos + 1)
            items.append(item())
        return items

    def listed(self, opener: str, item: Callable[[], T], closer: str) -> list[T]:
        """Zero or more items between brackets."""
        if not self.text.startswith(opener, self.pos):
            self.expected(f"'{opener}'")
        self.advance(self.pos + 1)
        items = [] if self.text.startswith(closer, self.pos) else self.commas(item)
        if not self.text.startswith(closer, self.pos):
            self.expected(f"'{closer}'")
        self.advance(self.pos + 1)
        return items

    def enclosed(self, opener: str, item: Callable[[], T], closer: str) -> T:
        """One item between two tokens."""
        self.expect(opener)
        found = item()
        self.expect(closer)
        return found

    def descend(self, what: str) -> None:
        """Count a level of nesting; the caller lowers `depth` again."""
        self.depth += 1
        self.deepest = max(self.deepest, self.depth)
        if self.depth > MAX_NESTING:
            self.fail(f"{what} are nested more than {MAX_NESTING} deep")

    def bracketed(self) -> str:
        """The text from the next bracket to its partner, without comments."""
        start, pieces = self.pos, []
        openers: list[str] = []
        for found in _BRACKETS.finditer(self.text, start):
            token = found[0]
            if token in _PARTNERS or not openers:  # The first may be the `<` of a `<=`.
                openers.append(token[0])
                self.deepest = max(self.deepest, self.depth + len(openers))
                if len(openers) + self.depth > MAX_NESTING:
                    self.fail(f"brackets are nested more than {MAX_NESTING} deep", found.start())
            elif token >= "\ud800":
                self.pos = found.start()
                self.refuse_stray_character()
            elif token[:2] == "//":
                pieces.append(self.text[start : found.start()])
                start = found.end()
            elif token in ">)]}" and not (token == ">" and _compares(self.text, found, openers)):
                if _PARTNERS[openers.pop()] != token:
                    self.fail(f"unbalanced '{token}'", found.start())
                if not openers:
                    self.advance(found.end())
                    text = "".join(pieces) + self.text[start : self.end]
                    return text.replace("\n", " ")
        self.fail(f"unbalanced '{self.text[self.pos]}'")


_PARTNERS = {"<": ">", "(": ")", "[": "]", "{": "}"}
_BRACKETS = re.compile(rf"{STRING.pattern}|//[^\n]*|->|<=|[<>()\[\]{{}}\ud800-\udfff]")


def _compares(text: str, found: re.Match[str], openers: list[str]) -> bool:
    """Whether a `>` belongs to the `>=` of an affine set."""
    return openers[-1] == "(" and text.startswith("=", found.end())
