"""Runs a pipeline on a module, and verifies what each pass leaves."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from mlir import ir

from flang_passes.analysis.cache import forget_analyses
from flang_passes.dialects.ods import ops
from flang_passes.ir.context import context_of
from flang_passes.ir.editing import is_erased
from flang_passes.ir.errors import Crash, Diagnostic, Error, position_of, summary
from flang_passes.ir.index import indexed
from flang_passes.ir.listeners import Changes, recording
from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.symbols import Symbols
from flang_passes.pass_manager import pipeline
from flang_passes.pass_manager.base import Pass, Report
from flang_passes.pass_manager.pipeline import FirOptPass, NestedPassManager, Step
from flang_passes.pass_manager.plugins import PluginCrash
from flang_passes.pass_manager.registry import is_built_in
from flang_passes.syntax.module import Module
from flang_passes.verifier.incremental import verify_both_ways, verify_changes
from flang_passes.verifier.run import verify, verify_op

Check = Callable[[], None]


class Failed(Error):
    """A run failed, and its errors have been emitted. This is the first of them."""

    def __init__(self, first: Diagnostic) -> None:
        super().__init__(first.message, first.position, first.notes)


class Instrumentation:
    """Is told when passes run, as MLIR's `PassInstrumentation` is. A timer is one."""

    one_op_at_a_time = False
    """Whether each op must go through all passes on it before the next starts, as in MLIR."""

    @contextmanager
    def around_pass(self, step: Step, op: ir.Operation, report: Report) -> Iterator[None]:
        """Entered for a pass and the first op that it is given. A failure comes as an `Error`."""
        yield

    @contextmanager
    def around_fir_opt(self, steps: Sequence[Step]) -> Iterator[None]:
        yield


