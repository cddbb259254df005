"""Importing this makes ops usable in sets and as keys.

The bindings compare ops by identity but hash them by contents. So an op that is edited is lost
from a set, and ops that look alike all collide. The remedy is to hash the address.
"""

from __future__ import annotations

import ctypes

from mlir import ir

_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _hash_by_address(op: ir.Operation) -> int:
    address: int = _pointer_in(op._CAPIPtr, b"mlir.ir.Operation._CAPIPtr")
    return address >> 4


ir.Operation.__hash__ = _hash_by_address  # type: ignore[method-assign, assignment]
