"""What a pass or a pattern has to say."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Literal, NamedTuple

from flang_passes.ir.errors import Diagnostic, about

if TYPE_CHECKING:
    from flang_passes.ir.handles import AnyOp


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

    def passed(self, op: AnyOp, message: str) -> None:
        """Say what was done to an op."""
        self._remark("passed", op, message)

    def missed(self, op: AnyOp, message: str) -> None:
        """Say why an op was left alone."""
        self._remark("missed", op, message)

    def warning(self, op: AnyOp, message: str) -> None:
        self.diagnostics.append(about(op.operation, "warning", message))

    def error(self, op: AnyOp, message: str) -> None:
        """Make the run fail once the pass returns. Raise `Error` to stop at once."""
        self.diagnostics.append(about(op.operation, "error", message))

    def count(self, statistic: str, amount: int = 1) -> None:
        self.statistics[statistic] += amount

    def _remark(self, kind: Literal["passed", "missed"], op: AnyOp, message: str) -> None:
        if self.wants_remarks:
            self.remarks.append(Remark(kind, about(op.operation, "remark", message)))
