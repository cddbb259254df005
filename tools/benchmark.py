#!/usr/bin/env python3
"""Time fir-opt-py beside a C++ tool, stage by stage, and as its input grows.

Each figure is the median of whole processes, run in turn with the reference's. Without a
reference the ratios are left out. Where xDSL is installed, it reads and prints the generic form.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmark_inputs import GROWTH, SPEED

SCRIPTS = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
TOOL = shutil.which("fir-opt-py", path=SCRIPTS) or sys.exit("install flang-passes first")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    stages: Counter[str]


def run(command: Sequence[str | Path]) -> Run:
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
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
    return Run(seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)), stages)


def medians(commands: Sequence[Sequence[str | Path]], runs: int) -> list[Run]:
    """For each command, its run of median length."""
    rounds = [[run(command) for command in commands] for _ in range(runs)]
    return [
        sorted(results, key=lambda result: result.seconds)[runs // 2]
        for results in zip(*rounds, strict=True)
    ]


def write(path: Path, make: Callable[[int], str], count: float) -> Path:
    """In a process of its own, since a child's peak memory is at least its parent's."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_write, path, make, max(1, round(count))).result()
    return path


def _write(path: Path, make: Callable[[int], str], count: int) -> None:
    path.write_text(make(count))


def line_count(path: Path) -> str:
    with path.open("rb") as file:
        return f"{sum(1 for _ in file):,}"


def flags(passes: Iterable[str]) -> list[str]:
    return [f"--{name}" for name in passes]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def speed(cases: dict[str, tuple[Path, list[str]]], reference: str | None, runs: int) -> None:
    offered = (
        subprocess.run([reference, "--help"], capture_output=True).stdout if reference else b""
    )
    heading("Input", "Lines", "Seconds", "Time", "Memory", "Read", "Passes", "Print")
    lacking = set()
    for name, (path, passes) in cases.items():
        shared = [flag for flag in flags(passes) if f"{flag} ".encode() in offered]
        lacking |= set(flags(passes)) - set(shared)
        # Under `--mlir-timing` the stages do not overlap, so that run gives only their times.
        commands = [[TOOL, *flags(passes), path, *timing] for timing in ([], ["--mlir-timing"])]
        ours, timed, *theirs = medians(
            commands + ([[reference, *shared, path]] if reference else []), runs
        )
        ratios = [f"{ours[i] / theirs[0][i]:.1f}x" if theirs else "-" for i in (0, 1)]
        read, printed = timed.stages["Parser"], timed.stages["Output"]
        stages = (f"{s:.2f}" for s in (read, abs(timed.stages["Total"] - read - printed), printed))
        row(name, line_count(path), f"{ours.seconds:.2f}", *ratios, *stages)
    if reference and lacking:
        print(f"\nThe reference ran without {', '.join(sorted(lacking))}, which it lacks.")


def growth(folder: Path, scale: float, runs: int) -> None:
    heading("Ten times the", "Seconds", "Time", "Memory", "Steepest stage")
    for name, (make, count, passes) in GROWTH.items():
        commands = []
        for factor in 1, 10:
            path = write(folder / f"growth{factor}.mlir", make, count * scale * factor)
            commands.append([TOOL, *flags(passes), "--split-input-file", "--mlir-timing", path])
        small, large = medians(commands, runs)
        # A stage that takes a few milliseconds is mostly noise.
        timed = [s for s in small.stages if small.stages[s] > 0.02 and s not in ("Total", "Rest")]
        ratios = [(large.stages[stage] / small.stages[stage], stage) for stage in timed]
        steepest = "{1}, {0:.1f}x".format(*max(ratios)) if ratios else "-"
        whole = (f"{large[i] / small[i]:.1f}x" for i in (0, 1))
        row(name, f"{large.seconds:.2f}", *whole, steepest)


def against_xdsl(xdsl: str, source: Path, reference: str | None) -> None:
    generic = source.with_suffix(".generic.mlir")
    run([TOOL, "--mlir-print-op-generic", source, "-o", generic])
    tools = {"fir-opt-py": TOOL, "xDSL": xdsl} | ({"reference": reference} if reference else {})
    heading(f"Generic form, {line_count(generic)} lines", "Seconds")
    for name, tool in tools.items():
        # xDSL's own acc, omp and fir dialects are older than LLVM 22's, so all are renamed.
        path, options = generic, ["--mlir-print-op-generic"]
        if name == "xDSL":
            path = source.with_suffix(".xdsl.mlir")
            path.write_text(
                re.sub(r'(?<=["!#])(?=(acc|omp|fir|cuf)[.<])', "x", generic.read_text())
            )
            options = ["--allow-unregistered-dialect", "--print-op-generic"]
        row(name, f"{run([tool, *options, path]).seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more IR to read and print")
    parser.add_argument("--reference", help="the C++ tool (default: fir-opt, if it is installed)")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the inputs' sizes")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    reference = args.reference or shutil.which("fir-opt-22") or shutil.which("fir-opt")
    with tempfile.TemporaryDirectory() as name:
        folder, cases = Path(name), {}
        for case, (make, count, passes) in SPEED.items():
            cases[case] = write(folder / f"{case}.mlir", make, count * args.scale), passes
        speed(cases | {path.name: (path, []) for path in args.files}, reference, args.runs)
        growth(folder, args.scale, args.runs)
        if xdsl := shutil.which("xdsl-opt", path=SCRIPTS):
            against_xdsl(xdsl, cases["functions"][0], reference)


if __name__ == "__main__":
    main()
