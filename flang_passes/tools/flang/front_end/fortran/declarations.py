"""The names that declarations bring into a scope."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.directives import base_name
from flang_passes.tools.flang.front_end.fortran.statements import Statement

_TYPES = tuple(
    "integer real complex logical character doubleprecision doublecomplex byte dimension"
    " enumerator type( class(".split()
)


def declared_names(statement: Statement) -> list[str]:
    """Those of a type declaration or a DIMENSION statement."""
    if not statement.starts_with(*_TYPES):
        return []
    parts = statement.parts
    if "::" in parts:
        if {"external", "intrinsic"} & set(parts[: parts.index("::")]):
            return []
        entities = "".join(parts[parts.index("::") + 1 :])
    else:
        keyword = next(filter(statement.squeezed.startswith, _TYPES)).removesuffix("(")
        entities = statement.squeezed.removeprefix(keyword).lstrip("*0123456789")
        if entities.startswith("("):
            entities = entities.removeprefix(tokens.parts(entities)[0])
    return list(filter(None, map(base_name, tokens.split(entities))))


def outside_of_types(statements: Iterable[Statement]) -> Iterator[Statement]:
    """All but the definitions of derived types, whose declarations are of components."""
    in_type = False
    for statement in statements:
        if statement.starts_with("type") and not statement.starts_with("type(", "typeis("):
            in_type = True
        if not in_type:
            yield statement
        elif statement.starts_with("endtype"):
            in_type = False


def used_module(statement: Statement) -> str | None:
    """The module of a USE statement."""
    if not statement.starts_with("use"):
        return None
    parts = statement.parts
    return parts[parts.index("::") + 1] if "::" in parts[:-1] else parts[0].removeprefix("use")


def common_members(statement: Statement, block: str) -> Iterator[str]:
    """The variables that a COMMON statement puts in a block."""
    if statement.starts_with("common"):
        pieces = tokens.split(statement.squeezed, "/")
        for name, members in zip(pieces[1::2], pieces[2::2], strict=False):
            if name == block:
                yield from filter(None, map(base_name, tokens.split(members)))
