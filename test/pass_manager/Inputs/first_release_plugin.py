"""A plugin that uses only what version 0.1 had: op names, and the bindings' own attributes."""

import math
from dataclasses import dataclass

from mlir import ir

from flang_passes import Builder, Pass, Report, find, fir, to_type, type_of, types


@dataclass(frozen=True)
class InitReals(Pass):
    """Give each local real variable a first value, so that reading it too early shows."""

    name = "init-reals"
    anchor = "func.func"

    value: float = math.nan
    """What the variables start as."""

    def run(self, function: ir.Operation, report: Report) -> None:
        for slot in find(function, "fir.alloca"):
            variable = fir.variable_name(slot.result)
            held = types.pointee(type_of(slot.result))
            if variable is None or not isinstance(types.scalar(held), types.Float):
                continue
            if isinstance(held, types.Array):
                report.missed(slot, f"'{variable}' is an array")
                continue
            builder = Builder.after(slot)
            number = ir.FloatAttr.get(to_type(held, function.context), self.value)
            constant = builder.create(
                "arith.constant", results=[held], attributes={"value": number}
            )
            fir.store(builder, constant.result, slot.result)
            report.passed(slot, f"'{variable}' starts as {self.value}")
            report.count("variables initialised")
