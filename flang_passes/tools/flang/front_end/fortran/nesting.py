"""Puts statements inside the program units, constructs and directives that enclose them.

This checks nothing. If the source is wrong, the statements still come out in their order, and Flang
says what is wrong with them.
"""

from __future__ import annotations

from collections.abc import Iterable

from flang_passes.tools.flang.front_end.fortran import directives
from flang_passes.tools.flang.front_end.fortran.statements import Statement, is_assignment

_UNITS = ("subroutine", "function", "program", "module", "submodule", "procedure", "blockdata")
_UNIT_ENDS = tuple(f"end{unit}" for unit in _UNITS)
_OF_INTEREST = ("do", "end", "block", "associate", "select", "interface", "abstract", "contains")
_DIGITS = "0123456789"


def nest(statements: Iterable[Statement]) -> Statement:
    """Gives the file, as a statement without text. Each DO gets an END DO in place of a label."""
    builder = _Builder()
    for statement in statements:
        builder.add(statement)
    return builder.file


def unit_name(unit: Statement) -> str:
    """The name of a subprogram, module or submodule."""
    words = [part for part in unit.parts if not part.startswith("(")]
    if words[:1] == ["submodule"]:
        return words[-1]
    if len(words) == 1 and words[0].startswith("module") and is_module(unit):
        return words[0].removeprefix("module")
    for word in words:
        found = [(word.find(keyword), keyword) for keyword in _UNITS[:2] if keyword in word]
        if found:
            return word.partition(min(found)[1])[2]
    return unit.squeezed.removeprefix("moduleprocedure")


def is_module(unit: Statement) -> bool:
    """True for a submodule too."""
    at_top = unit.parent is not None and unit.parent.parent is None
    return at_top and unit.kind == "unit" and unit.starts_with("module", "submodule")


class _Builder:
    def __init__(self) -> None:
        self.file = Statement("", "", 0)
        self._open = self.file
        self._after_contains = False
        self._last_labels: dict[Statement, str] = {}
        """The label that ends each DO that has one."""

    def add(self, statement: Statement) -> None:
        if (directive := statement.directive) is not None:
            self._add_directive(statement, directive.name)
        elif not statement.is_fortran:
            self._append(statement)
        elif self._starts_unit(statement):
            self._begin(statement, "unit")
        else:
            self._begin_main_program(statement)
            self._add_fortran(statement)

    def _append(self, statement: Statement) -> None:
        statement.parent = self._open
        self._open.body.append(statement)

    def _begin(self, statement: Statement, kind: str) -> None:
        self._append(statement)
        statement.kind, self._open, self._after_contains = kind, statement, False

    def _close(self, end: Statement | None) -> None:
        closed = self._open
        assert closed.parent is not None
        closed.end, self._open = end, closed.parent
        self._after_contains = closed.kind == "unit" and self._open.kind == "unit"
        outer = self._open.directive
        if closed.kind == "do" and outer is not None and outer.name in directives.LOOPS:
            self._close(None)

    def _begin_main_program(self, first: Statement) -> None:
        if self._open is self.file:
            self._begin(first.new(""), "unit")

    def _starts_unit(self, statement: Statement) -> bool:
        if self._open is self.file:
            if statement.starts_with("program", "module", "submodule", "blockdata"):
                return True
        elif self._after_contains:
            if statement.starts_with("moduleprocedure"):
                return True
        elif self._open.kind != "interface":
            return False
        if statement.starts_with("end", "procedure", "moduleprocedure", "final", "call", "use"):
            return False
        parts = statement.parts
        names_subprogram = any(
            not part.startswith(("(", "'", '"')) and ("subroutine" in part or "function" in part)
            for part in parts
        )
        return names_subprogram and not {"::", "=", "=>", ","} & set(parts)

    def _add_directive(self, statement: Statement, name: str) -> None:
        if name != "routine":
            self._begin_main_program(statement)
        if name in directives.LOOPS or name in directives.BLOCKS:
            self._begin(statement, "acc")
            return
        if name.startswith("end "):
            ended = name.removeprefix("end ")
            last = self._open.body[-1] if self._open.body else None
            if last is not None and last.end is None and _is_one_of(last, ended, f"{ended} loop"):
                last.end = statement
                return
            if _is_one_of(self._open, ended):
                self._close(statement)
                return
        self._append(statement)

    def _add_fortran(self, statement: Statement) -> None:
        text = statement.squeezed
        parts = statement.parts if text.startswith(_OF_INTEREST) else []
        if not parts or is_assignment(parts):
            self._append(statement)
        elif text.startswith("end"):
            self._add_end(statement, text)
        elif kind := _kind_opened(parts):
            self._begin(statement, kind)
            if kind == "do":
                self._take_label(statement)
            return
        else:
            self._after_contains = text == "contains"
            self._append(statement)
        while statement.label and self._last_labels.get(self._open) == statement.label:
            self._close(statement.new(f"end do {self._open.name}"))

    def _add_end(self, statement: Statement, text: str) -> None:
        kind = self._open.kind
        if kind == "unit" and (text == "end" or text.startswith(_UNIT_ENDS)):
            self._close(statement)
        elif kind and text.startswith(f"end{kind}"):
            if kind == "do" and statement.label:
                self._append(statement.new("continue", label=statement.label))
                statement = statement.new(statement.text)
            self._close(statement)
        else:
            self._after_contains = False  # The CONTAINS was a derived type's.
            self._append(statement)

    def _take_label(self, loop: Statement) -> None:
        labelled = loop.text[loop.text.lower().index("o") + 1 :]
        control = labelled.lstrip(f"{_DIGITS} ")
        if label := labelled.removesuffix(control).replace(" ", "").lstrip("0"):
            self._last_labels[loop] = label
        if label or control.startswith(","):
            loop.text = f"do {control.removeprefix(',')}"


def _is_one_of(statement: Statement, *names: str) -> bool:
    directive = statement.directive
    return statement.kind == "acc" and directive is not None and directive.name in names


def _kind_opened(parts: list[str]) -> str | None:
    first = parts[0]
    if first.startswith("do"):
        is_declaration = first.startswith(("doubleprecision", "doublecomplex"))
        return None if is_declaration else "do"
    if first in ("selectcase", "selecttype", "selectrank"):
        return "select"
    if first.startswith(("interface", "abstractinterface")):
        return "interface"
    return first if first in ("block", "associate") else None
