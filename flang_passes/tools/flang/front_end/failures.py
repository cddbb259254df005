"""One located error in the place of a crash of Flang's, or of its "not yet implemented"."""

from __future__ import annotations

import re
from bisect import bisect_left

from flang_passes.tools.flang.front_end.fortran.statements import Refusal, Statement
from flang_passes.tools.flang.front_end.lowering import Lowering, Outcome

_NOT_IMPLEMENTED = re.compile(r"(?m)^(.*):(\d+):\d+: error: .*not yet implemented: (.*)")
_INVALID_TRANSFER = re.compile(r"^(.*):(\d+):\d+: error: 'cuf.data_transfer' op", re.MULTILINE)
_ADVICE = {
    "reduction": "reduce into a local variable of an intrinsic type",
    "firstprivate": "copy the variable to one that a BLOCK in the body declares",
    "private": "declare the variable in a BLOCK in the body",
}


def explain(outcome: Outcome, source: Statement, lowering: Lowering) -> Refusal:
    missing = _NOT_IMPLEMENTED.search(outcome.messages)
    reason = f" (it does not implement: {missing[3]})" if missing else ""
    culprit = _first_failing_directive(source, lowering)
    if culprit is None or (directive := culprit.directive) is None:
        if invalid := _INVALID_TRANSFER.search(outcome.messages):
            return Refusal(
                Statement("", invalid[1], int(invalid[2])),
                "Flang 22 cannot compile this transfer; copy between variables of one type,"
                " and for a string whose length is not a constant use an array of one element",
            )
        first = next(iter(source.body), source)
        return Refusal(
            Statement("", missing[1], int(missing[2])) if missing else first,
            f"Flang 22 cannot compile this {'statement' if missing else 'source'}{reason},"
            " even without OpenACC; write it in another way",
        )
    for clause in directive.clauses:
        culprit.set_directive(directive.without(clause.name))
        if not _fails(source, lowering, up_to=culprit):
            advice = _ADVICE.get(clause.name, "leave it out, or name whole variables in it")
            return Refusal(
                culprit, f"Flang 22 cannot compile this '{clause.name}' clause{reason}; {advice}"
            )
    return Refusal(
        culprit,
        f"Flang 22 cannot compile this '{directive.name}' directive{reason};"
        " leave it out, or move the code that it encloses into a procedure",
    )


def _first_failing_directive(source: Statement, lowering: Lowering) -> Statement | None:
    """None if Flang fails on the source without any directive."""
    candidates = [None, *(each for each in source.walk() if each.directive and each.parent)]
    at = bisect_left(candidates, True, key=lambda last: _fails(source, lowering, up_to=last))
    return candidates[min(at, len(candidates) - 1)]


def _fails(source: Statement, lowering: Lowering, up_to: Statement | None) -> bool:
    """Whether the bug shows if the directives after this one are left out."""
    statements = source.walk()
    later = statements[statements.index(up_to) + 1 :] if up_to else statements
    left_out = {each for each in later if each.directive and each.parent}
    left_out.update([each.end for each in left_out if each.end])
    return lowering.try_out(each for each in statements if each not in left_out).is_flangs_bug
