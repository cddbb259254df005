"""What is kept in memory: Flang's temporaries, and the types that can be."""

from __future__ import annotations

from flang_passes import Value, defining_op, fir, types


def is_stack_temporary(value: Value) -> bool:
    """Whether a value is a stack slot that is no variable of the program."""
    slot = defining_op(value, fir.Alloca)
    return slot is not None and not (slot.uniq_name or "").startswith("_Q")


def can_be_stored(type: types.Type) -> bool:
    """Whether values of a type have a form in memory, which a shape or an expression has not."""
    is_data = isinstance(type, types.Array | types.Character | types.Record | types.Tuple)
    is_address = isinstance(type, types.Pointer | types.Box) or types.is_boxchar(type)
    return is_data or is_address or types.is_trivial(type)
