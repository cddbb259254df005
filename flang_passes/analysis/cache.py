"""Analyses that are computed once, and again after an edit."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from mlir import ir

from flang_passes.ir.context import caches, context_of
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.symbols import Symbols

Result = TypeVar("Result")


def cached_analysis(compute: Callable[[ir.Operation], Result]) -> Callable[[AnyOp], Result]:
    """Keep what a function says of an op until an editing helper changes the module."""

    @wraps(compute)
    def cached(op: AnyOp) -> Result:
        op = live(op)
        context = context_of(op)
        known = caches(context)
        if known.get("analyses at") != context.edit_count:
            known["analyses at"], known["analyses"] = context.edit_count, {}
        results: dict[tuple[Any, ir.Operation], Result] = known["analyses"]
        if (compute, op) not in results:
            results[compute, op] = compute(op)
        return results[compute, op]

    return cached


def symbols(op: AnyOp) -> Symbols:
    """The symbol tables of an op's module. They follow edits, so all passes share them."""
    known = caches(live(op).context)
    shared: Symbols = known.get("symbols") or known.setdefault("symbols", Symbols())
    return shared


def forget_analyses(op: AnyOp) -> None:
    """Drop all that is known about a module, after it was edited with the bindings' own methods."""
    context = context_of(op.operation)
    context.edit_count += 1
    for name in "symbols", "index of reading":
        caches(context).pop(name, None)
