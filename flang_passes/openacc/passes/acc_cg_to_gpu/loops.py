"""A loop over a GPU dimension becomes its body, run once with the thread's number as its index."""

from __future__ import annotations

from flang_passes import acc, openacc, scf
from flang_passes import Builder, InvalidOperation
from flang_passes import erase, find, inline_block, inline_region, last_op, replace
from flang_passes.openacc import ParDim
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import Kernel, dims_of


def check_loops(region: acc.ComputeRegion) -> None:
    for loop in find(region, scf.Parallel):
        if (dims := openacc.par_dims(loop)) is None:
            raise InvalidOperation(loop, "requires an 'acc.par_dims' attribute")
        if len(dims) != 1:
            raise InvalidOperation(loop, "must have a single dimension in 'acc.par_dims'")
        if len(loop.step) != 1 and dims != [ParDim.SEQUENTIAL]:
            raise InvalidOperation(
                loop, "must have a single induction variable; run 'acc-loop-collapse' first"
            )


def dissolve(kernel: Kernel) -> None:
    for loop in find(kernel.region, scf.Parallel):
        if (dim := dims_of(loop)[0]) is ParDim.SEQUENTIAL:
            continue
        builder, end = Builder.before(loop), last_op(loop.entry_block)
        assert end is not None
        inline_block(loop.entry_block, builder.point, [kernel.positions[dim]])
        # Each thread has the result of its own iteration, for an accumulate to gather.
        parts = zip(end.regions, loop.init_vals, end.operands, strict=True)
        results = [
            inline_region(step, builder.point, [start, own])[0] for step, start, own in parts
        ]
        erase(end)
        replace(loop, results)
