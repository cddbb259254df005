"""The pass `acc-initialize-fir-analyses`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import Pass, Report


@dataclass(frozen=True)
class AccInitializeFirAnalyses(Pass):
    """Do nothing: the OpenACC passes know FIR without it.

    It is here so that a pipeline written for fir-opt runs unchanged.
    """

    name = "acc-initialize-fir-analyses"

    def run(self, module: ir.Operation, report: Report) -> None:
        pass
