"""Sections of one array that touch, such as `h(1:2)` and `h(3:4)`, in clauses of one kind.

Each would get a copy of its own, and then no statement could use both at once.
"""

from __future__ import annotations

from itertools import permutations

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.directives import PRIVATIZING_CLAUSES, Directive
from flang_passes.tools.flang.front_end.fortran.statements import Statement


def join_adjacent_sections(source: Statement) -> None:
    for statement, directive in source.directives():
        while (joined := _with_one_pair_joined(directive)) is not None:
            statement.set_directive(directive := joined)


def _with_one_pair_joined(directive: Directive) -> Directive | None:
    sections = [
        ((clause.name, clause.modifier), item)
        for clause in directive.named(*PRIVATIZING_CLAUSES)
        for item in clause.items
        if item.endswith(")")
    ]
    for (kind, low), (other_kind, high) in permutations(sections, 2):
        if kind == other_kind and (both := _joined(low, high)) is not None:
            return directive.replacing_item(kind[:1], high).replacing_item(kind[:1], low, both)
    return None


def _joined(low: str, high: str) -> str | None:
    """None unless they differ in one subscript alone, where `high` starts after `low`."""
    (*array, first), (*other_array, second) = tokens.parts(low), tokens.parts(high)
    subscripts, others = (tokens.split(tokens.inside(each)) for each in (first, second))
    if array != other_array or len(subscripts) != len(others):
        return None
    differing = [at for at, each in enumerate(subscripts) if each != others[at]]
    if len(differing) != 1:
        return None
    one, other = (tokens.split(each[differing[0]], ":") for each in (subscripts, others))
    if max(len(one), len(other)) > 2 or other[0] not in _after(one[-1]):
        return None
    subscripts[differing[0]] = f"{one[0]}:{other[-1]}"
    return f"{''.join(array)}({','.join(subscripts)})"


def _after(subscript: str) -> list[str]:
    """The ways to write the next one."""
    if subscript.isdigit():
        return [str(int(subscript) + 1)]
    return [f"{subscript}+1", f"1+{subscript}"] if subscript else []
