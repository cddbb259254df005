"""Telling the program's variables from Flang's temporaries."""

from __future__ import annotations

from flang_passes.dialects import fir
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op


def is_stack_temporary(value: Value) -> bool:
    """Whether a value is a stack slot that is no variable of the program."""
    slot = defining_op(value, fir.Alloca)
    return slot is not None and not (slot.uniq_name or "").startswith("_Q")
