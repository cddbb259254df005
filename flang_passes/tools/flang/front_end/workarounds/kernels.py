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
            if not _general_clauses(loop) & {"seq", "auto", "independent"}:
                statement.set_directive(loop.adding(Clause("auto")))
        construct.set_body([construct.new_construct(Directive("parallel"), *construct.body)])


def _general_clauses(loop: Directive) -> set[str]:
    """The names of the clauses that are for every type of device."""
    names = set()
    for clause in loop.clauses:
        if clause.name in ("device_type", "dtype"):
            break
        names.add(clause.name)
    return names
