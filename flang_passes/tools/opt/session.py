"""The ordinary run on one file: each chunk is read, transformed and printed."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import ClassVar

from mlir import ir

from flang_passes.ir.errors import Crash, Error
from flang_passes.ir.listeners import recording
from flang_passes.pass_manager import pipeline, plugins
from flang_passes.pass_manager.base import Report
from flang_passes.pass_manager.manager import Failed, Instrumentation, all_use_helpers
from flang_passes.pass_manager.pipeline import Step
from flang_passes.syntax.module import Module
from flang_passes.syntax.reader import parts_for
from flang_passes.tools import files
from flang_passes.tools.opt.chunks import Chunk
from flang_passes.tools.opt.console import Console, wants_colour
from flang_passes.tools.opt.job import Emit, Job
from flang_passes.tools.opt.reports import Statistics, Timer


class Session(Instrumentation):
    last_module: ClassVar[Module | None] = None
    """Freeing a module takes long, so the last one is left to the end of the process."""

    def __init__(self, job: Job, console: Console) -> None:
        self.job, self.settings, self.console = job, job.settings, console
        self._where = ""
        self._tree = self._recorder = None
        if folder := self.settings.mlir_print_ir_tree_dir:
            from flang_passes.tools.opt.debugging.dump_tree import DumpTree

            self._tree = DumpTree(folder)
        if path := self.settings.mlir_pass_pipeline_crash_reproducer:
            from flang_passes.tools.opt.debugging.reproducer import Recorder

            self._recorder = Recorder(path, console)

    def run(self, text: str) -> int:
        """The exit status. Standard output gets each good chunk, and a file only all of them."""
        settings, succeeded = self.settings, True
        if self._recorder and (status := self._recorder.supervise()) is not None:
            return status
        self.console.watch()
        held: list[str] = []
        for index, chunk in enumerate(self.job.chunks(text, self.console.emit)):
            lines = []
            if index:
                free_last_module()
                self._where = f"chunk {index + 1}: "
                if not (settings.diff or settings.view_cfg):
                    lines.append(f"{settings.output_split_marker}\n")
            succeeded &= self.process(chunk, lines)
            self.console.stage("")
            if settings.output == files.STANDARD_STREAM:
                files.write_output(settings.output, lines)
            else:
                held += lines
        if succeeded and settings.output != files.STANDARD_STREAM:
            files.write_output(settings.output, held)
        return 0 if succeeded else 1

    def process(self, chunk: Chunk, output: list[str]) -> bool:
        """Add the result of a chunk to the output, and tell whether the chunk succeeded."""
        expectations = None
        if mode := self.settings.verify_diagnostics:
            from flang_passes.tools.opt.expectations import Expectations

            name = self.job.name
            expectations = Expectations(chunk, name, self.console.emit, strict=mode == "all")
        emit = expectations.check if expectations else self.console.emit
        timer, statistics, succeeded = Timer(), Statistics(), False
        try:
            output += self._transform(chunk, emit, timer, statistics)
            succeeded = True
        except Failed:
            pass
        except Crash as crash:
            self.console.show_error(crash)
            expectations = None  # No comment can expect it.
        except Error as error:
            emit(error.diagnostic)
        if self._recorder:
            self._recorder.report(emit)
        if self.settings.mlir_pass_statistics:
            self.console.write(statistics.text())
        if self.settings.mlir_timing:
            self.console.write(timer.text())
        return expectations.finish() if expectations else succeeded

    @contextmanager
    def around_pass(self, step: Step, op: ir.Operation, report: Report) -> Iterator[None]:
        self._stage(f"running {step.action.name}")
        yield

    @contextmanager
    def around_fir_opt(self, steps: Sequence[Step]) -> Iterator[None]:
        self._stage(f"running {', '.join(step.action.name for step in steps)} in fir-opt")
        yield

    def _stage(self, name: str) -> None:
        self.console.stage(self._where + name)

    def _show_printing(self, fraction: float) -> None:
        self._stage("printing")
        self.console.progress(fraction)

    def _transform(
        self, chunk: Chunk, emit: Emit, timer: Timer, statistics: Statistics
    ) -> list[str]:
        settings, job = self.settings, self.job.for_chunk(chunk)
        if settings.dump_pass_pipeline and settings.run_reproducer:
            self.console.write(pipeline.listing(job.passes))
        self._stage("reading")
        if _may_run_ahead(job, chunk):
            from flang_passes.tools.opt.ahead import RunAhead

            self.console.share_stage()
            with RunAhead(job, [self], self._show_printing) as ahead:
                module = Session.last_module = job.read(
                    chunk, emit, self.console.progress, ahead.start
                )
                if (lines := ahead.lines(emit)) is not None:
                    return lines
        else:
            with timer.timing("Parser"):
                module = Session.last_module = job.read(chunk, emit, self.console.progress)

        if settings.diff:
            from flang_passes.tools.opt.debugging import diff

            before = diff.snapshot(module, job.options)
            with recording(module.operation.context) as changes:
                self._run_passes(job, module, emit, [timer, statistics])
            self._stage("comparing")
            with timer.timing("Output"):
                after = diff.snapshot(
                    module, job.options, verified=job.verified, moved=changes.moved
                )
                colour = settings.output == files.STANDARD_STREAM and wants_colour(1)
                return diff.unified(before, after, job.name, colour=colour)

        self._run_passes(job, module, emit, [timer, statistics])
        self._stage("printing")
        with timer.timing("Output"):
            if settings.view_cfg:
                from flang_passes.tools.opt.debugging import cfg

                return cfg.graph(job.changed(mlir_pretty_debuginfo=False).print(module))
            return job.print(module, self.console.progress)

    def _run_passes(
        self, job: Job, module: Module, emit: Emit, reports: list[Instrumentation]
    ) -> None:
        instrumentations: list[Instrumentation] = [self]
        if self.settings.dumps_ir:
            from flang_passes.tools.opt.debugging.dumps import Dumper

            write = self.console.write
            instrumentations.append(Dumper(job.settings, module, job.options, write, self._tree))
        with ExitStack() as stack:
            if self._recorder:
                instrumentations.append(stack.enter_context(self._recorder.recording(job, module)))
            job.run(module, emit, [*instrumentations, *reports])


def free_last_module() -> None:
    Session.last_module = None
    gc.collect(0)  # Collection is off. What survives this one is never looked at again.


def _may_run_ahead(job: Job, chunk: Chunk) -> bool:
    """Whether the text is large, and the run's only effects are its output and diagnostics."""
    settings = job.settings
    if parts_for(chunk.text, job.cores) < 2:
        return False
    reports = settings.mlir_timing or settings.mlir_pass_statistics or settings.dumps_ir
    other_output = settings.diff or settings.view_cfg
    if reports or other_output or settings.mlir_pass_pipeline_crash_reproducer:
        return False
    is_ours = all_use_helpers(pipeline.steps(job.passes)) and not plugins.any_loaded()
    return is_ours and not settings.split_input_file
