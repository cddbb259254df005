"""The `fastmath` flags of a new op.

Flang gives the real arithmetic and the calls of a file the flags of its command line, and records
those nowhere else. So they are read from the ops that are there.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mlir import ir

from flang_passes.dialects.ods.spec import OpSpec, any_op_spec
from flang_passes.ir.context import caches
from flang_passes.ir.traversal import ancestors, find_with_attribute, owner_of

_CALLS = ("fir.call", "fir.dispatch")


def is_real_arithmetic(spec: OpSpec | None, results: Sequence[ir.Type]) -> bool:
    """Whether `fastmath` bears on an op. On a call, it does only if a real number comes back."""
    if spec is None or "fastmath" not in spec.attributes:
        return False
    is_real = (isinstance(type, ir.FloatType | ir.ComplexType) for type in results)
    return spec.name not in _CALLS or any(is_real)


def _is_real_op(op: ir.Operation) -> bool:
    return is_real_arithmetic(any_op_spec(op.name), op.results.types)


def flags_near(block: ir.Block, neighbour: ir.Operation | None) -> ir.Attribute | None:
    """The neighbour's flags if it is real arithmetic; else the commonest in the function.

    If the function has no op with flags, they are the commonest in the module.
    """
    if neighbour is not None and _is_real_op(neighbour):
        return neighbour.attributes.get("fastmath")
    op = owner_of(block)
    known: dict[ir.Operation, ir.Attribute | None] = caches(op.context).setdefault("fastmath", {})
    for scope in op, *ancestors(op):
        if "sym_name" in scope.attributes or scope.name == "builtin.module":
            if scope not in known:
                known[scope] = _commonest_flags(scope)
            if known[scope] is not None:
                return known[scope]
    return None


def _commonest_flags(scope: ir.Operation) -> ir.Attribute | None:
    """Other calls count only if there is no arithmetic, since passes make them without flags."""
    ops = find_with_attribute(scope, "fastmath")
    real = list(filter(_is_real_op, ops))
    counts = Counter(op.attributes["fastmath"] for op in real or ops)
    return max(counts, key=counts.__getitem__, default=None)
