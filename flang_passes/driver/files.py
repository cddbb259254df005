"""Reading the input and writing the output."""

from __future__ import annotations

import os
import signal
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from flang_passes.ir.errors import Error

STANDARD_STREAM = "-"


def name_in_ir(path: str) -> str:
    """A path as locations have it, which is in UTF-8 whatever the locale."""
    return os.fsencode(path).decode(errors="backslashreplace")


def read_file(path: str, what: str = "input file") -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise Error(f"cannot read {what} '{path}': {error.strerror}") from None


def read_standard_input() -> bytes:
    try:
        with open(0, "rb", closefd=False) as file:
            return file.read()
    except OSError as error:
        raise Error(f"cannot read standard input: {error.strerror}") from None


def write_output(path: str, lines: Iterable[str]) -> None:
    """Write to a stream, or replace a regular file whole or not at all."""
    try:
        if path == STANDARD_STREAM:
            if sys.stdout:
                sys.stdout.flush()  # What a plugin printed comes first.
            _write(os.dup(1), lines)
        elif _is_stream(path):
            _write(os.open(path, os.O_WRONLY | os.O_APPEND), lines)
        else:
            _replace(os.path.realpath(path), lines)
    except BrokenPipeError:
        raise
    except OSError as error:
        where = "standard output" if path == STANDARD_STREAM else f"output file '{path}'"
        raise Error(f"cannot write {where}: {error.strerror}") from None


def _is_stream(path: str) -> bool:
    if path.startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")) or path[-1:] == "/":
        return True  # Even if it leads to a regular file, another process holds that open.
    return os.path.exists(path) and not os.path.isfile(path)


def _replace(path: str, lines: Iterable[str]) -> None:
    mode = None
    with suppress(FileNotFoundError):
        os.close(os.open(path, os.O_WRONLY))  # Renaming alone would ignore that it is read-only.
        mode = stat.S_IMODE(os.stat(path).st_mode)
    temporary = os.path.join(os.path.dirname(path), f".fir-opt-py-{os.urandom(6).hex()}")
    # Ctrl-C waits, so that it leaves no temporary file.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        if mode is not None:
            os.fchmod(descriptor, mode)
        _write(descriptor, lines)
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _write(descriptor: int, lines: Iterable[str]) -> None:
    remaining = iter(lines)
    with open(descriptor, "wb") as file:
        # In batches: the whole text would double the memory, and single lines are slow.
        while batch := list(islice(remaining, 512)):
            file.write("".join(batch).encode(errors="surrogateescape"))
