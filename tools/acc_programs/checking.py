"""Builds many cases as one program, runs it, and finds out which of them fail."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from acc_programs.writer import Case

SUPPORT = Path(__file__).with_name("support.f90")
BUILDS = ("O0", "O2", "tsan")
GPU_BUILD = "gpu"
RUN_SECONDS = 60
LOCATION = re.compile(r'(library|cases)\.F90"?:(\d+)')
SIMULATOR_ERROR = re.compile(r"\S*: error: .*(?=\nflang-py-sim: note: in thread)")
REPORTED_LAUNCH = re.compile(r"^_QM([a-z0-9_]+)\S* +\d+ +(\S+) +(\S+)", re.MULTILINE)

# LLVM's instrumentation calls these, and GCC's ThreadSanitizer library may lack them.
TSAN_SHIM = """#include <string.h>
void *__tsan_memcpy(void *to, const void *from, size_t n) { return memcpy(to, from, n); }
void *__tsan_memmove(void *to, const void *from, size_t n) { return memmove(to, from, n); }
void *__tsan_memset(void *to, int byte, size_t n) { return memset(to, byte, n); }
"""


class Verdict(Enum):
    WRONG = "wrong"
    RACE = "race"
    BAD_ACCESS = "bad access"
    """The simulator stopped the program for another reason than a race."""
    DIED = "died"
    """The program crashed or hung."""
    REFUSED = "refused"
    """The compiler gave a located error."""
    COMPILER_CRASHED = "compiler crashed"
    INVALID = "invalid"
    """The serial build failed: a bug of the generator, or of Flang."""


class Failure(NamedTuple):
    verdict: Verdict
    detail: str


class BuildError(Exception):
    """Its text is what the failed command printed."""


def write_program(cases: Sequence[Case], folder: Path) -> None:
    """The program runs the cases from the one that its argument numbers, a line for each."""
    main = ["program main", *(f"  use {c.name}, only: run_{c.name} => run" for c in cases)]
    main += ["  character(9) :: argument", "  integer :: first = 0"]
    main += ["  call get_command_argument(1, argument)"]
    main += ["  if (argument /= '') read (argument, *) first"]
    for number, case in enumerate(cases):
        main += [f"  if (first <= {number}) then", f"    call run_{case.name}()"]
        main += [f"    print '(a)', ' end of {case.name}'", "    flush (6)", "  end if"]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "library.F90").write_text("".join(case.library for case in cases))
    modules = "".join(case.module for case in cases)
    (folder / "cases.F90").write_text(modules + "\n".join([*main, "end program\n"]))


def cases_at(lines: Sequence[str], cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
    """Each diagnostic that has a location, with the case that it is about."""
    owners = {
        "library": [case for case in cases for _ in case.library.splitlines()],
        "cases": [case for case in cases for _ in case.module.splitlines()],
    }
    for line in lines:
        if (found := LOCATION.search(line)) and 0 < int(found[2]) <= len(owners[found[1]]):
            yield owners[found[1]][int(found[2]) - 1], line


def describe_run(build: str, threads: int) -> str:
    return build if build == GPU_BUILD else f"{build}, {threads} threads"


def failure_at_the_end(output: str, where: str, ending: str) -> Failure:
    """Why a case did not finish."""
    if not (found := SIMULATOR_ERROR.search(output)):
        return Failure(Verdict.DIED, f"{where}: {ending}")
    verdict = Verdict.RACE if "data race" in found[0] else Verdict.BAD_ACCESS
    return Failure(verdict, f"{where}: {found[0]}")


@dataclass
class Checker:
    compiler: str
    folder: Path
    builds: Sequence[str]
    threads: Sequence[int]
    shared: set[str] = field(default_factory=set)
    """The cases in which the compiler said that it shares a loop, or a kernel had threads."""

    def __post_init__(self) -> None:
        self.command(self.llvm / "flang", "-O1", "-c", SUPPORT)
        if "tsan" in self.builds:
            (self.folder / "shim.c").write_text(TSAN_SHIM)
            self.command("gcc", "-Wall", "-c", "shim.c")

    @cached_property
    def llvm(self) -> Path:
        """The folder of Flang 22, which has `opt` and `llc` too."""
        flang = shutil.which("flang-22") or shutil.which("flang")
        if flang is None:
            raise BuildError("flang is not on PATH")
        return Path(flang).resolve().parent

    def check(self, cases: Sequence[Case]) -> dict[str, Failure]:
        """The first failure of each case that has one, by its name."""
        failures: dict[str, Failure] = {}
        expected: dict[str, str] = {}
        for built in self.programs(cases, "serial", failures):
            expected |= self.run(built, 1, "serial", failures)
        for name, failure in failures.items():
            failures[name] = Failure(Verdict.INVALID, failure.detail)
        for build in self.builds:
            remaining = [case for case in cases if case.name not in failures]
            for built in self.programs(remaining, build, failures):
                for threads in self.threads:
                    for name, result in self.run(built, threads, build, failures).items():
                        if result != expected[name]:
                            wrong = [r for r in result.split() if r not in expected[name].split()]
                            right = [r for r in expected[name].split() if r not in result.split()]
                            detail = f"{describe_run(build, threads)}: {wrong}, not {right}"
                            failures.setdefault(name, Failure(Verdict.WRONG, detail))
        return failures

    def programs(
        self, cases: Sequence[Case], build: str, failures: dict[str, Failure]
    ) -> Iterator[Sequence[Case]]:
        """Build all cases that can be built, in few programs. Each is there until the next."""
        if not cases:
            return
        try:
            self.build(cases, build)
        except BuildError as error:
            text = str(error)
        else:
            yield cases
            return
        crashed = re.search("LLVM ERROR|PLEASE submit|Traceback|by a signal|internal error", text)
        errors = [line for line in text.splitlines() if re.search("error|Error|ERROR", line)]
        blamed = dict(reversed(list(cases_at(errors, cases))))
        verdict = Verdict.REFUSED if blamed and not crashed else Verdict.COMPILER_CRASHED
        if not blamed and len(cases) == 1:
            blamed = {cases[0]: "\n".join(errors[:3]) or text[:500]}
        for case, line in blamed.items():
            failures[case.name] = Failure(verdict, f"{build}: {line}")
        half = len(cases) // 2
        parts = [[c for c in cases if c not in blamed]] if blamed else [cases[:half], cases[half:]]
        for part in parts:
            yield from self.programs(part, build, failures)

    def build(self, cases: Sequence[Case], build: str) -> None:
        write_program(cases, self.folder)
        units = ["library"] * any(case.library for case in cases) + ["cases"]
        sources = [f"{unit}.F90" for unit in units]
        if build == "serial":
            self.command(self.llvm / "flang", *sources, "support.o", "-o", "program")
            return
        compiler = [self.compiler, "-fopenacc"]
        if build == GPU_BUILD:
            flags = "-O2", "--offload-arch=sm_90"
            self.command(*compiler, *flags, *sources, "support.o", "-o", "program")
            return
        remarks = ["-Xhlfir-opt", "--remarks-filter=acc-to-host"]
        if build == "tsan":
            said = self.command(*compiler, *remarks, "-O0", "-S", "-emit-llvm", *sources)
            objects = [self.instrument(unit) for unit in units]
            runtime = self.command("gcc", "-print-file-name=libtsan.so").strip()
            self.command(*compiler, runtime, *objects, "support.o", "shim.o", "-o", "program")
        else:
            said = self.command(
                *compiler, *remarks, f"-{build}", *sources, "support.o", "-o", "program"
            )
        sharing = [line for line in said.splitlines() if "is shared among the gangs" in line]
        self.shared |= {case.name for case, _ in cases_at(sharing, cases)}

    def instrument(self, unit: str) -> str:
        passes = "-passes=forceattrs,function(mem2reg),tsan-module,function(tsan)"
        attribute = "-force-attribute=sanitize_thread"
        self.command(self.llvm / "opt", attribute, passes, f"{unit}.ll", "-o", f"{unit}.bc")
        flags = "-O0", "-relocation-model=pic", "-filetype=obj"
        self.command(self.llvm / "llc", *flags, f"{unit}.bc", "-o", f"{unit}.o")
        return f"{unit}.o"

    def command(self, *words: str | Path) -> str:
        done = subprocess.run(
            words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        if done.returncode:
            raise BuildError(done.stdout)
        return done.stdout

    def run(
        self, cases: Sequence[Case], threads: int, build: str, failures: dict[str, Failure]
    ) -> dict[str, str]:
        """What each case printed. After one that dies, the program is started again at the next."""
        results: dict[str, str] = {}
        where, next_case = describe_run(build, threads), 0
        while next_case < len(cases):
            output, ending = self.output(next_case, threads, build)
            for text, name in re.findall(r"(.*?) end of (\w+)\n", output, re.DOTALL):
                next_case += 1
                if "ThreadSanitizer" in text:
                    report = " ".join(text[text.index("ThreadSanitizer") :].split()[:40])
                    failures.setdefault(name, Failure(Verdict.RACE, f"{where}: {report}"))
                else:
                    results[name] = text
            if next_case < len(cases):
                failure = failure_at_the_end(output, where, ending)
                failures.setdefault(cases[next_case].name, failure)
                next_case += 1
        return results

    def output(self, first: int, threads: int, build: str) -> tuple[str, str]:
        """What the program printed, and how it ended."""
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
        if build == "tsan":
            environment["OMP_TOOL_LIBRARIES"] = str(self.llvm.parent / "lib/libarcher.so")
            environment["TSAN_OPTIONS"] = (
                "ignore_noninstrumented_modules=1 suppress_equal_addresses=0 symbolize=0"
                " atexit_sleep_ms=0"
            )
        command = [self.folder / "program", str(first)]
        if build == GPU_BUILD:
            command[:0] = [f"{self.compiler}-sim", "--report"]
        try:
            done = subprocess.run(
                command,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=RUN_SECONDS,
            )
        except subprocess.TimeoutExpired as expired:
            return (expired.stdout or b"").decode(errors="replace"), "out of time"
        output = done.stdout.decode(errors="replace")
        for module, grid, block in REPORTED_LAUNCH.findall(output):
            if (grid, block) != ("1x1x1", "1x1x1"):
                self.shared.add(module.removesuffix("_library"))
        output = output.partition("kernel   ")[0]
        return output, f"status {done.returncode} {output.rpartition(' end of ')[2][-200:]!r}"
