"""A pattern plugin: fir-opt-py --load-pass-plugin=square_powers.py --square-powers"""

from dataclasses import dataclass

from flang_passes import Pass, Report, Rewriter, apply_greedily, arith, func, math, pattern


@pattern
def square(power: math.Fpowi, rewriter: Rewriter) -> None:
    """`x**2` is `x*x`, and `x**(2*n)` is `(x*x)**n`, to which this may apply again."""
    base, exponent = power.lhs, power.rhs
    number = arith.constant_value(exponent)
    if number is None or number < 2 or number % 2:
        return
    squared = arith.Mulf.create(rewriter, base, base).result
    if number == 2:
        rewriter.replace(power, squared)
    else:
        half = arith.constant(rewriter, number // 2, exponent.type)
        rewriter.replace(power, math.Fpowi.create(rewriter, squared, half))
    rewriter.report.count("powers halved")


@dataclass(frozen=True)
class SquarePowers(Pass):
    """Compute even powers by squaring."""

    name = "square-powers"

    def run(self, function: func.Func, report: Report) -> None:
        apply_greedily(function, [square], report)
