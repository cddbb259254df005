"""The change that took the attributes of `llvm.load` and `llvm.store` out of the dictionary.

    llvm.load %p <alignment = 4, nontemporal> {other} : ...

These ops are read and printed by MLIR 22, so the change is undone and redone on their text.
"""

from __future__ import annotations

import re

from flang_passes.dialects.ods.lexer import Lexer, ParseError
from flang_passes.syntax.form import dictionary_text
from flang_passes.syntax.native import NativeParser

CHANGE = "llvm-properties"

_PROPERTIES = "alignment nontemporal access_groups alias_scopes noalias_scopes tbaa".split()
# An op up to its attributes. Before them may stand `syncscope("x")` and `dereferenceable<...>`.
_HEAD = r'^[ \t]*(?:%\S+ = )?llvm\.(?:load|store) (?:[^\n<{:"/]|"[^"\n]*"|\b<[^<>\n]*>)*'
_WITH_PROPERTIES = rf"(?m){_HEAD}\B(?=<)"
_WITH_DICTIONARY = rf"{_HEAD}(?=\{{)"


def as_dictionaries(text: str) -> str:
    """A file with its properties put into dictionaries. Everything keeps its line and column."""
    if not re.search(r"llvm\.(?:load|store)", text):
        return text
    pieces: list[str] = []
    lexer, done = Lexer(text), 0
    for found in re.finditer(_WITH_PROPERTIES, text):
        start = found.end()
        if start < done:
            continue
        lexer.reset(text, start)
        try:
            entries = lexer.bracketed()[1:-1]
        except ParseError:
            break  # The reader will say what is wrong.
        if entries.startswith("{") and entries.endswith("}"):
            entries = f" {entries[1:-1]} "
        pieces += text[done:start], "{", entries
        done = lexer.end
        if lexer.at("{"):
            pieces += ",", text[done : lexer.pos], " "
            done = lexer.pos + 1
        else:
            pieces.append("}")
    return "".join(pieces) + text[done:]


def with_properties(line: str, parser: NativeParser) -> str:
    """A line that MLIR 22 printed, as it is after the change."""
    found = "llvm." in line and re.match(_WITH_DICTIONARY, line)
    if not found:
        return line
    parser.reset(line, found.end())
    others = parser.raw_dictionary()
    own = {name: others.pop(name).removesuffix(" : i64") for name in _PROPERTIES if name in others}
    parts = [f"<{dictionary_text(own)[1:-1]}>"] if own else []
    parts += [dictionary_text(others)] if others else []
    return found[0] + " ".join(parts) + line[parser.end :]
