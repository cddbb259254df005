"""MLIR's own print of an op, and the parts of an op in it."""

from __future__ import annotations

import os
import re
import resource
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from mlir import ir

from flang_passes.dialects.attributes import AttributeParser
from flang_passes.ir.lexer import STRING, WORD
from flang_passes.syntax.form import UNIT, Argument

_PART = re.compile(rf"!fir\.type<|{STRING.pattern}|->|[<>()\[\]{{}},]")
_BATCH = 1 << 16
_ARGUMENT = re.compile(r"%[^:]+")


def native_lines(
    op: ir.Operation, progress: Callable[[float], None] | None = None, **flags: Any
) -> Iterator[str]:
    """The lines of `op.print(**flags)`, in which Flang's ops are in generic form."""
    return chain.from_iterable(_batches(op, progress, flags))


def _batches(
    op: ir.Operation, progress: Callable[[float], None] | None, flags: dict[str, Any]
) -> Iterator[list[str]]:
    # A file in memory counts against `ulimit -f`.
    limited = resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY
    if limited or not hasattr(os, "memfd_create") or not os.path.isdir("/proc/self/fd"):
        yield str(op.get_asm(**flags)).splitlines(keepends=True)
        return
    # Given a path the bindings write natively, three times as fast as to a Python object.
    with open(os.memfd_create("ir"), encoding="utf-8", errors="surrogateescape") as file:
        op.print(file=f"/proc/self/fd/{file.fileno()}", **flags)
        size, done = os.fstat(file.fileno()).st_size, 0
        while lines := file.readlines(_BATCH):
            yield lines
            done += _BATCH
            if progress:
                progress(min(done / size, 1))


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
