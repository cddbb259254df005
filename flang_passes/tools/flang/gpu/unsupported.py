"""Finds, in a program's optimized device code, what no GPU can run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from flang_passes import fortran
from flang_passes.tools.flang.gpu.llvm_text import LlvmText

_OF_THE_DRIVER = ("malloc", "free", "vprintf")
_WIDE_REALS = {"x86_fp80": "real(10)", "fp128": "real(16)"}


def errors_in(program: LlvmText) -> list[str]:
    """Each source line is named once."""
    errors: dict[str, str] = {}
    for pattern, message in _problems(program):
        for place in program.places_of(pattern):
            place = place or "flang-py"
            errors.setdefault(place.rpartition(":")[0] or message, f"{place}: error: {message}\n")
    return list(errors.values())


def _problems(program: LlvmText) -> Iterator[tuple[str, str]]:
    """A pattern for instructions, and what to say about them."""
    for type, spelling in _WIDE_REALS.items():
        if type in program.text:
            yield rf"(?<![@\w.]){type}\b", f"a GPU has no {spelling}"
    for name in program.undefined:
        if name not in _OF_THE_DRIVER and not name.startswith("__nv_"):
            yield rf'@"?{re.escape(name)}(?![\w.$])', _why_undefined(name, program)


def _why_undefined(name: str, program: LlvmText) -> str:
    if name.startswith(f"{fortran.RUNTIME_PREFIX}io"):
        return "device code can do no I/O but plain output to a unit, as by 'print'"
    if name.startswith(fortran.RUNTIME_PREFIX):
        routine = name.removeprefix(fortran.RUNTIME_PREFIX)
        return f"device code cannot call '{routine}' of Flang's runtime, which this line needs"
    spelled = fortran.source_name(name, any_entity=True) or name
    if f"@{name} = external" in program.text:
        return f"'{spelled}' has no copy on the device; does its file declare one?"
    return (
        f"'{spelled}' is called in device code, but has not been compiled for the device;"
        " is it a device routine in its own file, and was that built with '--offload-arch'?"
    )
