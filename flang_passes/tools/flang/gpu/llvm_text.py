"""A module of LLVM IR, as LLVM prints it: one line for each symbol and instruction."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from flang_passes.ir.strings import quote, unquote

_NAME = r'@("[^"]*"|[\w.$-]+)'
_LOCAL = "internal|private|linkonce|linkonce_odr"
_DECLARATION = re.compile(
    rf"^(?:declare [^@]*{_NAME}|{_NAME} = external (?!.*addrspace\(3\) global))", re.M
)
_FUNCTION = re.compile(rf"^define (?!(?:{_LOCAL}) )[^@]*{_NAME}", re.M)
_KERNEL = re.compile(rf"^define [^@]*\bptx_kernel [^@]*{_NAME}", re.M)
_VARIABLE = re.compile(rf"^{_NAME} = (?!(?:{_LOCAL}|external|appending) )", re.M)
_ACCESS = re.compile(r"^  (?:\S+ = load|store) .*!dbg (!\d+).*", re.M)


class LlvmText:
    def __init__(self, text: str) -> None:
        self.text = text

    @property
    def undefined(self) -> list[str]:
        """But for LLVM's intrinsics, and shared memory whose size a launch gives."""
        names = (function or variable for function, variable in _DECLARATION.findall(self.text))
        return [name.strip('"') for name in names if not name.startswith("llvm.")]

    @property
    def functions(self) -> list[str]:
        """Those that other files can call."""
        return self._names(_FUNCTION)

    @property
    def kernels(self) -> list[str]:
        return self._names(_KERNEL)

    @property
    def variables(self) -> list[str]:
        """Those that other files can use."""
        return self._names(_VARIABLE)

    def _names(self, pattern: re.Pattern[str]) -> list[str]:
        return [name.strip('"') for name in pattern.findall(self.text)]

    def places_of(self, pattern: str) -> Iterator[str | None]:
        """The `file:line:column` of each instruction that matches, if it has one."""
        for found in re.finditer(rf"^  .*(?:{pattern}).*", self.text, re.M):
            location = re.search(r"!dbg (!\d+)", found[0])
            yield self._place_of(location[1]) if location else None

    def with_annotated_accesses(self) -> str:
        """The text with each load's and store's `file:line:column` in an `!annotation` too.

        LLVM drops the debug location of what it hoists out of a loop, but keeps this.
        """

        def annotate(access: re.Match[str]) -> str:
            place = self._place_of(access[1])
            return f"{access[0]}, !annotation !{{!{quote(place)}}}" if place else access[0]

        return _ACCESS.sub(annotate, self.text)

    def _place_of(self, location: str) -> str | None:
        line = self._field(location, "line")
        if line in (None, "0"):
            return None
        return f"{self._file_of(location)}:{line}:{self._field(location, 'column') or 1}"

    def _file_of(self, location: str) -> str:
        file = self._field(self._field(location, "scope"), "file")
        folder, name = (
            unquote(self._field(file, key) or '""') for key in ("directory", "filename")
        )
        return name if name.startswith("/") or not folder else f"{folder}/{name}"

    def _field(self, node: str | None, key: str) -> str | None:
        found = re.search(rf'[( ]{key}: ("[^"]*"|!?\d+)', self._metadata.get(node or "", ""))
        return found[1] if found else None

    @cached_property
    def _metadata(self) -> dict[str, str]:
        return dict(re.findall(r"^(!\d+) = (.*)", self.text, re.M))
