#!/usr/bin/env python3
"""Build generated OpenACC programs with flang-py, and compare them with their serial builds.

A program has many cases. A case is named by its kind and its seed, as in `kernels_loops_17`.
Any case that fails makes the exit status 1. docs/testing.md has the method.
"""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from acc_programs import KINDS, generate
from acc_programs.checking import (
    BUILDS,
    GPU_BUILD,
    SUPPORT,
    BuildError,
    Checker,
    Verdict,
    write_program,
)
from acc_programs.writer import Case


def named_case(name: str) -> tuple[str, int]:
    kind, _, seed = name.rpartition("_")
    if kind not in KINDS or not seed.isdecimal():
        raise argparse.ArgumentTypeError(f"'{name}' is not a kind and a seed, as in nests_17")
    return kind, int(seed)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS), metavar="KIND",
        help=f"all by default: {', '.join(KINDS)}")  # fmt: skip
    add("--seed", type=int, default=0, help="the first seed of each kind")
    add("--programs", type=int, default=1, help="how many programs to build")
    add("--cases", type=int, default=34, help="how many cases a program has")
    add("--only", nargs="+", type=named_case, metavar="CASE", help="check just these cases")
    add("--show", type=named_case, metavar="CASE", help="print the source of a case, and stop")
    add("--builds", nargs="*", choices=BUILDS, default=BUILDS)
    add("--threads", nargs="+", type=int, default=[1, 2, 7])
    add("--gpu", action="store_true", help="build for a GPU instead, and run on flang-py-sim")
    add("--compiler", default="flang-py", help="the flang-py to test")
    add("--keep", type=Path, help="a folder for the sources of each case that fails")
    args = parser.parse_args()
    if not (compiler := shutil.which(args.compiler)):
        parser.error(f"cannot find {args.compiler}")
    args.compiler = str(Path(compiler).absolute())
    args.kinds = list(dict.fromkeys(args.kinds))
    args.only = [generate(*each, for_gpu=args.gpu) for each in dict.fromkeys(args.only or [])]
    args.show = args.show and generate(*args.show, for_gpu=args.gpu)
    if args.gpu:
        args.builds, args.threads = [GPU_BUILD], args.threads[:1]
    return args


def program(args: argparse.Namespace, number: int) -> list[Case]:
    """The kinds take turns."""
    numbers = range(number * args.cases, (number + 1) * args.cases)
    turns = (divmod(n, len(args.kinds)) for n in numbers)
    return [generate(args.kinds[kind], args.seed + turn, for_gpu=args.gpu) for turn, kind in turns]


def print_counts(counts: dict[str, Counter[str]]) -> None:
    columns = ["cases", "threaded", "right", *(verdict.value for verdict in Verdict)]
    print(f"{'':22}", *columns, sep="  ")
    for kind, row in [*counts.items(), ("all", sum(counts.values(), Counter()))]:
        print(f"{kind:22}", *(f"{row[column]:{len(column)}}" for column in columns), sep="  ")


def compare(args: argparse.Namespace, checker: Checker) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for cases in [args.only] if args.only else (program(args, n) for n in range(args.programs)):
        failures = checker.check(cases)
        for case in cases:
            failure = failures.get(case.name)
            counts[case.kind].update(["cases", failure.verdict.value if failure else "right"])
            counts[case.kind]["threaded"] += case.name in checker.shared
            if failure:
                print(f"{case.name}: {failure.verdict.value}: {failure.detail}", flush=True)
            if failure and args.keep:
                write_program([case], args.keep / case.name)
                shutil.copy(SUPPORT, args.keep / case.name)
    return counts


def main() -> int:
    args = arguments()
    if args.show:
        print(args.show.library + args.show.module, end="")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        try:
            checker = Checker(args.compiler, Path(folder), args.builds, args.threads)
        except BuildError as error:
            sys.exit(f"error: {error}")
        counts = compare(args, checker)
    print_counts(counts)
    return int(any(row["right"] != row["cases"] for row in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
