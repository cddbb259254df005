"""Room on Python's stack for deeply nested regions and types."""

from __future__ import annotations

import sys
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager

MAX_NESTING = 500
"""How deep regions, types and attributes may nest. MLIR itself crashes at some thousands."""

_LIMIT = 24 * MAX_NESTING
_lock = RLock()
_users: set[object] = set()
_own_limit = 0


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raise the recursion limit. It is the process's, so the last thread to leave restores it."""
    global _own_limit
    user = object()
    try:
        with _lock:
            _users.add(user)
            if (limit := sys.getrecursionlimit()) < _LIMIT:
                _own_limit = limit
                sys.setrecursionlimit(_LIMIT)
        yield
    finally:
        with _lock:
            _users.discard(user)
            if not _users and _own_limit:
                if sys.getrecursionlimit() == _LIMIT:
                    sys.setrecursionlimit(_own_limit)
                _own_limit = 0
