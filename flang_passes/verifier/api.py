"""Verifying on request."""

from __future__ import annotations

from flang_passes.ir.context import context_of
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.module import Module
from flang_passes.ir.traversal import ancestors
from flang_passes.verifier import run


def verify(module: AnyOp) -> None:
    """Check a module, or the whole module that an op is in. Raises `Error`."""
    if not isinstance(module, Module):
        *_, root = live(module), *ancestors(module)
        module = Module(root, allow_unregistered_dialect=context_of(root).allows_unknown_dialects)
    run.verify(module)
