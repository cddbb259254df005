"""`fir-opt-py` and the library: beside other tools, as the input grows, and beside each other."""

import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from pathlib import Path

from benchmarks import modules, sources
from benchmarks.timing import ROOT, TOOL, Bench, heading, line_count, row

_AS_LIBRARY = """\
import sys, flang_passes
module = flang_passes.parse_file(sys.argv[1])
flang_passes.run(module, *sys.argv[2:])
sys.stdout.write(flang_passes.to_text(module))
"""
_PLUGIN = (f"--load-pass-plugin={ROOT}/examples/init_reals.py", "--init-reals")


def _flags(passes: Iterable[str]) -> list[str]:
    return [f"--{name}" for name in passes]


def _lowered(bench: Bench, flang: str, source: sources.Source, count: int) -> Path:
    path = bench.write(f"source{count}{source.suffix}", source.make, count)
    bench.run([flang, "-fc1", "-w", *source.flags, path, "-o", ir := path.with_suffix(".mlir")])
    return ir


def beside_reference(
    bench: Bench, references: Sequence[str], flang: str | None, files: Sequence[Path]
) -> None:
    """Each row is beside the first of the references that have the most of its passes."""
    cases = {
        name: (
            _lowered(bench, flang, source, bench.scaled(count)).rename(bench.folder / name),
            passes,
        )
        for name, (source, count, passes) in sources.REAL.items()
        if flang and bench.wants(name)
    }
    cases |= {
        name: (bench.write(f"{name}.mlir", make, bench.scaled(count)), passes)
        for name, (make, count, passes) in modules.SPEED.items()
        if bench.wants(name)
    }
    cases |= {path.name: (path.absolute(), []) for path in files}
    heading("Input", "Lines", "Seconds", "Time", "Memory", "Read", "Passes", "Print")
    lacking = set()
    for name, (path, passes) in cases.items():
        flags = _flags(passes)
        reference = _reference_command(references, flags)
        lacking |= set(flags) - set(reference)
        # Under `--mlir-timing` the stages do not overlap, so that run gives only their times.
        ours, timed, *theirs = bench.best(
            [TOOL, *flags, path],
            [TOOL, *flags, path, "--mlir-timing"],
            *([[*reference, path]] if reference else []),
        )
        ratios = [f"{ours[i] / theirs[0][i]:.1f}x" if theirs else "-" for i in (0, 1)]
        read, printed = timed.stages["Parser"], timed.stages["Output"]
        stages = (f"{s:.2f}" for s in (read, abs(timed.stages["Total"] - read - printed), printed))
        row(name, line_count(path), f"{ours.seconds:.2f}", *ratios, *stages)
    if flang and references and bench.wants("many files"):
        _many_files(bench, references, flang)
    if references and lacking:
        print(f"\nThe reference ran without {', '.join(sorted(lacking))}, which it lacks.")


def _reference_command(references: Sequence[str], flags: Sequence[str]) -> list[str]:
    """A reference with those of the flags that it has. Empty if there is no reference."""
    commands = (
        [tool, *(flag for flag in flags if f"{flag} ".encode() in _help(tool))]
        for tool in references
    )
    return max(commands, key=len, default=[])


@cache
def _help(tool: str) -> bytes:
    return subprocess.run([tool, "--help"], capture_output=True).stdout


def _many_files(bench: Bench, references: Sequence[str], flang: str) -> None:
    """One run on one core, beside a run of the reference for each file."""
    paths = []
    for source, form in product(sources.FILES, ("fir", "hlfir")):
        paths.append(bench.folder / f"{source.stem}.{form}")
        bench.run([flang, "-fc1", "-w", "-fopenacc", f"-emit-{form}", source, "-o", paths[-1]])
    flags = _flags(modules.FLANG_PASSES)
    ours, *theirs = bench.best(
        [TOOL, *flags, "-j1", "--output-dir=results", *paths],
        *([*_reference_command(references, flags), path] for path in paths),
    )
    ratio = f"{ours.seconds / sum(run.seconds for run in theirs):.1f}x"
    row("many files", line_count(*paths), f"{ours.seconds:.2f}", ratio, *"----")


def growth(bench: Bench, flang: str | None) -> None:
    heading("Ten times the", "Count", "Processor seconds", "Time", "Memory", "Steepest stage")
    for name, (make, count, passes) in modules.GROWTH.items():
        if bench.wants(name):
            counts = bench.scaled(count), 10 * bench.scaled(count)
            paths = [bench.write(f"growth{each}.mlir", make, each) for each in counts]
            _growth_row(bench, name, counts[1], paths, passes)
    for name, (source, count, passes) in sources.GROWTH.items():
        if flang and bench.wants(name):
            counts = bench.scaled(count), 10 * bench.scaled(count)
            paths = [_lowered(bench, flang, source, each) for each in counts]
            _growth_row(bench, name, counts[1], paths, passes)


def _growth_row(
    bench: Bench, name: str, count: int, paths: Sequence[Path], passes: Sequence[str]
) -> None:
    flags = [*_flags(passes), "--split-input-file", "--mlir-timing"]
    small, large = bench.best(*([TOOL, *flags, path] for path in paths))
    # A stage that takes a few milliseconds is mostly noise.
    timed = [s for s in small.stages if small.stages[s] > 0.02 and s not in ("Total", "Rest")]
    ratios = [(large.stages[stage] / small.stages[stage], stage) for stage in timed]
    row(
        name,
        f"{count:,}",
        f"{large.processor_seconds:.1f}",
        f"{large.processor_seconds / small.processor_seconds:.1f}x",
        f"{large.megabytes / small.megabytes:.1f}x",
        "{1}, {0:.1f}x".format(*max(ratios)) if ratios else "-",
    )


def interfaces(bench: Bench, flang: str) -> None:
    """All on one core, which is all that the library and a run with a plugin's pass use."""
    heading("Processor seconds", "Lines", "Command", "Library", "With a plugin", "`--reduce-test`")
    for name, (source, passes) in sources.PIPELINES.items():
        for count in (1, bench.scaled(100)) if bench.wants(name) else ():
            path = _lowered(bench, flang, source, count)
            command = [TOOL, "--mlir-disable-threading", str(path)]
            runs = bench.best(
                [*command, *_flags(passes)],
                [sys.executable, "-c", _AS_LIBRARY, path, *passes],
                [*command, *_PLUGIN, *_flags(passes)],
                [*command, "--reduce-test=grep -q arith.mulf"],
            )
            row(name, line_count(path), *(f"{run.processor_seconds:.2f}" for run in runs))


def against_xdsl(bench: Bench, xdsl: str, reference: str | None) -> None:
    source = bench.write("functions.mlir", modules.functions, bench.scaled(4000))
    generic = source.with_suffix(".generic.mlir")
    bench.run([TOOL, "--mlir-print-op-generic", source, "-o", generic])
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
        row(name, f"{bench.run([tool, *options, path]).seconds:.2f}")
