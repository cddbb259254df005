"""The few flags that are ours. All others are Flang's."""

from __future__ import annotations

from typing import NamedTuple

from flang_passes.tools.flang.failure import Failure

HELP = """\
OVERVIEW: flang-py, Flang with the passes of fir-opt-py between its front end and its back end

USAGE: flang-py [options] file...

OPTIONS OF FLANG-PY:
  -fopenacc               Run OpenACC on the host's cores. Give it when you link, too
  -fno-openacc-threads    With -fopenacc, make serial code, which needs no OpenMP library
  -Xhlfir-opt <arg>       Pass <arg> to fir-opt-py, which runs on each source's HLFIR
  -Xfir-opt <arg>         Pass <arg> to fir-opt-py, which runs on each source's FIR
  --emit-before=<pass>    Print the IR as this pass of Flang's first sees it, and stop
  --flang=<path>          The Flang to run, instead of the Flang 22 on PATH

All other options are Flang's:
"""


class Options(NamedTuple):
    flang_arguments: list[str]
    hlfir_arguments: list[str]
    fir_arguments: list[str]
    flang: str | None
    emit_before: str | None
    threads: bool

    @property
    def may_need_passes(self) -> bool:
        """False if Flang alone can do all. A file of flags may hold `-fopenacc`."""
        openacc = any(
            word.startswith(("-fopenacc", "@", "--config")) for word in self.flang_arguments
        )
        return bool(openacc or self.hlfir_arguments or self.fir_arguments or self.emit_before)


def parse(arguments: list[str]) -> Options:
    values: dict[str, list[str]] = {
        flag: [] for flag in ("-Xhlfir-opt", "-Xfir-opt", "--flang", "--emit-before")
    }
    others: list[str] = []
    threads = True
    remaining = iter(arguments)
    for argument in remaining:
        flag, joined, value = argument.partition("=")
        if flag in values:
            values[flag].append(value if joined else next(remaining, ""))
            if not values[flag][-1]:
                raise Failure(f"argument to '{flag}' is missing")
        elif argument in ("-fopenacc-threads", "-fno-openacc-threads"):
            threads = argument == "-fopenacc-threads"
        else:
            others.append(argument)
    return Options(
        flang_arguments=others,
        hlfir_arguments=values["-Xhlfir-opt"],
        fir_arguments=values["-Xfir-opt"],
        flang=next(reversed(values["--flang"]), None),
        emit_before=next(reversed(values["--emit-before"]), None),
        threads=threads,
    )
