"""The folds of HLFIR."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import hlfir
from flang_passes.dialects.folds import Folded, Folder
from flang_passes.ir.traversal import defining_op


def _shape_of(op: ir.Operation) -> Folded:
    elemental = defining_op(op.operands[0], hlfir.Elemental)
    return None if elemental is None else [elemental.shape]


FOLDERS: dict[str, Folder] = {"hlfir.shape_of": _shape_of}
