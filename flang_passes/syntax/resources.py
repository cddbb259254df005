"""External resources: what other tools keep in the `{-# ... #-}` section at the end of a file.

MLIR holds and prints the dialects' own resources, but drops these. They are carried beside the IR.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from flang_passes.dialects.ods.lexer import Lexer
from flang_passes.ir.strings import WORD, bare_or_quoted, quote, unquote

REPRODUCER = "mlir_reproducer"
"""The group that holds the pipeline of a crash reproducer."""

_OPENER, _CLOSER = "{-#", "#-}"
_BLOB = re.compile(r'"0x[0-9A-Fa-f]{8,}"')


class Resource(NamedTuple):
    group: str
    key: str
    value: str
    """As MLIR prints it: `true`, `false` or a string with its quotes."""
    offset: int = 0
    """Of its key, in the text that was read."""


def read(lexer: Lexer) -> list[Resource]:
    """The external resources of the section that comes next."""
    found: list[Resource] = []

    def entry(group: str) -> None:
        offset = lexer.pos
        key = bare_or_quoted(unquote(lexer.string())) if lexer.at('"') else lexer.word()
        lexer.expect(":")
        found.append(Resource(group, key, _value(lexer, key), offset))

    def group() -> None:
        name = lexer.need(WORD, "identifier key for 'resource' entry")
        lexer.expect(":")
        lexer.listed("{", lambda: entry(name), "}")

    def section() -> None:
        name = lexer.need(WORD, "identifier key in file metadata dictionary")
        lexer.expect(":")
        if name != "external_resources" and lexer.at("{"):
            lexer.bracketed()
        else:
            lexer.listed("{", group, "}")

    lexer.expect(_OPENER)
    if not lexer.at(_CLOSER):
        lexer.commas(section)
    lexer.expect(_CLOSER)
    return found


def _value(lexer: Lexer, key: str) -> str:
    start = lexer.pos
    if lexer.next_word() in ("true", "false"):
        return lexer.word()
    if not lexer.at('"'):
        lexer.fail(f"expected string value for key '{key}'")
    text = lexer.string()
    if not text.startswith('"0x'):
        return quote(unquote(text))
    if len(text) % 2 or not _BLOB.fullmatch(text):
        lexer.fail(f"expected hex string blob for key '{key}', with an alignment of 4 bytes", start)
    return f'"0x{text[3:].upper()}'


def append(lines: list[str], resources: Iterable[Resource]) -> None:
    """Add resources to the lines of a printed module, after those of the dialects."""
    groups: dict[str, list[str]] = {}
    for resource in resources:
        groups.setdefault(resource.group, []).append(f"      {resource.key}: {resource.value}")
    if not groups:
        return
    if lines[-1] == f"{_CLOSER}\n":
        lines[-2:] = ["  },\n"]
    else:
        lines += "\n", f"{_OPENER}\n"
    texts = (f"    {name}: {{\n" + ",\n".join(rows) + "\n    }" for name, rows in groups.items())
    section = "  external_resources: {\n" + ",\n".join(texts) + f"\n  }}\n{_CLOSER}\n"
    lines += section.splitlines(keepends=True)
