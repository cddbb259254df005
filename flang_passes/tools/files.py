"""Reading the input and writing the output."""

from __future__ import annotations

import os
import signal
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from flang_passes.ir.errors import Error
from flang_passes.syntax.parse.source import name_in_ir, read_file
from flang_passes.tools import streams

STANDARD_STREAM = "-"

_BATCH = 512
"""Lines to a write. The whole text would double the memory, and single lines are slow."""


def input_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else name_in_ir(path)


def read_input(path: str) -> bytes:
    if path != STANDARD_STREAM:
        return read_file(path)
    try:
        return streams.read_all(0)
    except OSError as error:
        raise Error(f"cannot read standard input: {error.strerror}") from None


def write_output(path: str, lines: Sequence[str]) -> None:
    """Write to a stream, or replace a regular file whole or not at all."""
    try:
        if path == STANDARD_STREAM:
            streams.flush_prints()
            _write(os.dup(1), lines)
        elif is_stream(path):
            _write(os.open(path, os.O_WRONLY | os.O_APPEND), lines)
        else:
            with _signals_held():
                _replace(os.path.realpath(path), lines)
    except BrokenPipeError:
        raise
    except OSError as error:
        where = "standard output" if path == STANDARD_STREAM else f"output file '{path}'"
        raise Error(f"cannot write {where}: {error.strerror}") from None


def make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise Error(f"cannot make the folder '{path}': {error.strerror}") from None


def is_stream(path: str) -> bool:
    if path.startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")) or path[-1:] == "/":
        return True  # Even if it leads to a regular file, another process holds that open.
    return os.path.exists(path) and not os.path.isfile(path)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Ctrl-C, a hang-up and the like wait, so that they leave no half-written file."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, range(1, 32))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _replace(path: str, lines: Sequence[str]) -> None:
    """Rename a new file over the old one. Where that would change more than its contents, or is
    not allowed, write in place."""
    try:
        os.close(os.open(path, os.O_WRONLY))  # Renaming alone would ignore that it is read-only.
    except FileNotFoundError:
        return _rename_over(path, lines, None)
    old = os.stat(path)
    if old.st_nlink > 1 or _has_extended_attributes(path):
        return _overwrite(path, lines)
    try:
        _rename_over(path, lines, old)
    except OSError:  # A read-only folder, another user's file, a mount point, no room for both.
        _overwrite(path, lines)


def _has_extended_attributes(path: str) -> bool:
    """Such as an access control list."""
    try:
        return hasattr(os, "listxattr") and bool(os.listxattr(path))
    except OSError:
        return False


def _rename_over(path: str, lines: Sequence[str], old: os.stat_result | None) -> None:
    temporary = os.path.join(os.path.dirname(path), f".fir-opt-py-{os.urandom(6).hex()}")
    mode = 0o666 if old is None else 0o600
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        _write(descriptor, lines)
        if old is not None:
            os.chown(temporary, old.st_uid, old.st_gid)
            os.chmod(temporary, stat.S_IMODE(old.st_mode))
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _overwrite(path: str, lines: Sequence[str]) -> None:
    """Write into the file itself, and put the old bytes back if that fails."""
    with open(path, "r+b", buffering=0) as file:
        times, old = os.stat(path), file.readall()
        file.seek(0)
        try:
            _write(os.dup(file.fileno()), lines)
            file.truncate()
        except (OSError, MemoryError):
            overwritten = old[: file.tell()]
            file.truncate(len(old))
            file.seek(0)
            streams.write_all(file.fileno(), overwritten)
            with suppress(PermissionError):  # Else `make` would take it for up to date.
                os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
            raise


def _write(descriptor: int, lines: Sequence[str]) -> None:
    """Write the lines and close the descriptor."""
    try:
        for start in range(0, len(lines), _BATCH):
            text = "".join(lines[start : start + _BATCH])
            streams.write_all(descriptor, text.encode(errors="surrogateescape"))
    finally:
        os.close(descriptor)
