"""GO TO, CYCLE, EXIT and RETURN, and whether they leave a construct."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from flang_passes.tools.flang.front_end.fortran.statements import Statement

_KEYWORDS = ("goto", "cycle", "exit", "return")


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
