"""The pass `cuf-function-rewrite`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import arith, fir, func, types
from flang_passes import Pass, Report, Rewriter
from flang_passes import apply_greedily, entry_block, pattern, symbols
from flang_passes.cuda.utils.device import runs_on_device


@dataclass(frozen=True)
class CufFunctionRewrite(Pass):
    """Replace each call of `on_device()` with its answer, and fold."""

    name = "cuf-function-rewrite"
    anchor = None

    def run(self, root: ir.Operation, report: Report) -> None:
        apply_greedily(root, [answer_on_device], report)


@pattern
def answer_on_device(call: fir.Call, rewriter: Rewriter) -> None:
    if call.callee != "on_device":
        return
    function = symbols(call).lookup(call, "on_device", func.AnyFunction)
    has_body = function is not None and entry_block(function.body) is not None
    if has_body or call.args or len(call.results) != 1:
        return  # It is the user's own function.
    answer = runs_on_device(call)
    rewriter.report.passed(call, f"on_device() is {'true' if answer else 'false'} here")
    rewriter.report.count("calls answered")
    constant = arith.constant(rewriter, answer, types.I1)
    rewriter.replace(call, fir.convert(rewriter, constant, call.result.type))
