"""`collapse` and `tile` on loops that are not tightly nested.

Flang takes the first statement of a loop for the next loop of the nest, and drops or repeats the
rest. These clauses do not change what a loop computes, so they keep to the tight loops.
"""

from __future__ import annotations

from functools import partial

from flang_passes.tools.flang.front_end.fortran import loops, tokens
from flang_passes.tools.flang.front_end.fortran.directives import LOOPS, Clause
from flang_passes.tools.flang.front_end.fortran.statements import Statement


def collapse_only_tight_nests(source: Statement) -> None:
    for construct, directive in source.directives(*LOOPS):
        outermost = loops.loop_of(construct)
        clauses = directive.named("collapse", "tile")
        if outermost is None or not clauses:
            continue
        nest = tight_nest(outermost)
        counts = [loop_count(clause) for clause in clauses]
        if max(count or 0 for count in counts) > _depth(outermost):
            continue  # There are not so many loops, and Flang says so.
        for loop in nest[: max(count or len(nest) for count in counts)][:-1]:
            loop.set_body(each for each in loop.body if not _is_hint(each))

        construct.set_directive(directive.mapping(partial(_fitted, depth=len(nest))))


def loop_count(clause: Clause) -> int | None:
    """How many loops a `collapse` or a `tile` takes. None if that is not written as a number."""
    if clause.name == "tile":
        return len(clause.items)
    count = "".join(clause.items)
    return int(count) if count.isdigit() else None


def tight_nest(outermost: Statement) -> list[Statement]:
    """The loops that each hold only the next, and whose bounds do not depend on each other."""
    nest = [outermost]
    while True:
        body = [each for each in nest[-1].body if not _is_hint(each)]
        if not body or not loops.variable(body[0]):
            return nest
        inner, *rest = body
        if any(each.squeezed != "continue" for each in rest):
            return nest
        if tokens.names(inner.parts[2:]) & set(map(loops.variable, nest)):
            return nest
        nest.append(inner)


def _fitted(clause: Clause, depth: int) -> Clause | None:
    if clause.name not in ("collapse", "tile") or not clause.items:
        return clause
    count = loop_count(clause)
    if clause.name == "tile":
        return clause if len(clause.items) <= depth else None
    if count is None:
        return Clause("collapse", f"min(int({clause.items[0]}),{depth})")
    return Clause("collapse", str(min(count, depth)))


def _is_hint(statement: Statement) -> bool:
    return statement.text.lower().startswith("!dir$")


def _depth(statement: Statement) -> int:
    header = loops.concurrent(statement)
    own = len(header.ranges) if header else statement.kind == "do"
    return own + max(map(_depth, statement.body), default=0)
