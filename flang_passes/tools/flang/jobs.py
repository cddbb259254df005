"""The commands that Flang's driver would run. It lists them when it is given `-###`."""

from __future__ import annotations

import os
import re
import signal
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from flang_passes.tools.flang.flang import Failure, Flang

_WORD = r' "((?:[^"\\]|\\.)*)"'
_JOB = re.compile(rf"^(?:{_WORD})+\n", re.MULTILINE | re.DOTALL)
_BANNER = re.compile(
    r"^(?:.* version \d.*|(?:Target|Thread model|InstalledDir|Build config|Configuration file): .*"
    r"| \(in-process\))\n",
    re.MULTILINE,
)
_CODE_ACTIONS = ("-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc")


class Job(NamedTuple):
    command: list[str]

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

    def value(self, flag: str) -> str | None:
        """The word after the last such flag."""
        pairs = zip(self.command, self.command[1:], strict=False)
        return next((value for word, value in reversed(list(pairs)) if word == flag), None)

    def with_flags(self, *flags: str) -> Job:
        """The driver ends the command of a Fortran job with `-o OUTPUT -x LANGUAGE SOURCE`."""
        return Job([*self.command[:-3], *flags, *self.command[-3:]])

    def with_output(self, action: str, output: str) -> Job:
        command = [action if word in _CODE_ACTIONS else word for word in self.command]
        return Job(command).with_flags("-o", output)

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


def plan(flang: Flang, arguments: Sequence[str], scratch: str) -> Plan:
    """Ask the driver. The files between its jobs will be in `scratch`."""
    colour = os.isatty(2) and os.environ.get("TERM", "dumb") != "dumb"
    done = subprocess.run(
        [flang.path, "-###", *(["-fcolor-diagnostics"] if colour else []), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | {"TMPDIR": scratch},
    )
    log = os.fsdecode(done.stderr)
    jobs = [
        Job([re.sub(r"\\(.)", r"\1", word) for word in re.findall(_WORD, line[0], re.DOTALL)])
        for line in _JOB.finditer(log)
    ]
    rest = _JOB.sub("", log)
    return Plan(jobs, "".join(_BANNER.findall(rest)), _BANNER.sub("", rest), done.returncode)


def show(text: str) -> None:
    with open(2, "wb", closefd=False) as stream:
        stream.write(os.fsencode(text))


def as_text(command: Sequence[str]) -> str:
    """A command as `flang -v` shows it. CMake finds the libraries of a language in this text."""
    words = (re.sub(r'(["\\$])', r"\\\1", word) for word in command)
    quoted = (f'"{word}"' if re.search(r"[\s\\]|^$", word) else word for word in words)
    return f" {' '.join(quoted)}\n"


class Running:
    """A command that has been started. It ends with the `with` block at the latest."""

    def __init__(self, command: Sequence[str], *, read_errors: bool = False) -> None:
        self._program = command[0]
        errors = subprocess.PIPE if read_errors else None
        # Open descriptors may be make's job server, or an input such as /dev/fd/63.
        self.process = subprocess.Popen(command, stderr=errors, close_fds=False)

    def __enter__(self) -> Running:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.terminate()
        self.process.wait()

    def finish(self) -> None:
        check_status(os.path.basename(self._program), self.process.wait())


def run(command: Sequence[str]) -> None:
    with Running(command) as running:
        running.finish()


def check_status(program: str, status: int) -> None:
    if status == -signal.SIGPIPE:
        raise BrokenPipeError
    if status < 0:
        raise Failure(f"{program} was ended by a signal: {signal.strsignal(-status)}")
    if status:
        raise Failure(status=status)
