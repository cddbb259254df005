#!/usr/bin/env python3
"""Compare our passes with those of a C++ tool, on generated inputs, locations included.

A disagreement counts as explained if the input has a construct that docs/differences.md lists.
Any other one, and any result of ours that is invalid, makes the exit status 1.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from pass_inputs import WRITERS, generate

import flang_passes
from flang_passes.analysis.loops import loops
from flang_passes.ir.errors import Error
from flang_passes.ir.traversal import find

BATCH = 25
MARKER = "// -----\n"


class Outcome(NamedTuple):
    text: str = ""
    error: str = ""
    """The first one."""
    crashed: bool = False


def run_ours(pass_name: str, text: str) -> Outcome:
    module = flang_passes.parse(text)
    try:
        flang_passes.run(module, pass_name)
    except Error as error:
        return Outcome(error=str(error))
    return Outcome(flang_passes.to_text(module, debug_info=True).strip())


def run_tool(command: list[str], texts: list[str]) -> list[Outcome]:
    """One process for all inputs. If that reports anything, one for each, to tell them apart."""
    try:
        done = subprocess.run(
            [*command, "--split-input-file", "--mlir-print-debuginfo", "--mlir-disable-threading"],
            input=f"\n{MARKER}".join(texts),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=60,
            # Naming the frames of a crash takes far longer than the run.
            env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
        )
    except subprocess.TimeoutExpired:
        done = subprocess.CompletedProcess(command, -1, "", "")
    error = re.search(r"(?m)^.*error: .*", done.stderr)
    if done.returncode == 0 and not error:
        return [Outcome(piece.strip()) for piece in done.stdout.split(MARKER)]
    if len(texts) > 1:
        return [outcome for text in texts for outcome in run_tool(command, [text])]
    return [Outcome(error=error[0] if error else "", crashed=done.returncode not in (0, 1))]


def allocates_in_loop(text: str) -> bool:
    module = flang_passes.parse(text)
    return any(
        op.block in loop.blocks
        for op in find(module.operation, "cuf.alloc")
        for loop in loops(op.block.region)
    )


def verdict(pass_name: str, hazard: str | None, ours: Outcome, theirs: Outcome) -> str:
    if "internal error" in ours.error or "left invalid IR" in ours.error:
        return "INVALID"
    if ours == theirs:
        return "same error" if ours.error else "same output"
    if pass_name == "cuf-alloc-delay" and theirs.text and allocates_in_loop(theirs.text):
        hazard = "loop"
    how = "crashes" if theirs.crashed else "reports an error" if theirs.error else "differs"
    return f"{hazard}: the C++ {how}" if hazard else "UNEXPLAINED"


def compare(tool: str, pass_name: str, seeds: range, keep: Path | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    for start in range(0, len(seeds), BATCH):
        batch = seeds[start : start + BATCH]
        samples = [generate(pass_name, seed) for seed in batch]
        # With every location written out, it does not matter where in a batch an input is.
        modules = (flang_passes.parse(sample.text, "input.mlir") for sample in samples)
        texts = [flang_passes.to_text(module, generic=True, debug_info=True) for module in modules]
        ours = [run_ours(pass_name, text) for text in texts]
        theirs = run_tool([tool, f"--{pass_name}"], texts)
        reread = run_tool([tool], [outcome.text for outcome in ours])
        for seed, sample, text, our, their, check in zip(
            batch, samples, texts, ours, theirs, reread, strict=True
        ):
            found = verdict(pass_name, sample.hazard, our, their) if check.text else "INVALID"
            counts[found] += 1
            if keep and not found.startswith("same"):
                folder = keep / pass_name / found.partition(":")[0]
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{seed}.mlir").write_text(text)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", help="a build of fir-opt that has the passes")
    parser.add_argument("--pass", dest="passes", action="append", choices=list(WRITERS))
    parser.add_argument("--count", type=int, default=2000, help="inputs for each pass")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that disagree")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.count)
    failed = False
    for pass_name in args.passes or WRITERS:
        counts = compare(args.tool, pass_name, seeds, args.keep)
        print(pass_name, *(f"{n:7}  {found}" for found, n in sorted(counts.items())), sep="\n")
        sys.stdout.flush()
        failed |= "UNEXPLAINED" in counts or "INVALID" in counts
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
