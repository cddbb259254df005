"""Loops with CYCLE, EXIT, DO WHILE or SELECT CASE, which Flang lowers in `parallel` alone.

The body of `kernels` goes into a `parallel` that the pass `acc-restore-source` takes away again.
"""

from __future__ import annotations

from flang_passes.tools.flang.front_end.fortran.directives import Clause, Directive
from flang_passes.tools.flang.front_end.fortran.loops import split_combined
from flang_passes.tools.flang.front_end.fortran.statements import Statement


def lower_kernels_as_parallel(source: Statement) -> None:
    for construct, _ in source.directives("kernels", "kernels loop"):
        if any(each.directive == Directive("parallel") for each in construct.body):
            continue
        split_combined(construct)
        for statement, loop in construct.directives("loop"):
            general = {clause.name for clause in loop.by_device_type()[""]}
            if not general & {"seq", "auto", "independent"}:
                statement.set_directive(loop.adding(Clause("auto")))
        construct.set_body([construct.new_construct(Directive("parallel"), *construct.body)])
