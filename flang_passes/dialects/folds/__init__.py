"""MLIR's folds: what an op simplifies to, judging by itself and the ops that give its operands.

A folder takes an op and gives None if it does not fold, no values if it changed the op in place,
or else the values that should replace its results. It puts new constants right before the op.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

from mlir import ir

from flang_passes.ir import Value

Folded = Sequence[Value] | None
Folder = Callable[[ir.Operation], Folded]

_OWN_FILE = ("fir", "hlfir", "scf")
_FOLDED_BY_MLIR = ("affine", "arith", "complex", "index", "math", "memref", "vector")
# These dialects have hundreds of ops, and a folder for few of them.
_ALSO_FOLDED_BY_MLIR = frozenset(
    "builtin.unrealized_conversion_cast gpu.memcpy gpu.memset gpu.subgroup_broadcast llvm.add"
    " llvm.addrspacecast llvm.bitcast llvm.extractvalue llvm.getelementptr llvm.icmp llvm.mul"
    " llvm.or llvm.shl llvm.shufflevector llvm.zext".split()
)


@cache
def folder_of(name: str) -> Folder | None:
    """The folder of the ops with this name. A constant has none."""
    dialect, _, mnemonic = name.partition(".")
    folder: Folder | None = None
    if dialect in _OWN_FILE:
        folder = import_module(f"{__package__}.{dialect}").FOLDERS.get(name)
    elif name in _ALSO_FOLDED_BY_MLIR or (
        dialect in _FOLDED_BY_MLIR and mnemonic not in ("constant", "bool.constant")
    ):
        folder = import_module(f"{__package__}.upstream").fold
    return folder
