"""What a pass is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from flang_passes.ir.report import Remark as Remark
from flang_passes.ir.report import Report as Report

if TYPE_CHECKING:
    from mlir import ir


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
