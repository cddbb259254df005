"""The pass `cuf-repair-frontend`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import arith, builtin, fir, llvm, nvvm, types
from flang_passes import Builder, Pass, Report
from flang_passes import defining_op, find, replace, type_of, users


@dataclass(frozen=True)
class CufRepairFrontend(Pass):
    """Fix or refuse the device intrinsics that Flang 22 lowers wrongly. Run it before any other."""

    name = "cuf-repair-frontend"

    def run(self, module: builtin.Module, report: Report) -> None:
        for exchange in find(module, llvm.Cmpxchg):
            if cast := defining_op(exchange.ptr, "builtin.unrealized_conversion_cast"):
                replace(cast, fir.convert(Builder.before(cast), cast.operands[0], types.LLVM_PTR))
                _give_old_value(exchange)
                report.count("atomics repaired")
        for match in find(module, nvvm.MatchSync):
            convert = defining_op(match.val, fir.Convert)
            if convert is not None and isinstance(type_of(convert.value), types.Float):
                report.error(
                    match,
                    "Flang 22 would match only the integer parts of reals; pass an integer"
                    " variable, which may hold the bits that 'transfer' gives",
                )


def _give_old_value(exchange: llvm.Cmpxchg) -> None:
    """Flang's `atomiccas` gives 1 or 0, for whether it has stored."""
    for flag in users(exchange.result, llvm.Extractvalue):
        for result in users(flag.result, fir.Convert):
            builder = Builder.before(result)
            old = llvm.Extractvalue.create(
                builder, exchange.result, position=[0], result_type=exchange.val.type
            ).result
            if old.type != result.result.type:
                old = arith.Bitcast.create(builder, old, result_type=result.result.type).result
            replace(result, old)
