"""Diagnostics, and the exception that carries them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from flang_passes.ir.strings import unquote

if TYPE_CHECKING:
    from mlir import ir

Severity = Literal["error", "warning", "remark", "note"]
CURRENT_OP = "see current operation: "


class Position(NamedTuple):
    """A place in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Diagnostic:
    """A message for the user, with the place that it is about."""

    severity: Severity
    message: str
    position: Position | None = None
    notes: tuple[Diagnostic, ...] = ()

    def __str__(self) -> str:
        return f"{f'{self.position}: ' if self.position else ''}{self.severity}: {self.message}"


class Error(Exception):
    """Input that cannot be read, IR that is not valid, or a pass that failed."""

    op_name = ""
    """The name of the op at fault, if the verifier raised this."""

    def __init__(
        self, message: str, position: Position | None = None, notes: tuple[Diagnostic, ...] = ()
    ) -> None:
        self.diagnostic = Diagnostic("error", message, position, notes)
        super().__init__(str(self.diagnostic))

    def __reduce__(self) -> tuple[Any, ...]:
        # Without `__init__`, whose arguments differ in each subclass and may be ops.
        return Exception.__new__, (type(self), *self.args), vars(self)


class EditError(ValueError):
    """An edit that would break the IR, or a use of an op that was erased. Nothing was changed."""


class Crash(Error):
    """A bug of ours, and no fault of the input. The exception is this one's `__cause__`."""

    def traceback(self) -> str:
        """Nothing for a user; everything in Python's development mode."""
        import traceback

        return "".join(traceback.format_exception(self.__cause__)) if sys.flags.dev_mode else ""


class InvalidOperation(Error):
    """An op breaks one of its rules. Worded as MLIR words it: `'name' op ...`."""

    def __init__(self, op: ir.Operation | ir.OpView, message: str, *, prefix: bool = True) -> None:
        text = f"'{op.name}' op {message}" if prefix else message
        found = about(op.operation, "error", text)
        super().__init__(text, found.position, found.notes)
        self.op_name = op.name


op_printer: ContextVar[Callable[[ir.Operation, Severity], str] | None] = ContextVar(
    "op_printer", default=None
)
"""If there is one, a diagnostic about an op shows the op in a note."""


def about(op: ir.Operation, severity: Severity, message: str) -> Diagnostic:
    """A diagnostic at an op."""
    position = position_of(op.location)
    if (printer := op_printer.get()) is None:
        return Diagnostic(severity, message, position)
    note = Diagnostic("note", f"{CURRENT_OP}{printer(op, severity)}", position)
    return Diagnostic(severity, message, position, (note,))


def summary(error: BaseException) -> str:
    """The type of an exception and the first line of its message."""
    return f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(": ")


def did_you_mean(name: str, known: Iterable[str], prefix: str = "") -> str:
    """The end of an error message that offers the nearest known name; empty if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, list(known), n=1, cutoff=0.7)
    return f"; did you mean '{prefix}{nearest[0]}'?" if nearest else ""


def file_of(location: ir.Location) -> str:
    """The file of a file location. `location.filename` aborts if that is not UTF-8."""
    return unquote(str(location)[len("loc(") :].rpartition('"')[0] + '"')


def position_of(location: ir.Location) -> Position | None:
    """The first place in a file that a location names."""
    pending = [location]
    while pending:
        location = pending.pop()
        if location.is_a_file():
            return Position(file_of(location), location.start_line, location.start_col)
        if location.is_a_name():
            pending.append(location.child_loc)
        elif location.is_a_callsite():
            pending += [location.caller, location.callee]
        elif location.is_a_fused():
            pending += reversed(location.locations)
    return None


def from_native(error: Exception) -> Error:
    """The first error in an `MLIRError` of the bindings."""
    for first in getattr(error, "error_diagnostics", ()):
        notes = tuple(
            Diagnostic("note", note.message, position_of(note.location))
            for note in first.notes
            if op_printer.get() or not note.message.startswith(CURRENT_OP)
        )
        found = Error(first.message, position_of(first.location), notes)
        # MLIR shows the op in generic form, in which its name is the first string.
        shown = (note.message for note in first.notes if note.message.startswith(CURRENT_OP))
        found.op_name = next(shown, "").partition('"')[2].partition('"')[0]
        return found
    return Error(str(error))
