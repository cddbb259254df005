"""A module, with what was learnt from its text."""

from __future__ import annotations

import sys
import weakref
from dataclasses import dataclass

from mlir import ir

from flang_passes.ir.context import caches


@dataclass
class Module:
    operation: ir.Operation
    """The `builtin.module`."""
    main_spelling: bool = False
    """Whether the text used a spelling that only LLVM main reads."""
    allow_unregistered_dialect: bool = False


_orphans: list[ir.Operation] = []
"""The ops of modules that are gone, while something still refers to their context."""


def free_when_unused(module: Module) -> None:
    """Free a module's IR only once no handle to any part of it is left.

    A handle to an inner op keeps the context alive but not the op, so using it after the module
    has gone would crash.
    """
    weakref.finalize(module, _orphan, module.operation).atexit = False


def _orphan(root: ir.Operation) -> None:
    # What is cached holds the context through C++, in a cycle that Python cannot collect.
    caches(root.context).clear()
    # Unused, each has two references: the list's or the op's, and the argument of the call.
    for index in reversed(range(len(_orphans))):
        if sys.getrefcount(_orphans[index]) + sys.getrefcount(_orphans[index].context) <= 4:
            del _orphans[index]
    _orphans.append(root)
