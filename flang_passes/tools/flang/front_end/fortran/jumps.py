"""GO TO, CYCLE, EXIT and RETURN, and whether they leave a construct."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.front_end.fortran.tokens import parts

_KEYWORDS = ("goto", "cycle", "exit", "return")
_INPUT_OUTPUT = tuple("read write open close inquire rewind backspace endfile flush wait".split())
MAY_HAVE_LABELS = ("if", "goto", "call", *_INPUT_OUTPUT)


class Jump(NamedTuple):
    statement: Statement
    condition: str
    """In parentheses, if it is the action of an IF statement."""
    keyword: str
    target: str
    """A label, a construct name, or empty."""

    @property
    def action(self) -> str:
        return f"{self.keyword} {self.target}"


def jumps_out_of(construct: Statement) -> list[Jump]:
    body = construct.walk_body()
    places = {statement.label for statement in body} | {statement.name for statement in body}

    def stays_inside(jump: Jump) -> bool:
        if jump.keyword == "return":
            return False
        if jump.target:
            return jump.target in places
        around = takewhile(lambda outer: outer is not construct, jump.statement.enclosing())
        return any(outer.kind == "do" for outer in around)

    return [jump for jump in filter(None, map(_jump, body)) if not stays_inside(jump)]


def label_places(words: list[str]) -> list[int]:
    """Where, among the tokens of a squeezed statement, it has labels other than in a plain GO TO.

    That is in a computed GO TO, an arithmetic IF, `err=` and its like, and an alternate return.
    """
    numbers = [at for at, word in enumerate(words) if word.isdigit()]
    if words[0] == "if" and numbers[-3:] == [len(words) - back for back in (5, 3, 1)]:
        return numbers[-3:] if words[-6] == ")" and words[-4] == words[-2] == "," else []
    action = parts("".join(words))
    keyword = action[2] if action[0] == "if" and len(action) > 2 else action[0]
    if keyword == "goto":
        start = words.index("goto")
        return list(takewhile(lambda at: ")" not in words[start:at], filter(start.__lt__, numbers)))
    if keyword in _INPUT_OUTPUT:
        return [at for at in numbers if "".join(words[at - 2 : at]) in ("err=", "end=", "eor=")]
    if keyword.startswith("call"):
        return [at for at in numbers if "".join(words[at - 2 : at]) in ("(*", ",*")]
    return []


def _jump(statement: Statement) -> Jump | None:
    text = statement.squeezed
    if not statement.is_fortran or not any(keyword in text for keyword in _KEYWORDS):
        return None
    *before, action = statement.parts
    if before and (len(before) != 2 or before[0] != "if"):
        return None
    for keyword in _KEYWORDS:
        target = action.removeprefix(keyword)
        if target != action and (keyword != "goto" or target.isdigit()):
            return Jump(statement, "".join(before[1:]), keyword, target.lstrip("0"))
    return None
