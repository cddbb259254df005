"""Numbers `#loc` and other aliases in the order of the custom form.

MLIR numbered them for the generic form, which visits regions before attributes and shows
locations that the custom form hides. To get its order and its sorting right without restating
them, MLIR prints a list of stand-in ops that use the aliases in the custom form's order.
"""

from __future__ import annotations

import re

from mlir import ir

from flang_passes.dialects.ods.lexer import Lexer
from flang_passes.ir.strings import STRING
from flang_passes.syntax import exact_reals
from flang_passes.syntax.native import native_lines

_ALIAS = r"(?<![\w$.%-])[#!][A-Za-z_][\w$-]*(?![\w$.<-])"
_USE = re.compile(rf"{STRING.pattern}|({_ALIAS})|( loc)(?=\()", re.ASCII)
_RENAME = re.compile(rf"{STRING.pattern}|{_ALIAS}", re.ASCII)
_OP_LOCATION = re.compile(r" loc\((#\w+)\)\n")


def renumber(lines: list[str], context: ir.Context) -> list[str]:
    # The file's metadata comes last, after an empty line.
    end = lines.index("{-#\n") - 1 if lines[-1] == "#-}\n" else len(lines)
    metadata = lines[end:]
    definitions = [line for line in lines[:end] if line[0] in "#!"]
    if not definitions:
        return lines
    body = [line for line in lines[:end] if line[0] not in "#!\n"]
    sigils = {line[0] for line in definitions}
    uses, inner = _uses(body, definitions, sigils)
    first = next((alias for alias, of_op in uses if of_op), None)
    here = f" loc({first})" if first else ""
    ops = [
        f'"x.x"() : () -> () loc({alias})' if of_op else f'"x.x"() {{x = {alias}}} : () -> (){here}'
        for alias, of_op in uses
    ]
    text = "".join(definitions) + "module {\n" + "\n".join(ops) + "\n}" + here
    stand_in = ir.Operation.parse(text, context=context).operation
    native = native_lines(stand_in, enable_debug_info=bool(first), assume_verified=True)
    printed = list(map(exact_reals.in_printed_line, native))
    opener = printed.index("module {\n")
    names = {
        alias: re.findall(_ALIAS, line)[0]
        for (alias, _), line in zip(uses, printed[opener + 1 :], strict=False)
    }
    before = printed[:opener]
    after = [line for line in printed[opener + 1 :] if line[0] == "#"]
    if any(old != new for old, new in names.items()):
        for index, line in enumerate(body):
            if index in inner:
                body[index] = _RENAME.sub(lambda m: names.get(m[0], m[0]), line)
            elif (cut := line.rfind(" loc(#")) >= 0 and (
                found := _OP_LOCATION.fullmatch(line, cut)
            ):
                body[index] = f"{line[:cut]} loc({names[found[1]]})\n"
    return before + body + after + metadata


def _uses(
    body: list[str], definitions: list[str], sigils: set[str]
) -> tuple[list[tuple[str, bool]], set[int]]:
    """Each alias in the order of its first visit, with whether that is as an op's location.

    Also the lines that name an alias in any other way.
    """
    by_text = {text: name for name, _, text in (d[:-1].partition(" = ") for d in definitions)}
    known = set(by_text.values())
    visits: list[tuple[str, bool]] = []
    inner = set()
    # An op's location is visited first, but stands after its regions.
    slots: dict[int, int] = {}
    for index, line in enumerate(body):
        indent = len(line) - len(line.lstrip(" "))
        if line[indent] not in "}^":
            slots[indent] = len(visits)
            visits.append(("", True))
        if (cut := line.rfind(" loc(#")) >= 0 and (found := _OP_LOCATION.fullmatch(line, cut)):
            visits[slots[indent]] = found[1], True
            line = line[:cut]
        if " loc(" not in line and not any(sigil in line for sigil in sigils):
            continue
        for found in _USE.finditer(line):
            if found[1] in known:
                inner.add(index)
                visits.append((found[1], False))
            elif found[2]:
                # A block argument's location is written out, and yet has an alias.
                lexer = Lexer("")
                lexer.reset(line, found.end())
                visits.append((by_text.get(f"loc{lexer.bracketed()}", ""), False))
    return [visit for visit in dict.fromkeys(visits) if visit[0]], inner
