"""Times whole processes, and prints tables in Markdown."""

import fileinput
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

ROOT = Path(__file__).parents[2]
INPUTS = Path(__file__).parent / "Inputs"
TEST_INPUTS = ROOT / "test/flang/Inputs"
SCRIPTS = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])


def installed(*names: str) -> str | None:
    return next(filter(None, (shutil.which(name, path=SCRIPTS) for name in names)), None)


TOOL = installed("fir-opt-py") or sys.exit("install flang-passes first")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    processor_seconds: float
    """With those of its children."""
    stages: Counter[str]
    """The seconds that `--mlir-timing` gives."""


@dataclass(frozen=True)
class Bench:
    """The settings of a benchmark. All its files are in `folder`, where its commands run."""

    folder: Path
    scale: float
    runs: int
    only: str

    def wants(self, name: str) -> bool:
        return re.search(self.only, name) is not None

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def run(self, command: Command) -> Run:
        with tempfile.TemporaryFile("w+") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=log, cwd=self.folder
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = status
            log.seek(0)
            report = log.read()
        if status:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{report[:2000]}")
        stages: Counter[str] = Counter()
        for spent, name in re.findall(r"(?m)^ +([\d.]+) \(.*%\) +(\w+)$", report):
            stages[name] += float(spent)
        megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
        return Run(seconds, megabytes, usage.ru_utime + usage.ru_stime, stages)

    def best(self, *commands: Command) -> list[Run]:
        """They run in turn. Noise only ever adds, so the shortest run of each counts."""
        rounds = [[self.run(command) for command in commands] for _ in range(self.runs)]
        return [min(each, key=lambda run: run.seconds) for each in zip(*rounds, strict=True)]

    def write(self, name: str, make: Callable[[int], str], count: int) -> Path:
        """In a process of its own, since a child's peak memory is at least its parent's."""
        with ProcessPoolExecutor(1) as pool:
            pool.submit(_write, self.folder / name, make, count).result()
        return self.folder / name


def _write(path: Path, make: Callable[[int], str], count: int) -> None:
    path.write_text(make(count))


def line_count(*paths: Path) -> str:
    with fileinput.input(paths, mode="rb") as lines:
        return f"{sum(1 for _ in lines):,}"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
