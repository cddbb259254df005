#!/usr/bin/env python3
"""Time the commands and the library beside other tools, and as their inputs grow.

Each figure is the best of some whole processes. Without a reference the ratios to it are left out,
and without Flang all that starts from Fortran. Where xDSL is installed, it reads and prints the
generic form.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import builds, opt, programs
from benchmarks.timing import Bench, installed

TABLES = ("reference", "growth", "interfaces", "builds", "programs", "xdsl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more IR to read and print")
    parser.add_argument("--reference", help="a C++ tool for the passes that it has, before fir-opt")
    parser.add_argument("--table", action="append", choices=TABLES, help="default: all")
    parser.add_argument("--only", default="", metavar="REGEX", help="the rows to measure")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the inputs' sizes")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    named = args.reference and installed(args.reference)
    if args.reference and not named:
        parser.error(f"cannot run '{args.reference}'")
    found = filter(None, (named, installed("fir-opt-22", "fir-opt")))
    references = [str(Path(path).absolute()) for path in found]
    tables, flang = args.table or TABLES, installed("flang-22", "flang")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.scale, args.runs, args.only)
        if "reference" in tables:
            opt.beside_reference(bench, references, flang, args.files)
        if "growth" in tables:
            opt.growth(bench, flang)
        if "interfaces" in tables and flang:
            opt.interfaces(bench, flang)
        if "builds" in tables and flang:
            builds.builds(bench, flang)
        if "programs" in tables and flang:
            programs.beside_openmp(bench, flang)
        if "xdsl" in tables and (xdsl := installed("xdsl-opt")):
            opt.against_xdsl(bench, xdsl, next(iter(references), None))


if __name__ == "__main__":
    main()
