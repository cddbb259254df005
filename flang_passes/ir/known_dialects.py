"""Which dialects MLIR and its bindings know. Importing this does not load them."""

from __future__ import annotations

import sys
from types import ModuleType

UPSTREAM_DIALECTS = frozenset(
    "affine arith builtin cf complex dlti func gpu index llvm math memref nvvm rocdl scf ub"
    " vector".split()
)


def has_no_python_module(*dialects: str) -> None:
    """Spare the bindings a failing import, of some 25 µs, whenever they meet such an op or type."""
    for dialect in dialects:
        name = f"mlir.dialects.{dialect}"
        sys.modules.setdefault(name, ModuleType(name))
