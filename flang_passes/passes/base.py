"""What a pass is."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from mlir import ir

from flang_passes.ir.errors import Diagnostic, position_of


class Remark(NamedTuple):
    kind: Literal["passed", "missed"]
    diagnostic: Diagnostic


class Report:
    """What a pass has to say about one run."""

    def __init__(self, *, wants_remarks: bool = False) -> None:
        self.wants_remarks = wants_remarks
        """False when nobody reads remarks, so that a pass need not word them."""
        self.remarks: list[Remark] = []
        self.diagnostics: list[Diagnostic] = []
        self.statistics: Counter[str] = Counter()

    def passed(self, op: ir.Operation, message: str) -> None:
        """Say what was done to an op."""
        self._remark("passed", op, message)

    def missed(self, op: ir.Operation, message: str) -> None:
        """Say why an op was left alone."""
        self._remark("missed", op, message)

    def warning(self, op: ir.Operation, message: str) -> None:
        self.diagnostics.append(Diagnostic("warning", message, position_of(op.location)))

    def error(self, op: ir.Operation, message: str) -> None:
        """Make the run fail once the pass returns. Raise `Error` to stop at once."""
        self.diagnostics.append(Diagnostic("error", message, position_of(op.location)))

    def count(self, statistic: str, amount: int = 1) -> None:
        self.statistics[statistic] += amount

    def _remark(self, kind: Literal["passed", "missed"], op: ir.Operation, message: str) -> None:
        if self.wants_remarks:
            diagnostic = Diagnostic("remark", message, position_of(op.location))
            self.remarks.append(Remark(kind, diagnostic))


@dataclass(frozen=True)
class Pass:
    """Subclass this as a frozen dataclass. Its docstring is its help, its fields its options."""

    name: ClassVar[str]
    """The flag, without dashes."""
    anchor: ClassVar[str | None] = "builtin.module"
    """The op that `run` is given; None for any."""

    def run(self, op: ir.Operation, report: Report) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Pipeline(Pass):
    """A name for a list of passes. It has options as a pass has, and `passes` in place of `run`."""

    def passes(self) -> list[Pass]:
        raise NotImplementedError
