"""What a pattern is, and what it is given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import MethodType
from typing import Any, overload

from mlir import ir

from flang_passes.dialects.folds import folder_of
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.views import annotated_classes
from flang_passes.ir import Value, editing
from flang_passes.ir.context import context_of
from flang_passes.ir.handles import AnyOp, Kind, View, classes_of, is_erased
from flang_passes.ir.listeners import Listener, listening
from flang_passes.ir.report import Report
from flang_passes.ir.traversal import defining_op, walk
from flang_passes.rewrite.worklist import Worklist


class _Placed(Listener):
    def __init__(self) -> None:
        self.ops: list[ir.Operation] = []

    def on_insert(self, op: ir.Operation) -> None:
        self.ops.append(op)

    on_move = on_insert


class Rewriter(Builder):
    """A builder that inserts before the matched op, with its location."""

    def __init__(self, op: ir.Operation, report: Report, worklist: Worklist | None = None) -> None:
        super().__init__(ir.InsertionPoint(op), op.location, op)
        self.report = report
        """That of the pass. Mind that a driver may try a pattern on one op several times."""
        self._worklist = worklist

    def replace(self, op: AnyOp, new: AnyOp | Value | Iterable[Value]) -> None:
        """Erase an op, and make its users use these values, or the results of this op."""
        editing.replace(op, new if isinstance(new, ir.Value | Iterable) else new.operation.results)

    def erase(self, *ops: AnyOp) -> None:
        editing.erase(*ops)

    @contextmanager
    def postponing(self) -> Iterator[None]:
        """Leave the ops that are made or moved meanwhile to the greedy driver's next iteration.

        A C++ pattern that bypasses its rewriter does so, which changes the order of the constants.
        """
        with listening(self.context, _Placed()) as placed:
            yield
        if self._worklist is not None:
            self._worklist.remove(
                inner for op in placed.ops if not is_erased(op) for inner in walk(op)
            )


Rewrite = Callable[..., None]


@dataclass(frozen=True)
class Pattern:
    """A function and the ops to try it on. It has matched if it edited anything."""

    rewrite: Rewrite
    classes: dict[str, type[View] | None]

    @property
    def name(self) -> str:
        return str(getattr(self.rewrite, "__name__", self.rewrite))

    def __get__(self, instance: object, owner: type | None = None) -> Pattern:
        """A pattern may be a method, as of a pass whose options it needs."""
        if instance is None:
            return self
        return replace(self, rewrite=MethodType(self.rewrite, instance))


@overload
def pattern(rewrite: Kind, /, *kinds: Kind) -> Callable[[Rewrite], Pattern]: ...
@overload
def pattern(rewrite: Rewrite, /) -> Pattern: ...
def pattern(rewrite: Any, /, *kinds: Kind) -> Any:
    """Make a pattern of a function `(op, rewriter)`, for the class that `op` is annotated with.

    That may be a union. `@pattern("fir.load", fir.Store)` lists the ops instead.
    """
    if isinstance(rewrite, str | type):
        return lambda function: Pattern(function, classes_of((rewrite, *kinds)))
    return Pattern(rewrite, classes_of(_annotated_kinds(rewrite)))


def _annotated_kinds(rewrite: Rewrite) -> tuple[Kind, ...]:
    if not (kinds := annotated_classes(rewrite, -2)):
        raise TypeError(
            f"the pattern '{rewrite.__name__}' must take an op and a rewriter, and name the op's"
            " class, as in (load: fir.Load, rewriter: Rewriter)"
        )
    return kinds


class PatternSet:
    """Patterns by the name of their op, in the order in which they are tried."""

    def __init__(
        self, patterns: Iterable[Pattern], report: Report | None, worklist: Worklist | None = None
    ) -> None:
        self.worklist = worklist
        self.report = report or Report()
        self.by_name: dict[str, list[Pattern]] = {}
        for listed in patterns:
            if not isinstance(listed, Pattern):
                raise TypeError(f"{listed!r} is not a pattern; decorate it with @pattern")
            for name in listed.classes:
                self.by_name.setdefault(name, []).append(listed)

    def apply(self, op: ir.Operation) -> Pattern | None:
        """Try the patterns of an op until one matches, and give that one."""
        name, context = op.name, context_of(op)
        before = context.edit_count
        for candidate in self.by_name.get(name, ()):
            view = candidate.classes[name]
            candidate.rewrite(
                op if view is None else view(op), Rewriter(op, self.report, self.worklist)
            )
            if context.edit_count != before:
                return candidate
        return None


def fold(op: ir.Operation) -> bool:
    """Replace an op with what it folds to, or change it in place. False if it does not fold."""
    folder = folder_of(op.name)
    if folder is None or (values := folder(op)) is None:
        return False
    if values:
        editing.replace(op, values)
    return True


def folded(value: Value) -> Value:
    """What the result of an op that was just made folds to, as by MLIR's `createOrFold`."""
    op = defining_op(value)
    folder = None if op is None else folder_of(op.name)
    while op is not None and folder is not None and (values := folder(op)) is not None:
        if values:
            editing.replace(op, values)
            return values[ir.OpResult(value).result_number]
    return value
