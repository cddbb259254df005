"""`--emit-before`. Flang can dump the IR before all its passes, but not before just one."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from flang_passes.tools.flang.jobs import Job, show

_HEADER = re.compile(rb"// -----// IR Dump Before .*?\(([\w-]*)\)")
_MODULE = b'"builtin.module"'
_DUMPING = ("print-ir-before-all", "disable-threading", "print-op-generic")


def before_pass(job: Job, name: str, seen: dict[str, None]) -> bytes | None:
    """Run the job as far as the pass. If it has none such, `seen` gets the names that it has."""
    text = _dump(job, name, seen, whole_module=False)
    if text is not None and not re.search(rb"(?m)^" + _MODULE, text):
        # The pass runs on each function. Only now is it worth dumping the module for each.
        return _dump(job, name, seen, whole_module=True)
    return text


def write(text: bytes, output: str) -> None:
    with open(
        sys.stdout.fileno() if output == "-" else output, "wb", closefd=output != "-"
    ) as file:
        file.write(text)


def _dump(job: Job, name: str, seen: dict[str, None], *, whole_module: bool) -> bytes | None:
    flags = [*_DUMPING, "print-ir-module-scope"] if whole_module else [*_DUMPING]
    flags += ["print-debuginfo"] if any("-debug-info-kind=" in word for word in job.command) else []
    job = job.with_flags(*(word for flag in flags for word in ("-mmlir", f"--mlir-{flag}")))
    with job.start(pipe_errors=True) as running:
        assert running.process.stderr is not None
        lines = iter(running.process.stderr)
        for line in lines:
            if header := _HEADER.match(line):
                seen[header[1].decode()] = None
                text = _one_dump(lines)
                if header[1] == os.fsencode(name):
                    return text
            elif not whole_module and line.strip():
                show(os.fsdecode(line))
        running.finish()
    return None


def _one_dump(lines: Iterator[bytes]) -> bytes:
    """A dump ends with the first empty line after its op. Aliases may come before and after."""
    text: list[bytes] = []
    op_has_ended = False
    for line in lines:
        if op_has_ended and not line.strip():
            break
        op_has_ended |= line.startswith(b"})")
        text.append(line)
    return b"".join(text)
