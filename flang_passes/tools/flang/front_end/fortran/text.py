"""Reads what `flang -E` prints, and writes statements for Flang to read in the same form."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.statements import Statement

_LABEL_WIDTH = 6


def read(text: str, *, doubled_backslashes: bool = False) -> Iterator[Statement]:
    """Flang has resolved includes, macros and comments, and marks where each line is from."""
    for file, number, line in _joined_lines(text):
        if doubled_backslashes and "\\" in line:
            line = "".join(
                token.replace("\\\\", "\\") if tokens.is_string(token) else token
                for token in tokens.tokenize(line)
            )
        if line.startswith("!$ "):  # With -fopenmp this is code. Without, Flang leaves it out.
            line = line[2:].strip()
        if line.startswith("!"):
            yield Statement(line, file, number, as_read=line)
        else:
            yield from (_statement(each, file, number) for each in _split_at_semicolons(line))


def _joined_lines(text: str) -> Iterator[tuple[str, int, str]]:
    file, following, start = "", 1, 1
    begun = ""
    for line in text.split("\n"):
        if not begun and line.startswith("#line "):
            quoted, _, number = line.removeprefix("#line ").rpartition(" ")
            file, following = quoted[1:-1] or file, int(number)
            continue
        if begun:
            line = begun.removesuffix("&") + line.partition("&")[2]
        else:
            start = following
        following += 1
        begun = line if line.endswith("&") else ""
        if not begun and line.strip():
            yield file, start, line.strip()


def _split_at_semicolons(line: str) -> list[str]:
    if ";" not in line:
        return [line]
    pieces = [""]
    for token in tokens.tokenize(line):
        if token == ";":
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces if piece.strip()]


def _statement(text: str, file: str, line: int) -> Statement:
    rest = text.lstrip("0123456789 ")
    label = text[: len(text) - len(rest)].replace(" ", "").lstrip("0")
    name, colon, named = rest.partition(":")
    name = name.replace(" ", "")
    if colon and not named.startswith(":") and name.replace("$", "_").isidentifier():
        return Statement(named.strip(), file, line, label, name.lower(), as_read=named.strip())
    return Statement(rest, file, line, label, as_read=rest)


def write(statements: Iterable[Statement], *, free_form: bool) -> str:
    """In free form, a statement that is an unchanged line of the source keeps its columns too."""
    statements = [each for each in statements if each.text]  # A main program may start with none.
    originals = _original_lines({statement.file for statement in statements}) if free_form else {}
    lines = []
    following = None
    for statement in statements:
        if (statement.file, statement.line) != following:
            lines.append(f'#line "{statement.file}" {statement.line}')
        following = (statement.file, statement.line + 1)
        label = statement.label.ljust(_LABEL_WIDTH) if statement.is_fortran else ""
        name = f"{statement.name}: " if statement.name else ""
        line = f"{label}{name}{statement.text}"
        original = originals.get((statement.file, statement.line), "")
        is_whole_line = tokens.squeeze(original) == tokens.squeeze(line)
        lines.append(original if is_whole_line and statement.text == statement.as_read else line)
    return "\n".join([*lines, ""])


def _original_lines(files: set[str]) -> dict[tuple[str, int], str]:
    return {
        (file, number): line
        for file in filter(os.path.isfile, files)
        for number, line in enumerate(os.fsdecode(Path(file).read_bytes()).split("\n"), 1)
    }
