"""MLIR's own print of an op, and the parts of an op in it."""

from __future__ import annotations

import io
import os
import re
import resource
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from mlir import ir

from flang_passes.dialects.attributes import AttributeParser
from flang_passes.ir.lexer import STRING, WORD
from flang_passes.syntax.form import UNIT, Argument

_PART = re.compile(rf"!fir\.type<|{STRING.pattern}|->|[<>()\[\]{{}},]")
_BATCH = 1 << 18
_ARGUMENT = re.compile(r"%[^:]+")


def native_lines(op: ir.Operation, **flags: Any) -> Iterator[str]:
    """The lines of `op.print(**flags)`, in which Flang's ops are in generic form."""
    with NativePrint(op, flags) as printed:
        yield from printed.lines(0, printed.size)


class NativePrint:
    """The same text, from which any span can be read, also in a fork."""

    def __init__(self, op: ir.Operation, flags: dict[str, Any]) -> None:
        self._descriptor, self._data = -1, b""
        # A file in memory counts against `ulimit -f`.
        limited = resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY
        if limited or not hasattr(os, "memfd_create") or not os.path.isdir("/proc/self/fd"):
            self._data = op.get_asm(binary=True, **flags)  # type: ignore[assignment]
        else:
            # Given a path the bindings write natively, three times as fast as to a Python object.
            self._descriptor = os.memfd_create("ir")
            op.print(file=self._path, **flags)
        with self._open() as file:
            self.size = file.seek(0, os.SEEK_END)

    def __enter__(self) -> NativePrint:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)

    @property
    def _path(self) -> str:
        return f"/proc/self/fd/{self._descriptor}"

    def _open(self) -> BinaryIO:
        return open(self._path, "rb") if self._descriptor >= 0 else io.BytesIO(self._data)

    def count_lines(self, at_most: int) -> int:
        with self._open() as file:
            return sum(1 for _ in islice(file, at_most))

    def outer_op_after(self, offset: int, reach: int) -> int:
        """Where an op of the module starts within `reach`, or else one in that op, or the end."""
        with self._open() as file:
            file.seek(offset)
            data = file.read(reach)
        found = re.search(rb"\n  [^ }^]", data) or re.search(rb"\n    [^ }^]", data)
        return offset + found.start() + 1 if found else self.size

    def lines(
        self, start: int, end: int, progress: Callable[[float], None] | None = None
    ) -> Iterator[str]:
        return chain.from_iterable(self._batches(start, end, progress))

    def _batches(
        self, start: int, end: int, progress: Callable[[float], None] | None
    ) -> Iterator[list[str]]:
        with self._open() as file:
            file.seek(start)
            while data := file.read(min(_BATCH, end - file.tell())):
                if not data.endswith(b"\n"):
                    data += file.readline()
                text = io.TextIOWrapper(io.BytesIO(data), "utf-8", "surrogateescape", "\n")
                yield text.readlines()
                if progress:
                    progress((file.tell() - start) / (end - start))


class NativeParser(AttributeParser):
    """Takes MLIR's print apart. That has one layout, so attributes can be kept as text."""

    def layout_map(self) -> str:
        return self.raw_attribute()

    def raw_attribute(self) -> str:
        """The text up to the comma or the bracket that ends an attribute."""
        start = scan = self.pos
        depth = 0
        while found := _PART.search(self.text, scan):
            token, scan = found[0], found.end()
            if token[0] == "!":
                self.pos = found.start()
                self.type()
                scan = self.end
            elif token in "<([{":
                depth += 1
            elif token in ">)]},":
                if token == ">" and self.text.startswith("=", scan):
                    continue
                if not depth:
                    break
                depth -= token != ","
        self.advance(found.start() if found else len(self.text))
        return self.text[start : self.end]

    def raw_dictionary(self) -> dict[str, str]:
        def entry() -> tuple[str, str]:
            key = self.match(WORD) or self.string()
            return key, self.raw_attribute() if self.accept("=") else UNIT

        return dict(self.listed("{", entry, "}"))

    def block_argument(self) -> Argument:
        name = self.need(_ARGUMENT, "a block argument")
        self.expect(":")
        return Argument(name, self.type(), f" loc{self.bracketed()}" if self.accept("loc") else "")
