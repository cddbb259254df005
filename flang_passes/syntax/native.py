"""MLIR's own print of an op, and the parts of an op in it."""

from __future__ import annotations

import io
import os
import re
import resource
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from mlir import ir

from flang_passes.dialects.attributes import AttributeParser
from flang_passes.ir.strings import STRING, WORD
from flang_passes.processes import Fork
from flang_passes.syntax.form import UNIT, Argument

_PART = re.compile(rf"!fir\.type<|{STRING.pattern}|->|[<>()\[\]{{}},]")
_BATCH = 1 << 18
_PAUSE = 0.002
"""Seconds to wait when a fork has printed nothing new."""
_ARGUMENT = re.compile(r"%[^:]+")


def native_lines(op: ir.Operation, **flags: Any) -> Iterator[str]:
    """The lines of `op.print(**flags)`, in which Flang's ops are in generic form."""
    with NativePrint(op, flags) as printed:
        yield from chain.from_iterable(printed.lines(0, printed.size))


class NativePrint:
    """The same text, from which any span can be read, also in a fork.

    If it is printed `in_fork`, start with `early_lines`. The rest is there once those have ended.
    """

    def __init__(self, op: ir.Operation, flags: dict[str, Any], *, in_fork: bool = False) -> None:
        self._descriptor, self._data = -1, b""
        self._printing: Fork | None = None
        self.early_size = 0
        """Of the text that `early_lines` gave."""
        # A file in memory counts against `ulimit -f`.
        limited = resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY
        if limited or not hasattr(os, "memfd_create") or not os.path.isdir("/proc/self/fd"):
            self._data = op.get_asm(binary=True, **flags)  # type: ignore[assignment]
            return
        # Given a path the bindings write natively, three times as fast as to a Python object.
        self._descriptor = os.memfd_create("ir")
        self._print = partial(op.print, file=self._path, **flags)
        if in_fork:
            self._printing = Fork(lambda: self._print() is None)
        else:
            self._print()

    def __enter__(self) -> NativePrint:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._printing:
            self._printing.close()
        if self._descriptor >= 0:
            os.close(self._descriptor)

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size if self._descriptor >= 0 else len(self._data)

    @property
    def _path(self) -> str:
        return f"/proc/self/fd/{self._descriptor}"

    def _open(self) -> BinaryIO:
        return open(self._path, "rb") if self._descriptor >= 0 else io.BytesIO(self._data)

    def outer_op_after(self, offset: int, reach: int) -> int:
        """Where an op of the module starts within `reach`, or else one in that op, or the end."""
        with self._open() as file:
            for start in b"  ", b"    ":
                file.seek(offset)
                at = offset + len(file.readline())
                while at < offset + reach and (line := file.readline()):
                    if line.startswith(start) and line[len(start)] not in b" }^":
                        return at
                    at += len(line)
        return self.size

    def early_lines(self) -> Iterator[list[str]]:
        """The first lines in batches, for as long as the fork is still printing."""
        if not self._printing:
            return
        data = b""
        while not self._printing.has_ended(within=0 if data else _PAUSE):
            data = os.pread(self._descriptor, _BATCH, self.early_size)
            data = data[: data.rfind(b"\n") + 1]
            self.early_size += len(data)
            yield _split(data)
        if not self._printing.result():
            self._print()

    def lines(
        self, start: int, end: int, progress: Callable[[float], None] | None = None
    ) -> Iterator[list[str]]:
        """Those of a span, in batches."""
        with self._open() as file:
            file.seek(start)
            while data := file.read(min(_BATCH, end - file.tell())):
                yield _split(data if data.endswith(b"\n") else data + file.readline())
                if progress:
                    progress(file.tell() / end)


def _split(data: bytes) -> list[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", "surrogateescape", "\n").readlines()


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
