#!/usr/bin/env python3
"""Compare our passes with those of a C++ tool, on generated inputs, locations included.

A disagreement counts as explained if the input has a construct that the pass's reference lists.
Any other one, and any result of ours that is invalid, makes the exit status 1.
`fir-opt-py --against=TOOL --PASS --reduce` shrinks an input that `--keep` has kept.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from pass_inputs import WRITERS, generate

import flang_passes
from flang_passes.analysis.loops import loops
from flang_passes.ir.traversal import find
from flang_passes.pass_manager.pipeline_builder import PipelineBuilder
from flang_passes.pass_manager.registry import Registry
from flang_passes.tools.opt import flags
from flang_passes.tools.opt.debugging.against import Comparison
from flang_passes.tools.opt.job import Job


def comparison(tool: str, pass_name: str) -> Comparison:
    """What `fir-opt-py --against=TOOL --PASS --mlir-print-debuginfo` does, without its start-up."""
    settings = flags.parse([f"--against={tool}", f"--{pass_name}", "--mlir-print-debuginfo"])
    builder = PipelineBuilder(Registry())
    return Comparison(Job(settings, builder.from_flags(settings.pass_flags, ()), builder))


def allocates_in_loop(text: str) -> bool:
    module = flang_passes.parse(text)
    return any(
        op.block in loop.blocks
        for op in find(module.operation, "cuf.alloc")
        for loop in loops(op.block.region)
    )


def verdict(against: Comparison, hazard: str | None, text: str) -> str:
    ours, theirs = against.ours(text, against.steps), against.theirs(text, against.steps)
    if ours == theirs:
        return "same error" if ours.error else "same output"
    if ours.crashed or (ours.error and "left invalid IR" in ours.error.message):
        return "INVALID"
    if ours.text and against.theirs(ours.text, []).error:
        return "INVALID"
    delays = against.steps[0].action.name == "cuf-alloc-delay"
    if delays and theirs.text and allocates_in_loop(theirs.text):
        hazard = "loop"
    how = "crashes" if theirs.crashed else "reports an error" if theirs.error else "differs"
    return f"{hazard}: the C++ {how}" if hazard else "UNEXPLAINED"


def compare(tool: str, pass_name: str, seeds: range, keep: Path | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    against = comparison(tool, pass_name)
    for seed in seeds:
        sample = generate(pass_name, seed)
        module = flang_passes.parse(sample.text, "input.mlir")
        text = flang_passes.to_text(module, generic=True, debug_info=True)
        counts[found := verdict(against, sample.hazard, text)] += 1
        if keep and found not in ("same output", "same error"):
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
