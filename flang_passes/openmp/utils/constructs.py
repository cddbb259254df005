"""Making OpenMP constructs, with the block arguments of their clauses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mlir import ir

from flang_passes import omp
from flang_passes import AnyOp, Builder, Op, Symbol, Value
from flang_passes import add_block, ancestors, has_trait, typed


class Private(NamedTuple):
    variable: Value
    privatizer: Symbol | str


class Reduction(NamedTuple):
    variable: Value
    declaration: Symbol | str
    by_reference: bool


class Construct(NamedTuple):
    """A new construct."""

    op: Op
    body: Builder
    """Inserts before the terminator; a loop wrapper has none."""
    private: list[Value]
    """The block argument of each private variable."""
    reduced: list[Value]
    """The block argument of each reduction."""


def is_openmp(op: AnyOp) -> bool:
    return op.operation.name.startswith("omp.")


def closest_construct(op: AnyOp) -> ir.Operation | None:
    """The innermost OpenMP op around an op."""
    return next(filter(is_openmp, ancestors(op)), None)


def create_construct(
    builder: Builder,
    kind: type[Op],
    private: Sequence[Private] = (),
    reductions: Sequence[Reduction] = (),
    *,
    modifier: str | None = None,
    composite: bool = False,
) -> Construct:
    """An op such as `omp.parallel` or `omp.wsloop`, with an entry block.

    `modifier` is that of the reductions. `composite` marks a part of `distribute parallel do`.
    """
    groups = {
        "private_vars": [clause.variable for clause in private],
        "reduction_vars": [clause.variable for clause in reductions],
    }
    attributes = {
        "private_syms": [clause.privatizer for clause in private],
        "reduction_syms": [clause.declaration for clause in reductions],
        "reduction_byref": [clause.by_reference for clause in reductions],
        "reduction_mod": modifier,
        "omp.composite": ir.UnitAttr.get(builder.context) if composite else None,
    }
    op = builder.create(
        kind.spec.name,
        {name: values for name, values in groups.items() if values},
        attributes={name: value for name, value in attributes.items() if value},
    )
    variables = [*groups["private_vars"], *groups["reduction_vars"]]
    block = add_block(op.regions[0], [v.type for v in variables], [v.location for v in variables])
    body = Builder.at_end(block)
    if not has_trait(op, "LoopWrapperInterface"):
        body = Builder.before(omp.Terminator.create(body))
    arguments = list(block.arguments)
    return Construct(typed(op), body, arguments[: len(private)], arguments[len(private) :])
