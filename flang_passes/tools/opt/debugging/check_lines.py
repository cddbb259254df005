"""From printed IR to FileCheck lines that LLVM's FileCheck and the Python one both take."""

from __future__ import annotations

import re
from collections import Counter

from flang_passes.dialects.ods.lexer import SUFFIX
from flang_passes.ir.errors import Error
from flang_passes.ir.strings import STRING

_TOKEN = re.compile(rf"{STRING.pattern}|%{SUFFIX}|[\w$.]+|.", re.ASCII)
_RESULTS = re.compile(r' *(%[^ ]+(?: %[^ ]+)* = )?"?([\w.]*)')
_SPECIAL = re.compile(
    r"\[\[+|\{\{+|\{\Z|C(?=HECK|OM:)|R(?=UN:|EQUIRES:)|E(?=ND\.)|X(?=FAIL:)|U(?=NSUPPORTED:)"
    r"|D(?=EFINE:)|(?<=//) (?=-----)"
)
"""What FileCheck, lit or `--split-input-file` would not take for plain text."""
_NAME = "[^ ]+"
_ANYTHING = "\0"
"""The token for a part of the output that depends on where the test file is."""


def check_lines(result: list[str], elsewhere: list[str], unchanged: list[str]) -> list[str]:
    """Lines that match the result and, if it differs, not the `unchanged` print of the input.

    `elsewhere` is the result for the same file under another name.
    """
    if len(result) != len(elsewhere):
        raise Error("cannot write checks: two runs of the passes give different results")
    names, lines, directive = _Names(), [], "CHECK:"
    start = _module_line(unchanged) - _module_line(result)
    olds = [
        unchanged[n] if 0 <= n < len(unchanged) else "" for n in range(start, start + len(result))
    ]
    rows = list(zip(result, elsewhere, olds, strict=True))
    # FileCheck is content with a part of a line, and so may not see that a part is gone.
    needs_anchors = all(
        line != other or _shape(line).strip() in _shape(old) for line, other, old in rows
    )
    for line, other, old in rows:
        if not line.strip():
            directive = "CHECK:"
            continue
        indent = " " * (len(line) - len(line.lstrip(" ")))
        if line == old and line.startswith("module attributes "):
            pattern = "module attributes {{.*}}"
        else:
            pattern = names.pattern(line, _stable_tokens(line.strip(), other.strip()))
        if needs_anchors and _shape(line) != _shape(old):
            start_of_line = "{{^ +}}" if indent else "{{^}}"
            pattern = start_of_line + re.sub(r"\{\Z", r"{{\\{}}", pattern) + "{{$}}"
        lines.append(f"// {directive:11} {indent}{pattern}\n")
        directive = "CHECK-NEXT:"
    return lines


def _module_line(lines: list[str]) -> int:
    return next(number for number, line in enumerate(lines) if line[0] not in "#!")


def _shape(line: str) -> str:
    """What a pattern sees of a line: neither the names of values nor the depth of an indent."""
    return re.sub(rf"%{SUFFIX}", "%", re.sub("^ +", " ", line))


def _stable_tokens(line: str, other: str) -> list[str]:
    tokens, others = _TOKEN.findall(line), _TOKEN.findall(other)
    if len(tokens) != len(others):
        return [_ANYTHING]
    return [a if a == b or a[0] == "%" else _ANYTHING for a, b in zip(tokens, others, strict=True)]


class _Names:
    """The FileCheck variable of each value that is in scope."""

    def __init__(self) -> None:
        self._variables: dict[str, str] = {}
        self._scopes: dict[int, list[str]] = {}
        """The values of each open region, by the indent of its ops."""
        self._counts: Counter[str] = Counter()

    def pattern(self, line: str, tokens: list[str]) -> str:
        indent = len(line) - len(line.lstrip(" "))
        if line[indent] == "}":
            for deeper in [level for level in self._scopes if level > indent]:
                for value in self._scopes.pop(deeper):
                    del self._variables[value]
            if not self._variables:
                self._counts.clear()
        head = _RESULTS.match(line)
        assert head
        results = re.findall(rf"%{SUFFIX}", head[1] or "")
        opens_block = line[indent] == "^" or line.endswith("{\n")
        pieces, text, defined_here = list[str](), "", set()
        for token in tokens:
            if token == _ANYTHING:
                pieces += _literal(text), "{{.+}}"
            elif token[0] != "%" or len(token) == 1:
                text += token
                continue
            elif token in defined_here:  # LLVM's FileCheck can refer back to only nine groups.
                pieces += _literal(f"{text}%"), f"{{{{{_NAME}}}}}"
            elif token in self._variables:
                pieces += _literal(f"{text}%"), f"[[{self._variables[token]}]]"
            else:
                is_argument = opens_block and token not in results
                stem = head[2].rpartition(".")[2] if token in results else ""
                stem = "arg" if is_argument else stem if stem.isidentifier() else "value"
                variable = self._define(token, stem, indent + 2 if is_argument else indent)
                defined_here.add(token)
                pieces += _literal(f"{text}%"), f"[[{variable}:{_NAME}]]"
            text = ""
        # The space keeps a last brace plain, since no `{{` follows it.
        return "".join(pieces) + _literal(f"{text} ")[:-1]

    def _define(self, value: str, stem: str, level: int) -> str:
        self._variables[value] = variable = f"{stem.upper()}_{self._counts[stem]}"
        self._counts[stem] += 1
        self._scopes.setdefault(level, []).append(value)
        return variable


def _literal(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"{{{{{_escaped(found[0])}}}}}", text)


def _escaped(text: str) -> str:
    return "[ ]" if text == " " else re.escape(text)
