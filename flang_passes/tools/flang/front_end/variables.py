"""Asks Flang about the types of variables, which the text of one statement does not show."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from flang_passes.tools.flang.front_end.fortran.statements import Statement

if TYPE_CHECKING:
    from pathlib import Path

    from flang_passes.tools.flang.front_end.variable_types import Variable

Question = tuple[Statement, str]
"""A place, and a variable as it is written there."""


class Inquiry(NamedTuple):
    source: Statement
    lower: Callable[[Iterable[Statement]], Path | None]
    """Gives the file of the statements' IR, or None if Flang makes none."""

    def about(self, questions: Iterable[Question]) -> dict[Question, Variable]:
        """There is no answer where Flang gives none.

        It lowers the source with an `update` of each variable in the place of the directives. The
        line of each is the number of its question.
        """
        numbered = dict(enumerate(dict.fromkeys(questions), 1))
        if not numbered:
            return {}
        updates: dict[Statement, list[Statement]] = {}
        for number, (place, variable) in numbered.items():
            update = Statement(f"!$acc update self({variable})", "question", number)
            updates.setdefault(place, []).append(update)
        statements = []
        for statement in self.source.walk():
            statements += updates.get(statement, [])
            if statement.directive is None:
                statements.append(statement)
        if (ir := self.lower(statements)) is None:
            return {}

        from flang_passes.tools.flang.front_end.variable_types import updated_variables

        found = updated_variables(ir)
        return {question: found[line] for line, question in numbered.items() if line in found}
