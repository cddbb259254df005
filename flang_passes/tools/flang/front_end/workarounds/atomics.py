"""`atomic` on `x = x + a - b`, in which Flang does not find the variable as an operand."""

from __future__ import annotations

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
