"""A module, with what was learnt from its text."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir


@dataclass
class Module:
    operation: ir.Operation
    """The `builtin.module`."""
    main_spelling: bool = False
    """Whether the text used a spelling that only LLVM main reads."""
    allow_unregistered_dialect: bool = False
