"""The pass `cuf-function-rewrite`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.dialects import arith, fir, types
from flang_passes.passes.base import Pass, Report
from flang_passes.rewrite import Rewriter, apply_greedily, pattern
from flang_passes.support.cuda.device import runs_on_device


@dataclass(frozen=True)
class CufFunctionRewrite(Pass):
    """Replace each call of `on_device()` with its answer, and fold."""

    name = "cuf-function-rewrite"
    anchor = None

    def run(self, root: ir.Operation, report: Report) -> None:
        apply_greedily(root, [answer_on_device], report)


@pattern
def answer_on_device(call: fir.Call, rewriter: Rewriter) -> None:
    # A function of that name with another signature is the user's own.
    if call.callee != "on_device" or call.args or len(call.results) != 1:
        return
    answer = runs_on_device(call)
    rewriter.report.passed(call, f"on_device() is {'true' if answer else 'false'} here")
    rewriter.report.count("calls answered")
    constant = arith.constant(rewriter, answer, types.I1)
    rewriter.replace(call, fir.convert(rewriter, constant, call.result.type))
