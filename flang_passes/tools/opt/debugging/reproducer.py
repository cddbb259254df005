"""MLIR's crash reproducers: a module, with the pipeline that fails on it in its metadata."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

from mlir import ir

from flang_passes.ir.errors import Diagnostic, Error, Position, position_of
from flang_passes.ir.strings import bare_or_quoted, quote
from flang_passes.ir.symbols import symbol_name
from flang_passes.pass_manager import pipeline
from flang_passes.pass_manager.base import Report
from flang_passes.pass_manager.manager import Instrumentation
from flang_passes.pass_manager.pipeline import Step
from flang_passes.processes import describe_death, fork
from flang_passes.syntax import resources
from flang_passes.syntax.module import Module
from flang_passes.syntax.resources import REPRODUCER, Resource
from flang_passes.tools import files, streams
from flang_passes.tools.opt.console import Console
from flang_passes.tools.opt.job import Emit, Job

_FROM_OUTSIDE = "SIGINT", "SIGTERM", "SIGHUP"


def _text(job: Job, module: Module) -> str:
    entries = {
        "pipeline": quote(pipeline.one_line(job.passes)),
        "disable_threading": str(job.settings.mlir_disable_threading).lower(),
        "verify_each": str(job.settings.verify_each).lower(),
    }
    options = job.options._replace(pretty_locations=False)
    lines = module.lines(options, verified=True, part=module.operation)
    others = [resource for resource in module.resources if resource.group != REPRODUCER]
    resources.append(lines, [*others, *(Resource(REPRODUCER, *item) for item in entries.items())])
    return "".join(lines)


class Recorder(Instrumentation):
    """Writes the reproducer of a pipeline that fails.

    A pass may abort the process. So the run goes on in a child, which keeps its parent informed.
    """

    one_op_at_a_time = True  # To know the op.

    def __init__(self, path: str, console: Console) -> None:
        self._path, self._console = path, console
        self._parent: Connection[Any, Any] | None = None
        self._text = ""
        """The reproducer of the pipeline under way."""
        self._running = ""
        self._position: Position | None = None

    def supervise(self) -> int | None:
        """Fork. The child gets None, and the parent the exit status once the child has ended."""
        news, self._parent = Pipe(duplex=False)
        streams.flush_prints()  # Or both processes would print it.
        if not (child := fork(on_parent_death=signal.SIGTERM)):
            news.close()
            return None
        self._parent.close()
        with suppress(EOFError, OSError):
            while True:
                vars(self).update(news.recv())
        status = os.waitpid(child, 0)[1]
        death = describe_death(status)
        if death in _FROM_OUTSIDE:
            return 128 + os.WTERMSIG(status)
        if self._text:
            self._console.emit(Diagnostic("error", f"the pass pipeline ended with {death}"))
            self.report(self._console.emit)
            return 1
        if os.WIFSIGNALED(status):
            raise Error(f"the run ended with {death}, outside the pass pipeline")
        return os.WEXITSTATUS(status)

    @contextmanager
    def recording(self, job: Job, module: Module) -> Iterator[Instrumentation]:
        self._update(_text=_text(job, module))
        yield self
        self._update(_text="")

    def report(self, emit: Emit) -> None:
        """Write the reproducer if a pipeline was started and did not finish."""
        if not (text := self._text):
            return
        self._update(_text="")
        try:
            files.write_output(self._path, [text])
            result = f"reproducer generated at `{self._path}`"
        except Error as error:
            result = error.diagnostic.message
        message = f"Pipeline failed while executing [{self._running}]: {result}"
        note = Diagnostic("note", message, self._position)
        message = "Failures have been detected while processing an MLIR pass pipeline"
        emit(Diagnostic("error", message, self._position, (note,)))

    @contextmanager
    def around_pass(self, step: Step, op: ir.Operation, report: Report) -> Iterator[None]:
        named = "" if (symbol := symbol_name(op)) is None else f": @{bare_or_quoted(symbol)}"
        running = f"`{type(step.action).__name__}` on '{op.name}' operation{named}"
        self._update(_running=running, _position=position_of(op.location))
        yield

    @contextmanager
    def around_fir_opt(self, steps: Sequence[Step]) -> Iterator[None]:
        names = ", ".join(f"`{step.action.name}`" for step in steps)
        self._update(_running=f"{names} in fir-opt", _position=None)
        yield

    def _update(self, **attributes: object) -> None:
        """Set attributes here and in the parent."""
        vars(self).update(attributes)
        if self._parent and not self._parent.closed:
            self._parent.send(attributes)
