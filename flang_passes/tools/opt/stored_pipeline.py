"""`--run-reproducer`: the pipeline and the settings that a crash reproducer holds."""

from __future__ import annotations

import re
from contextlib import suppress

from flang_passes.dialects.ods.lexer import Lexer, ParseError
from flang_passes.ir.errors import Error, Position
from flang_passes.ir.strings import STRING
from flang_passes.syntax import resources
from flang_passes.syntax.resources import REPRODUCER, Resource
from flang_passes.tools.opt.chunks import Chunk

# Strings and comments are matched only to be stepped over.
_METADATA = re.compile(rf"{STRING.pattern}|//[^\n]*|(\{{-#)")
_KINDS = {"pipeline": '".*', "disable_threading": "true|false", "verify_each": "true|false"}


def entries_in(chunk: Chunk, name: str) -> dict[str, tuple[str, Position]]:
    """By key, the text of each value and its place. They are needed before the IR is read."""
    text, entries = chunk.text, dict[str, tuple[str, Position]]()
    lexer, found = Lexer(text), list[Resource]()
    for start in [match.start() for match in _METADATA.finditer(text) if match[1]]:
        lexer.reset(text, start)
        with suppress(ParseError):  # The reader will say what is wrong.
            found += (entry for entry in resources.read(lexer) if entry.group == REPRODUCER)
    for _, key, value, offset in found:
        line = chunk.first_line + text.count("\n", 0, offset)
        position = Position(name, line, offset - text.rfind("\n", 0, offset))
        if key not in _KINDS:
            raise Error(f"unknown '{REPRODUCER}' resource key '{key}'", position)
        if not re.fullmatch(_KINDS[key], value):
            kind = "string" if key == "pipeline" else "'true' or 'false'"
            raise Error(f"expected {kind} value for key '{key}'", position)
        entries[key] = value, position
    return entries