@dataclass(eq=False, repr=False)
class PassManager:
    """One run of a pipeline."""

    module: Module
    emit: Callable[[Diagnostic], None]
    verify_each: bool = True
    wants_remarks: Callable[[str, str], bool] = lambda kind, pass_name: False
    instrumentations: Sequence[Instrumentation] = ()
    start_check: Callable[[Check], None] | None = None
    """Is given the verifying of what a pass left, to have it done while the next pass runs."""
    _symbols: Symbols | None = None
    """What the verifier keeps from op to op, while passes take one op at a time."""

    @deep_recursion()
    def run(self, passes: NestedPassManager) -> None:
        """Change the module in place. A pass of `fir-opt` replaces `module.operation`."""
        for kind, group in groupby(pipeline.steps(passes), _runner):
            if kind is None:
                ours = list(group)
                with indexed(self.module.operation) if all_use_helpers(ours) else nullcontext():
                    self._run_nested(ours, [self.module.operation], 0)
            else:
                self._run_in_fir_opt(list(group))

    def _run_nested(self, steps: list[Step], targets: list[ir.Operation], depth: int) -> None:
        for anchor, group in groupby(steps, lambda step: step.path[depth : depth + 1]):
            if not anchor:
                for step in group:
                    self._run_pass(step, targets)
                continue
            inner = [op for target in targets for op in _children(target, anchor[0])]
            if any(each.one_op_at_a_time for each in self.instrumentations):
                self._run_apart(list(group), inner, depth + 1)
            else:
                # A pass takes all its ops before the next starts, so that one verification serves.
                self._run_nested(list(group), inner, depth + 1)

    def _run_apart(self, steps: list[Step], targets: list[ir.Operation], depth: int) -> None:
        """As in MLIR, verify only a pass's own op after it, and the module at the end."""
        outermost = self._symbols is None
        self._symbols = self._symbols or Symbols()
        for op in targets:
            self._run_nested(steps, [op], depth)
        if outermost:
            self._symbols = None
            names = " or ".join(dict.fromkeys(f"'{step.action.name}'" for step in steps))
            self._verify(lambda: verify(self.module), names)

    def _run_pass(self, step: Step, targets: list[ir.Operation]) -> None:
        action = step.action
        assert isinstance(action, Pass)
        targets = [op for op in targets if not is_erased(op)]  # By an earlier pass.
        if not targets:
            return
        kinds = {kind for kind in ("passed", "missed") if self.wants_remarks(kind, action.name)}
        report = Report(wants_remarks=bool(kinds))
        with ExitStack() as stack:
            for instrumentation in self.instrumentations:
                stack.enter_context(instrumentation.around_pass(step, targets[0], report))
            try:
                check = self._apply(action, targets, report)
            finally:
                for kind, remark in report.remarks:
                    if kind in kinds:
                        self.emit(replace(remark, message=f"{remark.message} [{action.name}]"))
                self._emit_all(report.diagnostics, fail=not sys.exc_info()[0])
            self._verify(check, f"'{action.name}'")

    def _verify(self, check: Check | None, pass_names: str) -> None:
        if check is None or not self.verify_each:
            return
        if self.start_check:
            self.start_check(check)
            return
        try:
            check()
        except Error as error:
            message = error.diagnostic.message
            if error.op_name and not message.startswith(f"'{error.op_name}'"):
                message += f" (at '{error.op_name}')"
            message = f"pass {pass_names} left invalid IR: {message}"
            self._emit_all([replace(error.diagnostic, message=message)])

    def _apply(self, action: Pass, targets: list[ir.Operation], report: Report) -> Check | None:
        """Run a pass on each op, and return the check that its work needs, if any."""
        context = context_of(self.module.operation)
        if context.index is None:
            forget_analyses(self.module)  # Code that does not use the editing helpers may have run.
        with context, recording(context) if self.verify_each else nullcontext(Changes()) as changes:
            for op in targets:
                location = op.location
                try:
                    with location:
                        action.run(op, report)
                except Error as error:
                    report.diagnostics.append(error.diagnostic)
                except BrokenPipeError:
                    raise
                except (Exception, SystemExit) as error:
                    what = f"pass '{action.name}' raised {summary(error)}"
                    if is_built_in(action):
                        raise Crash(f"internal error: {what}", position_of(location)) from error
                    raise PluginCrash(what, position_of(location)) from error
        if context.index is None:
            forget_analyses(self.module)
        if symbols := self._symbols:
            (op,) = targets
            return lambda: None if is_erased(op) else verify_op(op, symbols)
        if not _uses_helpers(action):  # So the record of its edits cannot be trusted.
            return lambda: verify(self.module)
        if os.environ.get("FLANG_PASSES_VERIFY_ALL"):
            return lambda: verify_both_ways(self.module.operation, changes)
        return partial(verify_changes, self.module.operation, changes) if changes else None

    def _run_in_fir_opt(self, steps: list[Step]) -> None:
        first = steps[0].action
        assert isinstance(first, FirOptPass)
        with ExitStack() as stack:
            for instrumentation in self.instrumentations:
                stack.enter_context(instrumentation.around_fir_opt(steps))
            self._emit_all(first.program.run(self.module, steps, verify_each=self.verify_each))

    def _emit_all(self, diagnostics: list[Diagnostic], *, fail: bool = True) -> None:
        for diagnostic in diagnostics:
            self.emit(diagnostic)
        errors = [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]
        if errors and fail:
            raise Failed(errors[0])


def _uses_helpers(action: Pass | FirOptPass) -> bool:
    return isinstance(action, Pass) and is_built_in(action)


def all_use_helpers(steps: Iterable[Step]) -> bool:
    return all(_uses_helpers(step.action) for step in steps)


def _runner(step: Step) -> bool | None:
    """Neighbours with the same answer run together: None for ours, else in one `fir-opt`."""
    return step.action.finds_anchor if isinstance(step.action, FirOptPass) else None


def _children(op: ir.Operation, anchor: str) -> list[ir.Operation]:
    children = (
        child.operation for region in ops.regions(op) for block in region for child in block
    )
    if anchor == pipeline.ANY:
        return [child for child in children if pipeline.is_anchor(child.name)]
    return [child for child in children if child.name == anchor]
