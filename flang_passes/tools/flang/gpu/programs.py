"""Runs the programs that device code goes through."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.children import Child
from flang_passes.tools.flang.failure import Failure

_EXPECTED_WARNING = "overriding the module target triple"


def run(command: Sequence[str | Path], failure: str, folder: Path | None = None) -> str:
    """Gives what it prints, which the user sees only if it fails."""
    words = list(map(str, command))
    where = None if folder is None else str(folder)
    with Child(words, stdin=os.devnull, keep_output=True, folder=where) as child:
        status, output = child.wait(), child.output()
    if status:
        lines = output.splitlines(keepends=True)
        jobs.show("".join(line for line in lines if _EXPECTED_WARNING not in line))
        raise Failure(failure)
    return output
