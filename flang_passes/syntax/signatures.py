"""Ops that end in `: (operand types) -> result types`, in the custom form as in the generic one.

What stands before such a signature does not depend on it, so it is translated once for all types.
"""

from __future__ import annotations

from functools import cache

from flang_passes.dialects.ods.spec import op_spec
from flang_passes.syntax import custom

OPENER = " : ("


@cache
def ends_in_signature(name: str) -> bool:
    spec = op_spec(name)
    if spec is None or spec.regions or spec.former_types:
        return False
    front, _, last = (spec.format or "").rpartition(" ':' ")
    operands = ["OPERANDS", *spec.operands] if len(spec.operands) == 1 else ["OPERANDS"]
    if last not in [f"signature({group} RESULTS)" for group in operands]:
        return False
    has_hook = custom.after_reading.get(name) or custom.before_printing.get(name)
    return not has_hook and "type(" not in front and "stripped(" not in front


def stand_in(inputs: int, results: int) -> str:
    """A signature of this many types, from after its `OPENER`."""
    return f"{', '.join(['none'] * inputs)}) -> ({', '.join(['none'] * results)})"


def counts(translated: str) -> tuple[int, int]:
    """How many inputs and results a signature has in which every type is one word."""
    inputs, _, results = translated.partition("->")
    return len(inputs.strip("() ").split()), len(results.strip("() ").split())
