"""Flang 22 drops the mask of a DO CONCURRENT in an OpenACC construct, and the IR hides that."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.flang import Failure
from flang_passes.tools.flang.jobs import Job

_LOCATED_FILE = re.compile(rb'loc\("([^"]+)":')
_LINE_MARKER = re.compile(r'#line (?:"(.*)" )?(\d+)$')
_STRING = re.compile(r"""'[^']*'|"[^"]*\"""")
_HEADER = re.compile(r"\bdo\s*(?:\d+\s*)?,?\s*concurrent\s*\(", re.IGNORECASE)
_INDEX = re.compile(r"(?:.*::)?\s*[\w$]+\s*=(?!=)")


def refuse_dropped_masks(job: Job, ir_path: str, ir_text: bytes) -> None:
    """Give an error for each such loop, since its body would run for every index."""
    files = {job.source, *map(_path, map(os.fsdecode, {*_LOCATED_FILE.findall(ir_text)}))}
    readable = map(Path, filter(os.path.isfile, files))
    if job.source == "-" or not any(b"concurrent" in f.read_bytes().lower() for f in readable):
        return
    preprocessed = Path(ir_path).with_suffix(".i")
    jobs.run(job.with_output("-E", str(preprocessed)).with_flags("-w").command)
    statements = _statements(os.fsdecode(preprocessed.read_bytes()))
    masked = [place for place, statement in statements if _has_mask(statement)]
    lowered = _places_of_loops(ir_path) if masked else set()
    dropped = [(file, line) for file, line in masked if (os.path.realpath(file), line) in lowered]
    for file, line in dropped:
        jobs.show(
            f"{file}:{line}:1: error: Flang 22 ignores the mask of a DO CONCURRENT in an OpenACC"
            " construct; test it with an IF in the body\n"
        )
    if dropped:
        raise Failure()


def _statements(text: str) -> Iterator[tuple[tuple[str, int], str]]:
    """The lines of `flang -E`, with continuation lines joined, each with its file and number."""
    file, number = "", 1
    for line in re.split(r"(?<!&)\n", text):
        if marker := _LINE_MARKER.match(line):
            file, number = marker[1] or file, int(marker[2])
        else:
            yield (file, number), re.sub(r"&\n *&?", "", line)
            number += 1 + line.count("\n")


def _has_mask(statement: str) -> bool:
    statement = _STRING.sub("''", statement)
    if (header := _HEADER.search(statement)) is None:
        return False
    inside, count = statement[header.end() :], 1
    while count:
        inside, count = re.subn(r"\([^()]*\)|\[[^][]*\]", "?", inside)
    return not _INDEX.match(inside.partition(")")[0].split(",")[-1])


def _places_of_loops(ir_path: str) -> set[tuple[str, int]]:
    from flang_passes import find, parse_file

    module = parse_file(ir_path)
    locations = " ".join(str(loop.location) for loop in find(module, "acc.loop"))
    places = re.findall(r'"([^"]+)":(\d+):', locations)
    return {(_path(file), int(line)) for file, line in places}


def _path(escaped: str) -> str:
    """The file in a location, where MLIR writes special bytes as in `\\C3`."""
    from flang_passes.ir.strings import unquote

    return os.path.realpath(unquote(f'"{escaped}"'))
