"""Loops with CYCLE, EXIT, DO WHILE or SELECT CASE, which Flang lowers in `parallel` alone.

The body of `kernels` goes into a `parallel` that the pass `acc-restore-source` takes away again.
"""

from __future__ import annotations

from flang_passes.tools.flang.front_end.fortran.directives import Clause, Directive
from flang_passes.tools.flang.front_end.fortran.jumps import jumps_out_of
from flang_passes.tools.flang.front_end.fortran.loops import directive_of, split_combined, variable
from flang_passes.tools.flang.front_end.fortran.statements import Statement

_UNSTRUCTURED = ("dowhile", "selectcase", "cycle", "exit")


def mark_loops_with_jumps(source: Statement) -> None:
    """Without a directive, Flang makes plain branches of such a loop, which cannot be shared."""
    for construct, _ in source.directives("kernels"):
        for loop in construct.walk_body():
            if variable(loop) is None or directive_of(loop) is not None or not _has_jump(loop):
                continue
            is_in_loop = any(
                outer.name.endswith("loop") for _, outer in loop.enclosing_directives()
            )
            if not is_in_loop and _runs_to_its_end(loop):
                directive = loop.new_construct(Directive("loop", (Clause("auto"),)))
                loop.replace_with(directive)
                directive.set_body([loop])


def _has_jump(loop: Statement) -> bool:
    """It does no harm to take another statement for one."""
    return any(word in each.squeezed for each in loop.walk_body() for word in _UNSTRUCTURED)


def _runs_to_its_end(loop: Statement) -> bool:
    """Labels are taken for jumps out of it."""
    own_cycles = (("cycle", ""), ("cycle", loop.name))
    leaves = any((jump.keyword, jump.target) not in own_cycles for jump in jumps_out_of(loop))
    return not leaves and not any(statement.label for statement in loop.walk())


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
