"""`--mlir-pretty-debuginfo`: printed locations in MLIR's short form."""

from __future__ import annotations

import re

from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.strings import STRING, unquote

# Strings are matched only to be stepped over.
_START = re.compile(rf"{STRING.pattern}|(?<![\w$.@%#!-])(loc\()")
_SIMPLE = re.compile(
    rf"unknown|#[\w$.-]+|(?P<string>{STRING.pattern})(?P<place>:\d+(?::\d+)?(?: to \d*:\d+)?)?"
)
_METADATA_PART = re.compile(rf"{STRING.pattern}|->|>=|[<>]")
_ALIAS = re.compile(r"(#[\w$.-]+) = ")


@deep_recursion()
def prettified(lines: list[str]) -> list[str]:
    definitions = {}
    for line in lines:
        if (alias := _ALIAS.match(line)) and line.startswith("loc(", alias.end()):
            definitions[alias[1]] = line[alias.end() + len("loc(") :]
    shortener = _Shortener(definitions)
    return [shortener.line(line) if "loc(" in line else line for line in lines]


class _Shortener:
    def __init__(self, definitions: dict[str, str]) -> None:
        self._definitions = definitions
        """For each alias of a location, the text after its `loc(`."""

    def line(self, text: str) -> str:
        pieces, done, at = list[str](), 0, 0
        while found := _START.search(text, at):
            at = found.end()
            if found[1]:
                short, end = self._location(text, at)
                if short in self._definitions:  # Only the locations inside one stay aliases.
                    short = self._location(self._definitions[short], 0)[0]
                pieces += text[done : found.start()], short
                done = at = end + len(")")
        return "".join([*pieces, text[done:]])

    def _location(self, text: str, at: int) -> tuple[str, int]:
        """The short form of the location that starts here, and where it ends."""
        if text.startswith("callsite(", at):
            callee_at = at + len("callsite(")
            callee, caller_at = self._location(text, callee_at)
            caller_at += len(" at ")
            caller, end = self._location(text, caller_at)
            kinds = self._kind(text, callee_at), self._kind(text, caller_at)
            separator = " at " if kinds == ("name", "file") else "\n at "
            return callee + separator + caller, end + len(")")
        if text.startswith("fused", at):
            return self._fused(text, at + len("fused"))
        found = _SIMPLE.match(text, at)
        assert found, text[at:]
        if found["place"]:
            return unquote(found["string"]) + found["place"], found.end()
        if found["string"] and text.startswith("(", found.end()):
            child, end = self._location(text, found.end() + 1)
            return f"{found[0]}({child})", end + len(")")
        return "[unknown]" if found[0] == "unknown" else found[0], found.end()

    def _fused(self, text: str, start: int) -> tuple[str, int]:
        at, depth = start, 0
        for part in _METADATA_PART.finditer(text, start) if text[start] == "<" else ():
            depth += {"<": 1, ">": -1}.get(part[0], 0)
            if not depth:
                at = part.end()
                break
        metadata, parts = self.line(text[start:at]), list[str]()
        at += len("[")
        while text[at] != "]":
            short, at = self._location(text, at + len(", ") if parts else at)
            parts.append(short)
        return f"{metadata}[{', '.join(parts)}]", at + len("]")

    def _kind(self, text: str, at: int) -> str:
        found = _SIMPLE.match(text, at)
        if found and found[0] in self._definitions:
            found = _SIMPLE.match(self._definitions[found[0]])
        if not found or not found["string"]:
            return "other"
        return "file" if found["place"] else "name"
