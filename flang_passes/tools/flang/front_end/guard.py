"""A check against bugs that nobody has found yet: Flang must not drop a statement of a nest."""

from __future__ import annotations

import re

from flang_passes.tools.flang.front_end.fortran.directives import LOOPS
from flang_passes.tools.flang.front_end.fortran.statements import Refusal, Statement, is_assignment
from flang_passes.tools.flang.front_end.lowering import Lowering

_LOCATED_LINE = re.compile(rb'":(\d+):\d+\)')


def check_statements_are_lowered(source: Statement, ir: bytes, lowering: Lowering) -> None:
    """Each assignment and call under `collapse` or `tile` has its line in a location of the IR.

    One that has not may be unreachable, so only then is the source lowered without directives.
    """
    nests = [
        construct
        for construct, directive in source.directives(*LOOPS)
        # The statements of an `atomic` take the location of their directive.
        if directive.named("collapse", "tile") and not any(construct.directives("atomic"))
    ]
    if not nests:
        return
    lines = _lines(ir)
    statements = (each for nest in nests for each in nest.walk_body() if each.line not in lines)
    missing = [each for each in statements if is_assignment(each.parts) or each.starts_with("call")]
    if missing and (plain := lowering.ir_of(each for each in source.walk() if not each.directive)):
        lines = _lines(plain.read_bytes())
        for statement in missing:
            if statement.line in lines:
                raise Refusal(
                    statement,
                    "Flang 22 drops this statement; leave out 'collapse' and 'tile' around it",
                )


def _lines(ir: bytes) -> set[int]:
    return set(map(int, _LOCATED_LINE.findall(ir)))
