"""Asks Flang about the types of variables, which the text of one statement does not show."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from flang_passes.tools.flang.front_end.fortran.statements import Statement

if TYPE_CHECKING:
    from pathlib import Path

    from flang_passes.tools.flang.front_end.variable_types import Variable

_NAME = "flang_py_question"

Question = tuple[Statement, str]
"""A place, and a variable as it is written there."""


class Inquiry(NamedTuple):
    source: Statement
    lower: Callable[[Iterable[Statement]], Path | None]
    """Gives the file of the statements' IR, or None if Flang makes none."""

    def about(self, questions: Iterable[Question]) -> dict[Question, Variable]:
        """There is no answer about a variable that ASSOCIATE cannot take."""
        asked = list(dict.fromkeys(questions))
        if not asked:
            return {}
        if (ir := self.lower(self._source_with(asked))) is not None:
            from flang_passes.tools.flang.front_end.variable_types import selectors

            found = selectors(ir, _NAME)
            return {each: found[line] for line, each in enumerate(asked, 1) if line in found}
        if len(asked) == 1 or self.lower(self._source_with([])) is None:
            return {}
        half = len(asked) // 2
        return self.about(asked[:half]) | self.about(asked[half:])

    def _source_with(self, questions: list[Question]) -> Iterator[Statement]:
        """Without directives, and with an ASSOCIATE for each question, whose number is its line."""
        added: dict[Statement, list[Statement]] = {}
        for line, (place, variable) in enumerate(questions, 1):
            texts = (f"associate ({_NAME} => {variable})", "end associate")
            added.setdefault(place, []).extend(Statement(text, _NAME, line) for text in texts)
        for statement in self.source.walk():
            yield from added.get(statement, [])
            if statement.directive is None:
                yield statement
