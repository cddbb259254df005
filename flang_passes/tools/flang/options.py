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
    "Build OpenACC and CUDA Fortran for this NVIDIA GPU, such as sm_90. Link with it, too",
    "=<gpu>",
    is_flangs_too=True,
)
CUDA = Flag("-fcuda", "Take every source for CUDA Fortran, and not only .cuf and .CUF files")
NO_ALLOC_DELAY = Flag("-fno-cuf-alloc-delay", "Build CUDA Fortran without the pass cuf-alloc-delay")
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
    all_cuda: bool
    delays_descriptors: bool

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
    def has_cuda_fortran(self) -> bool:
        """Objects for a GPU are linked without a source. Only OpenMP's are Flang's business."""
        if self.all_cuda:
            return True
        arguments = [word for each in self.flang_arguments for word in _words_of(each)]
        if any(map(is_cuda_source, arguments)):
            return bool(self.architectures) or not any(word.startswith("-x") for word in arguments)
        return bool(self.architectures) and "-fopenmp" not in arguments

    @property
    def may_need_passes(self) -> bool:
        """False if Flang alone can do all. A file of flags may hold `-fopenacc`."""
        hints = (OPENACC.name, *_FILES_OF_FLAGS)
        may_have_openacc = any(word.startswith(hints) for word in self.flang_arguments)
        wants_ir = self.has_passes or self.emit_before is not None
        return may_have_openacc or self.has_cuda_fortran or wants_ir


def names_architecture(argument: str) -> bool:
    return argument.startswith(f"{OFFLOAD_ARCH.name}=")


def is_cuda_source(argument: str) -> bool:
    return argument.endswith((".cuf", ".CUF")) and not argument.startswith("-")


def with_languages(arguments: list[str]) -> list[str]:
    """Flang's driver would hand a `.cuf` file to the linker."""
    if any(word.startswith("-x") for word in arguments):
        return arguments
    return [
        word
        for each in arguments
        for word in (
            ["-x", "f95-cpp-input", each, "-x", "none"] if is_cuda_source(each) else [each]
        )
    ]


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
        all_cuda=bool(values(CUDA)),
        delays_descriptors=not values(NO_ALLOC_DELAY),
    )


def help_text() -> str:
    rows = (f"  {flag.name + flag.value:<24}{flag.help}\n" for flag in _FLAGS.values() if flag.help)
    return (
        "OVERVIEW: flang-py, Flang with the passes of fir-opt-py between its front end and its"
        " back end\n\nUSAGE: flang-py [options] file...\n\n"
        f"OPTIONS OF FLANG-PY:\n{''.join(rows)}\nAll other options are Flang's:\n"
    )
