"""The pass `acc-specialize-for-host`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.dialects import acc
from flang_passes.ir.traversal import find
from flang_passes.openacc.utils.host_code import FALLBACK, ORPHANS, warn_of_lost_copies
from flang_passes.pass_manager.base import Pass, Report
from flang_passes.rewrite import GreedyConfig, apply_greedily


@dataclass(frozen=True)
class AccSpecializeForHost(Pass):
    """Turn the OpenACC loops and atomics outside compute constructs into plain code."""

    name = "acc-specialize-for-host"
    anchor = "func.func"

    enable_host_fallback: bool = False
    """Turn all of OpenACC into plain code, compute constructs and data movement included."""

    def run(self, function: ir.Operation, report: Report) -> None:
        if "acc.specialized_routine" in function.attributes:
            report.missed(function, "left alone: this is the device's copy of a routine")
            return
        for op in find(function, acc.PrivatizingConstruct, skip=(acc.PrivatizingConstruct,)):
            if self.enable_host_fallback or isinstance(op, acc.Loop):
                warn_of_lost_copies(op, report)
        # Each level of a loop nest takes an iteration, so there is no limit.
        config = GreedyConfig(top_down=True, max_iterations=None)
        apply_greedily(function, FALLBACK if self.enable_host_fallback else ORPHANS, report, config)
