"""From a file to its text."""

from __future__ import annotations

import io
import os

from flang_passes.ir.errors import Error, Position


def name_in_ir(path: str) -> str:
    """A path as locations have it, which is in UTF-8 whatever the locale."""
    return os.fsencode(path).decode(errors="backslashreplace")


def read_file(path: str, what: str = "input file") -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise Error(f"cannot read {what} '{path}': {error.strerror}") from None


def decode(data: bytes, name: str) -> str:
    """UTF-8, where a stray byte survives to be dropped in a comment or escaped in a string."""
    if data[:4] == b"ML\xefR":
        cause = "MLIR bytecode; convert it to text with `fir-opt FILE -o FILE.mlir`"
    elif data[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in data[:2]:
        cause = "UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`"
    else:
        return with_plain_line_ends(str(data, "utf-8", "surrogateescape").removeprefix("\ufeff"))
    raise Error(f"this file is {cause}", Position(name, 1, 1))


def with_plain_line_ends(text: str) -> str:
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
