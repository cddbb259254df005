"""The commands that Flang's driver would run. It lists them when it is given `-###`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from flang_passes.tools.flang.children import Child
from flang_passes.tools.flang.flang import Flang

_WORD = r' "((?:[^"\\]|\\.)*)"'
_JOB = re.compile(rf"^(?:{_WORD})+\n", re.MULTILINE | re.DOTALL)
_BANNER = re.compile(
    r"^(?:.* version \d.*|(?:Target|Thread model|InstalledDir|Build config|Configuration file): .*"
    r"| \(in-process\))\n",
    re.MULTILINE,
)
_CODE_ACTIONS = ("-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc")
_ACTIONS = (*_CODE_ACTIONS, "-emit-hlfir")


class Job(NamedTuple):
    command: list[str]
    stdin: str | None = None
    """The file to read if the source is `-`, in the place of our own standard input."""

    def start(self, *, keep_output: bool = False, pipe_errors: bool = False) -> Child:
        return Child(
            self.command, stdin=self.stdin, keep_output=keep_output, pipe_errors=pipe_errors
        )

    def run(self) -> None:
        with self.start() as child:
            child.finish()

    @property
    def is_flang(self) -> bool:
        return self.command[1:2] == ["-fc1"]

    @property
    def compiles_fortran(self) -> bool:
        """Whether it turns Fortran into code, and does not just preprocess or check it."""
        makes_code = any(action in self.command for action in _CODE_ACTIONS)
        return self.is_flang and makes_code and self.value("-x") != "ir"

    @property
    def source(self) -> str:
        return self.command[-1]

    @property
    def output(self) -> str | None:
        return self.value("-o")

    def values(self, flag: str) -> list[str]:
        """The word after each such flag."""
        return [value for word, value in pairwise(self.command) if word == flag]

    def value(self, flag: str) -> str | None:
        return next(reversed(self.values(flag)), None)

    def with_flags(self, *flags: str) -> Job:
        """The driver ends the command of a Fortran job with `-o OUTPUT -x LANGUAGE SOURCE`."""
        return self._replace(command=[*self.command[:-3], *flags, *self.command[-3:]])

    def without(self, *flags: str) -> Job:
        return self._replace(command=[word for word in self.command if word not in flags])

    def without_values(self, flag: str) -> Job:
        """Without each such flag and the word after it."""
        kept = [
            word for pair in pairwise(["", *self.command]) if flag not in pair for word in pair[1:]
        ]
        return self._replace(command=kept)

    def with_output(self, action: str, output: str) -> Job:
        command = [action if word in _ACTIONS else word for word in self.command]
        return self._replace(command=command).with_flags("-o", output)

    def with_input(self, language: str, path: str) -> Job:
        # The version is in the IR by now, and Flang would warn about it a second time.
        flags = [word for word in self.command[:-3] if not word.startswith("-fopenmp-version=")]
        return Job([*flags, "-x", language, path])


class Plan(NamedTuple):
    jobs: list[Job]
    banner: str
    """Flang's version, target and place."""
    messages: str
    """The driver's own errors and warnings."""
    status: int


def plan(
    flang: Flang,
    arguments: Sequence[str],
    scratch: str,
    meanwhile: Callable[[], object] | None = None,
) -> Plan:
    """Ask the driver. The files between its jobs will be in `scratch`."""
    colour = os.isatty(2) and os.environ.get("TERM", "dumb") != "dumb"
    command = [flang.path, "-###", *(["-fcolor-diagnostics"] if colour else []), *arguments]
    with Child(
        command, stdin=os.devnull, keep_output=True, environment={"TMPDIR": scratch}
    ) as driver:
        if meanwhile:
            meanwhile()
        status, log = driver.wait(), driver.output()
    jobs = [
        Job([re.sub(r"\\(.)", r"\1", word) for word in re.findall(_WORD, line[0], re.DOTALL)])
        for line in _JOB.finditer(log)
    ]
    rest = _JOB.sub("", log)
    return Plan(jobs, "".join(_BANNER.findall(rest)), _BANNER.sub("", rest), status)


def show(text: str) -> None:
    with open(2, "wb", closefd=False) as stream:
        stream.write(os.fsencode(text))


def as_text(command: Sequence[str]) -> str:
    """A command as `flang -v` shows it. CMake finds the libraries of a language in this text."""
    words = (re.sub(r'(["\\$])', r"\\\1", word) for word in command)
    quoted = (f'"{word}"' if re.search(r"[\s\\]|^$", word) else word for word in words)
    return f" {' '.join(quoted)}\n"
