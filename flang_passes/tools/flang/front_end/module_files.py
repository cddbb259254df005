"""The module files that a source uses, directly or through other modules."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from flang_passes.tools.flang.front_end.fortran import nesting, text, tokens
from flang_passes.tools.flang.front_end.fortran.declarations import used_module
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.jobs import Job

_NEEDS = "!need$"
"""Flang starts a module file with a line `!need$ CHECKSUM NATURE NAME` for each that it needs."""
_FOLDER_FLAGS = ("-I", "-module-dir", "-fintrinsic-modules-path")


def is_free_of_openacc(preprocessed: str, job: Job, names: Sequence[str] = ()) -> bool:
    """Whether neither a source nor any module that it uses has a directive, or one of `names`."""
    if any(word in preprocessed.lower() for word in ("$acc", *names)):
        return False
    source = Statement("", "", 0, body=list(text.read(preprocessed)))
    return not any(map(ModuleFiles(source, job).mention, ("!$acc", *names)))


class ModuleFiles:
    def __init__(self, source: Statement, job: Job) -> None:
        self._source = source
        own_folder = os.path.dirname(job.source)
        named = (each for flag in _FOLDER_FLAGS for each in job.values(flag))
        self._folders = [".", own_folder, *named]
        self._suffix = job.value("-module-suffix") or ".mod"

    def mention(self, word: str) -> bool:
        return any(word in content for content in self._contents)

    def that_mention(self, word: str) -> Iterator[Statement]:
        """The modules in the files that have this word."""
        for content in self._contents:
            if word in content:
                yield from filter(nesting.is_module, nesting.nest(text.read(content)).body)

    @cached_property
    def _contents(self) -> list[str]:
        seen = {nesting.unit_name(unit) for unit in self._source.body if nesting.is_module(unit)}
        pending = [name for each in self._source.walk() for name in _files_needed(each)]
        contents = []
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                contents.append(content := self._read(name))
                for line in content.splitlines():
                    if line.startswith(_NEEDS):
                        pending.append(line.split()[-1])
                    elif line.startswith("submodule"):
                        pending += _files_needed(Statement(line, name, 0))
        return contents

    def _read(self, name: str) -> str:
        """Empty for a module that is Flang's own, or that Flang will not find either."""
        for folder in self._folders:
            if (path := Path(folder, name + self._suffix)).is_file():
                return path.read_text("utf-8-sig", errors="replace")
        return ""


def _files_needed(statement: Statement) -> list[str]:
    if statement.text[:1] not in ("u", "U", "s", "S"):
        return []
    if statement.starts_with("submodule("):
        ancestor, *parent = tokens.split(tokens.inside(statement.parts[1]), ":")
        return [ancestor, "-".join([ancestor, *parent])]
    return list(filter(None, [used_module(statement)]))
