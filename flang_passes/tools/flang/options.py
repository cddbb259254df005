"""The few flags that are ours. All others are Flang's.

They are a table and not click options: importing click would take longer than all the rest of a
command that only hands over to Flang.
"""

from __future__ import annotations

import os
from typing import NamedTuple

from flang_passes.tools.flang.failure import Failure


class Flag(NamedTuple):
    name: str
    help: str = ""
    """A flag without help is not listed."""
    value: str = ""
    """How the help shows its value. Any value may follow `=` or be the next argument."""
    is_flangs_too: bool = False


OPENACC = Flag(
    "-fopenacc", "Run OpenACC on the host's cores. Give it when you link, too", is_flangs_too=True
)
OFFLOAD_ARCH = Flag(
    "--offload-arch",
    "With -fopenacc, build for this NVIDIA GPU, such as sm_90. Give it when you link, too",
    "=<gpu>",
    is_flangs_too=True,
)
THREADS = Flag("-fopenacc-threads")
NO_THREADS = Flag(
    "-fno-openacc-threads", "With -fopenacc, make serial code, which needs no OpenMP library"
)
HLFIR_OPT = Flag(
    "-Xhlfir-opt", "Pass <arg> to fir-opt-py, which runs on each source's HLFIR", " <arg>"
)
FIR_OPT = Flag("-Xfir-opt", "Pass <arg> to fir-opt-py, which runs on each source's FIR", " <arg>")
EMIT_BEFORE = Flag(
    "--emit-before", "Print the IR as this pass of Flang's first sees it, and stop", "=<pass>"
)
FLANG = Flag("--flang", "The Flang to run, instead of the Flang 22 on PATH", "=<path>")
_FLAGS = {flag.name: flag for flag in globals().values() if isinstance(flag, Flag)}
_FILES_OF_FLAGS = ("@", "--config")


class Options(NamedTuple):
    flang_arguments: list[str]
    hlfir_arguments: list[str]
    fir_arguments: list[str]
    flang: str | None
    emit_before: str | None
    threads: bool

    @property
    def has_passes(self) -> bool:
        """Whether the user asks for passes."""
        return bool(self.hlfir_arguments or self.fir_arguments)

    @property
    def architectures(self) -> list[str]:
        """The values of `--offload-arch`, also of those in response files."""
        words = (word for each in self.flang_arguments for word in _words_of(each))
        return [word.partition("=")[2] for word in words if names_architecture(word)]

    @property
    def may_need_passes(self) -> bool:
        """False if Flang alone can do all. A file of flags may hold `-fopenacc`."""
        hints = (OPENACC.name, *_FILES_OF_FLAGS)
        may_have_openacc = any(word.startswith(hints) for word in self.flang_arguments)
        return may_have_openacc or self.has_passes or self.emit_before is not None


def names_architecture(argument: str) -> bool:
    return argument.startswith(f"{OFFLOAD_ARCH.name}=")


def _words_of(argument: str) -> list[str]:
    if not argument.startswith("@") or not os.path.isfile(argument[1:]):
        return [argument]
    with open(argument[1:], "rb") as file:
        return [word.strip("'\"") for word in os.fsdecode(file.read()).split()]


def parse(arguments: list[str]) -> Options:
    ours: list[tuple[Flag, str]] = []
    flangs: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        name, joined, value = argument.partition("=")
        flag = _FLAGS.get(name)
        if flag is None or flag.is_flangs_too or (joined and not flag.value):
            flangs.append(argument)
            continue
        if flag.value and not joined:
            value = next(remaining, "")
        if flag.value and not value:
            raise Failure(f"argument to '{name}' is missing")
        ours.append((flag, value))

    def values(wanted: Flag) -> list[str]:
        return [value for flag, value in ours if flag is wanted]

    threading = [flag for flag, _ in ours if flag in (THREADS, NO_THREADS)]
    return Options(
        flang_arguments=flangs,
        hlfir_arguments=values(HLFIR_OPT),
        fir_arguments=values(FIR_OPT),
        flang=next(reversed(values(FLANG)), None),
        emit_before=next(reversed(values(EMIT_BEFORE)), None),
        threads=threading[-1:] != [NO_THREADS],
    )


def help_text() -> str:
    rows = (f"  {flag.name + flag.value:<24}{flag.help}\n" for flag in _FLAGS.values() if flag.help)
    return (
        "OVERVIEW: flang-py, Flang with the passes of fir-opt-py between its front end and its"
        " back end\n\nUSAGE: flang-py [options] file...\n\n"
        f"OPTIONS OF FLANG-PY:\n{''.join(rows)}\nAll other options are Flang's:\n"
    )
