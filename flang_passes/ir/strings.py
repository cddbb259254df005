"""Strings and names as MLIR writes them, with their quotes and escapes."""

from __future__ import annotations

import re
import sys

REPEATED = "*+" if sys.version_info >= (3, 11, 5) else "*"
"""Repeats a group of a pattern without backtracking, which would cost 100 bytes or more a turn.

Earlier Pythons lack `*+`, or match it wrongly.
"""

WORD = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_ESCAPE = r'\\(?:[0-9A-Fa-f][0-9A-Fa-f]|["\\nt])'
STRING = re.compile(rf'"[^"\\\n]*(?:{_ESCAPE}[^"\\\n]*){REPEATED}"')
_NAMED_ESCAPES = {b"\\\\": b"\\5C", b'\\"': b"\\22", b"\\n": b"\\0A", b"\\t": b"\\09"}
_QUOTED = [chr(byte) if 32 <= byte < 127 else f"\\{byte:02X}" for byte in range(256)]
_QUOTED[ord('"')], _QUOTED[ord("\\")] = "\\22", "\\\\"


def quote(text: str) -> str:
    """`text` as MLIR prints a string."""
    data = text.encode(errors="surrogateescape")
    return f'"{data.decode("latin-1").translate(_QUOTED)}"'


def unquote(literal: str) -> str:
    """The text that a string token stands for."""
    data = literal[1:-1].encode(errors="surrogateescape")
    if b"\\" in data:
        for named, numbered in _NAMED_ESCAPES.items():
            data = data.replace(named, numbered)
        data = data.replace(b"\\", b"\\x").decode("unicode_escape").encode("latin-1")
    return data.decode(errors="surrogateescape")


def bare_or_quoted(name: str) -> str:
    """A symbol's or an attribute's name, quoted only if it has to be."""
    return name if WORD.fullmatch(name) else quote(name)
