"""`--mlir-print-ir-tree-dir`: a file for each dump, in a folder for each op."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from mlir import ir

from flang_passes.ir.symbols import symbol_name
from flang_passes.ir.traversal import ancestors
from flang_passes.syntax.parse.source import read_file
from flang_passes.tools import files

_LONGEST_NAME = 255
_FILE_NAME = re.compile(r"((?:\d+_)+)(.*)\.mlir")


class DumpTree:
    """As in MLIR, a file's name counts the dumps of each op from the module down to its own."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._counts: dict[tuple[str, ...], int] = {}

    def add(self, op: ir.Operation, pass_name: str, text: str) -> None:
        self._write(tuple(map(_folder_name, [op, *ancestors(op)]))[::-1], pass_name, text)

    @contextmanager
    def taking_over(self) -> Iterator[str]:
        """A folder for the tree of `fir-opt`, whose files then join ours and are counted on."""
        import tempfile

        with tempfile.TemporaryDirectory() as root:
            yield root
            dumps = []
            for folder, _, names in os.walk(root):
                for found in filter(None, map(_FILE_NAME.fullmatch, names)):
                    counts = [int(count) for count in found[1].split("_")[:-1]]
                    dumps.append((counts, folder, found[2], found[0]))
            for _, folder, pass_name, name in sorted(dumps):
                text = read_file(os.path.join(folder, name)).decode(errors="surrogateescape")
                self._write(tuple(os.path.relpath(folder, root).split(os.sep)), pass_name, text)

    def _write(self, folders: tuple[str, ...], pass_name: str, text: str) -> None:
        self._counts[folders] = self._counts.get(folders, -1) + 1
        counts = [self._counts.setdefault(folders[: n + 1], 0) for n in range(len(folders))]
        files.make_folder(folder := os.path.join(self._root, *folders))
        name = "_".join([*map(str, counts), pass_name])
        files.write_output(os.path.join(folder, f"{name}.mlir"), [text])


def _folder_name(op: ir.Operation) -> str:
    symbol = symbol_name(op)
    name = f"{op.name.replace('.', '_')}_{'no-symbol-name' if symbol is None else symbol}"
    return os.fsdecode(
        re.sub(r"[/\\\0]", "_", name).encode(errors="surrogateescape")[:_LONGEST_NAME]
    )
