"""Whole reads and writes on a descriptor, which another process may have made non-blocking."""

from __future__ import annotations

import os
import sys

_READ_SIZE = 1 << 20


def read_all(descriptor: int) -> bytes:
    pieces: list[bytes] = []
    while True:
        try:
            piece = os.read(descriptor, _READ_SIZE)
        except BlockingIOError:
            _wait([descriptor], [])
            continue
        if not piece:
            return b"".join(pieces)
        pieces.append(piece)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            _wait([], [descriptor])


def flush_prints() -> None:
    """Send on what a plugin printed, so that it comes before what we write."""
    while sys.stdout:
        try:
            sys.stdout.flush()
            return
        except BlockingIOError:
            _wait([], [1])


def _wait(to_read: list[int], to_write: list[int]) -> None:
    import select

    select.select(to_read, to_write, [])
