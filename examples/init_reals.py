"""A pass plugin: fir-opt-py --load-pass-plugin=init_reals.py --init-reals"""

import math
from dataclasses import dataclass

from flang_passes import Builder, Pass, Report, arith, find, fir, func, types


@dataclass(frozen=True)
class InitReals(Pass):
    """Give each local real variable a first value, so that reading it too early shows."""

    name = "init-reals"

    value: float = math.nan
    """What the variables start as."""

    def run(self, function: func.Func, report: Report) -> None:
        for slot in find(function, fir.Alloca):
            variable, held = fir.variable_name(slot.result), slot.in_type
            if variable is None or not isinstance(types.element_type(held), types.Float):
                continue
            if isinstance(held, types.Array):
                report.missed(slot, f"'{variable}' is an array")
                continue
            builder = Builder.after(slot)
            fir.store(builder, arith.constant(builder, self.value, held), slot.result)
            report.passed(slot, f"'{variable}' starts as {self.value}")
            report.count("variables initialised")
