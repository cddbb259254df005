"""The pass `acc-specialize-for-host`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import GreedyConfig, Pass, Report, acc, apply_greedily, find, func
from flang_passes.openacc.utils.host_code import FALLBACK, ORPHANS, warn_of_lost_copies


@dataclass(frozen=True)
class AccSpecializeForHost(Pass):
    """Turn the OpenACC loops and atomics outside compute constructs into plain code."""

    name = "acc-specialize-for-host"

    enable_host_fallback: bool = False
    """Turn all of OpenACC into plain code, compute constructs and data movement included."""

    def run(self, function: func.Func, report: Report) -> None:
        if "acc.specialized_routine" in function.attributes:
            report.missed(function, "left alone: this is the device's copy of a routine")
            return
        for op in find(function, acc.PrivatizingConstruct, skip=(acc.PrivatizingConstruct,)):
            if self.enable_host_fallback or isinstance(op, acc.Loop):
                warn_of_lost_copies(op, report)
        # Each level of a loop nest takes an iteration, so there is no limit.
        config = GreedyConfig(top_down=True, max_iterations=None)
        apply_greedily(function, FALLBACK if self.enable_host_fallback else ORPHANS, report, config)
