"""What kind of op an op is, from the .td files.

A trait is one of the words in `tools/generate_tables.py`, such as `commutative`, or the C++ name of
an interface, such as `LoopLikeOpInterface`. An op of an unknown dialect has none.
"""

from __future__ import annotations

from functools import cache

from flang_passes.dialects.ods.spec import any_op_spec
from flang_passes.ir.handles import AnyOp


@cache
def _traits(name: str) -> frozenset[str]:
    return frozenset() if (spec := any_op_spec(name)) is None else spec.traits


def has_trait(op: AnyOp | str, trait: str) -> bool:
    """Whether an op, or the op of this name, has a trait."""
    return trait in _traits(op if isinstance(op, str) else op.operation.name)


def is_terminator(op: AnyOp | str) -> bool:
    return has_trait(op, "terminator")


def is_isolated(op: AnyOp | str) -> bool:
    """Whether an op's regions may use no value from outside."""
    return has_trait(op, "isolated")


def is_constant(op: AnyOp | str) -> bool:
    return has_trait(op, "constant-like")
