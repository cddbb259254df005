"""Report which private variables of each kernel fit in shared memory, and why the others do not."""

import argparse
import sys

import flang_passes
from flang_passes import acc, find, fir, openacc, regions


def placement(private, budget):
    decision = openacc.shared_memory_decision(private)
    if decision.verdict is not openacc.Verdict.SHARED:
        return f"no: {decision.reason}"
    size = openacc.shared_memory_upper_bound_bytes(private)
    if size is None:
        return "no: its size is unknown"
    if not budget.try_allocate(size):
        left = max(budget.max_total_bytes - openacc.align_offset(budget.bytes_used), 0)
        return f"no: it needs {size} bytes, and {left} are left"
    return f"yes: {size} bytes, {decision.reason}"


def report(module, limit):
    for number, kernel in enumerate(find(module, acc.ComputeRegion), 1):
        (body,) = regions(kernel)
        budget = openacc.SharedMemoryBudget(limit, openacc.existing_shared_memory_bytes(body))
        print(f"kernel {number}")
        for private in find(kernel, acc.PrivateLocal):
            print(f"  {fir.describe(private.result):8}", placement(private, budget))
        print(f"  {budget.bytes_used} of {limit} bytes used")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--limit", type=int, default=49152, help="bytes for each block")
    arguments = parser.parse_args()
    try:
        report(flang_passes.parse_file(arguments.file), arguments.limit)
    except flang_passes.Error as error:
        sys.exit(str(error))
