"""What a pass is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import wraps
from types import FunctionType
from typing import Any, ClassVar

from flang_passes.ir.report import Remark as Remark
from flang_passes.ir.report import Report as Report


class Declined(Exception):
    """Why a pass leaves an op alone. Its checks raise this; it catches it, and reports the text."""


@dataclass(frozen=True)
class Pass:
    """Subclass this as a frozen dataclass. Its docstring is its help, its fields its options."""

    name: ClassVar[str]
    """The flag, without dashes."""
    anchor: ClassVar[str | None] = "builtin.module"
    """The name of the op that `run` is given; None for any. `run`'s annotation can set it."""

    def __init_subclass__(cls) -> None:
        if isinstance(run := vars(cls).get("run"), FunctionType):
            _apply_annotation(cls, run)

    def run(self, op: Any, report: Report) -> None:
        """Annotate `op` with a class such as `func.Func` to be given those ops, typed."""
        raise NotImplementedError


def _apply_annotation(cls: type[Pass], run: FunctionType) -> None:
    """If `run` asks for a typed op, make that the anchor, and hand it the op in that class."""
    # This module is imported while MLIR is still being loaded.
    from flang_passes.dialects.ods.views import annotated_classes, typed

    if not (names := [name for op in annotated_classes(run, 1) for name in op.classes]):
        return
    if "anchor" not in vars(cls) and len(names) == 1:
        cls.anchor = names[0]
    if cls.anchor is not None and cls.anchor not in names:
        raise TypeError(
            f"{cls.__name__}.run takes {' or '.join(names)}, but its anchor is {cls.anchor}"
        )

    @wraps(run)
    def run_typed(self: Pass, op: Any, report: Report) -> None:
        run(self, typed(op), report)

    cls.run = run_typed  # type: ignore[method-assign]


@dataclass(frozen=True)
class Pipeline(Pass):
    """A name for a list of passes. It has options as a pass has, and `passes` in place of `run`."""

    def passes(self) -> list[Pass]:
        raise NotImplementedError
