"""Updates under `atomic` in which Flang does not find the variable as an operand."""

from __future__ import annotations

from flang_passes.tools.flang.front_end.fortran.renaming import fresh_name
from flang_passes.tools.flang.front_end.fortran.statements import Statement

_LOOSER = {"*": ("+", "-", "/"), ".and.": (".or.", ".eqv.", ".neqv."), ".or.": (".eqv.", ".neqv.")}
"""Operators that must not follow each of these, for the parentheses to keep the value."""


def group_operands(statement: Statement) -> None:
    """OpenACC takes `x = x + a - b` to mean `x = x + (a - b)`."""
    parts = statement.parts
    if "=" not in parts:
        return
    variable, value = parts[: parts.index("=")], parts[parts.index("=") + 1 :]
    operator, *rest = value[len(variable) :] or [""]
    if value[: len(variable)] != variable or len(rest) < 2:
        return
    if operator in ("+", "-"):
        operator, rest = "+", [operator, *rest]
    elif operator not in _LOOSER or set(rest) & set(_LOOSER[operator]):
        return
    statement.text = "".join([*variable, "=", *variable, operator, "(", *rest, ")"])


def hide_factor(statement: Statement) -> None:
    """Flang folds an integer times 0, 1 or -1 before it checks the update. So name the factor."""
    parts, construct = statement.parts, _atomic_construct(statement)
    if "=" not in parts or not construct:
        return
    variable, value = parts[: parts.index("=")], parts[parts.index("=") + 1 :]
    count = len(variable) + 1
    if value[:count] == [*variable, "*"]:
        factor = value[count:]
    elif value[-count:] == ["*", *variable]:
        factor = value[:-count]
    else:
        return
    if set(factor[1:]).isdisjoint(_LOOSER["*"]):
        name, first, last = fresh_name(statement, "factor"), construct[0], construct[-1]
        statement.text = "".join([*variable, "=", *variable, "*", name])
        first.replace_with(first.new(f"associate ({name} => {''.join(factor)})"), first)
        last.replace_with(last, last.new("end associate"))


def _atomic_construct(update: Statement) -> list[Statement]:
    """From its directive to its END, or to the update if it has none."""
    body = update.parent.body if update.parent else [update]
    at = body.index(update)
    near = {n: each.directive for n, each in enumerate(body) if abs(n - at) <= 2}
    starts = [n for n, each in near.items() if n < at and each and each.name == "atomic"]
    if not starts:
        return []
    ends = (n for n, each in near.items() if n > at and each and each.name == "end atomic")
    return body[starts[-1] : next(ends, at) + 1]
