"""DO loops, and the directives that go with them."""

from __future__ import annotations

from typing import NamedTuple

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.directives import (
    DEVICE_TYPE,
    LOOPS,
    Clause,
    Directive,
)
from flang_passes.tools.flang.front_end.fortran.statements import Statement

_LOOP_CLAUSES = "collapse tile gang worker vector seq independent auto private reduction".split()


class Concurrent(NamedTuple):
    """What a DO CONCURRENT statement says."""

    type: str
    """Of the indices, or empty."""
    ranges: dict[str, list[str]]
    """Each index, with its bounds and its step."""
    mask: str
    locality: list[Clause]


def concurrent(loop: Statement) -> Concurrent | None:
    parts = loop.parts if loop.kind == "do" else []
    if parts[:1] != ["doconcurrent"] or not "".join(parts[1:]).startswith("("):
        return None
    header = tokens.parts(tokens.inside(parts[1]))
    has_type = "::" in header and "=" not in header[: header.index("::")]
    start = header.index("::") + 1 if has_type else 0
    ranges, mask = {}, ""
    for item in tokens.split("".join(header[start:])):
        index, *bounds = tokens.split(item, "=")
        if bounds:
            ranges[index] = tokens.split(bounds[0], ":")
        else:
            mask = item
    locality = [
        Clause(name, tokens.inside(argument))
        for name, argument in zip(parts[2::2], parts[3::2], strict=False)
    ]
    return Concurrent("".join(header[:start]).removesuffix("::"), ranges, mask, locality)


def variable(loop: Statement) -> str | None:
    """None unless it is a DO loop that counts."""
    parts = loop.parts if loop.kind == "do" else []
    return parts[0].removeprefix("do") if parts[1:2] == ["="] else None


def loop_of(construct: Statement) -> Statement | None:
    """The DO loop that follows a loop directive."""
    return construct.body[-1] if construct.body and construct.body[-1].kind == "do" else None


def directive_of(loop: Statement) -> Statement | None:
    """The loop directive that precedes a DO loop."""
    directive = loop.parent.directive if loop.parent else None
    return loop.parent if directive is not None and directive.name in LOOPS else None


def compute_construct_of(statement: Statement) -> Statement | None:
    """The outermost compute construct that it is, or is in."""
    found = None
    for each in statement, *statement.enclosing():
        if each.directive is not None and each.directive.compute:
            found = each
    return found


def split_combined(construct: Statement) -> None:
    """Make `parallel loop` a `parallel` around a `loop`. Other directives stay as they are."""
    directive = construct.directive
    if directive is None or directive.compute is None or directive.name not in LOOPS:
        return
    loop = directive.mapping(
        lambda clause: clause if clause.name in (*_LOOP_CLAUSES, *DEVICE_TYPE) else None
    )
    compute = directive.without(*_LOOP_CLAUSES)._replace(name=directive.compute)
    # On a combined construct, a reduction implies a copy.
    listed = {item for clause in compute.clauses for item in clause.items}
    if copied := [item for item in directive.items("reduction") if item not in listed]:
        compute = compute.adding(Clause("copy", ",".join(copied)))
    construct.set_directive(compute)
    construct.set_body([construct.new_construct(loop._replace(name="loop"), *construct.body)])
    construct.end = (construct.end or construct).new(Directive(f"end {compute.name}"))
