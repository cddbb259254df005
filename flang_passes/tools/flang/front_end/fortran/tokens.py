"""The tokens of one line of Flang's preprocessed output."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

_TOKEN = re.compile(
    r"""
      \s+
    | '[^']*' | "[^"]*"
    | \.[a-z]+\.
    | \d+ (?:\.(?![a-z]+\.)\d*)? (?:[edq][-+]?\d+)?
    | [a-z$@][\w$@]*
    | :: | => | [=/<>]=
    | .
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_BEFORE_HOLLERITH = ("(", ",", "=", "/")
OPENING, CLOSING = ("(", "["), (")", "]")


def tokenize(text: str) -> Iterator[str]:
    """Blanks are tokens too, so that the tokens join to give the text."""
    at, previous = 0, ""
    while match := _TOKEN.match(text, at):
        end = match.end()
        if match[0].isdigit() and previous in _BEFORE_HOLLERITH and text[end : end + 1] in "hH":
            end += 1 + int(match[0])
        token, at = text[at:end], end
        if not token.isspace():
            previous = token
        yield token


def is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] in ("$", "@")


def is_string(token: str) -> bool:
    return token[:1] in ("'", '"')


@cache
def squeeze(text: str) -> str:
    """Lower case and no blanks, except in strings. Fixed and free form then look alike."""
    if "'" not in text and '"' not in text:
        return "".join(text.lower().split())
    return "".join(token if is_string(token) else token.lower().strip() for token in tokenize(text))


def parts(text: str) -> list[str]:
    """The tokens but for blanks. Brackets and all that they hold are one part."""
    found: list[str] = []
    depth = 0
    for token in tokenize(text):
        if depth:
            found[-1] += token
        elif not token.isspace():
            found.append(token)
        depth = max(0, depth + (token in OPENING) - (token in CLOSING))
    return found


def split(text: str, separator: str = ",") -> list[str]:
    """The pieces between the separators that are outside of brackets."""
    pieces = [""]
    for part in parts(text):
        if part == separator:
            pieces.append("")
        else:
            pieces[-1] += part
    return pieces


def inside(brackets: str) -> str:
    return brackets[1:-1]


def names(texts: Iterable[str]) -> set[str]:
    return {token.lower() for text in texts for token in tokenize(text) if is_name(token)}
