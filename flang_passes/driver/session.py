"""One run of the command: each chunk of the input is read, transformed and printed."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from mlir import ir

from flang_passes.driver import chunks, files, plugins
from flang_passes.driver.chunks import Chunk
from flang_passes.driver.console import Console, wants_colour
from flang_passes.driver.crashes import Crash
from flang_passes.driver.manager import Failed, Observer, PassManager
from flang_passes.driver.pipeline import Nest, Step
from flang_passes.driver.printing import printed
from flang_passes.driver.reports import Statistics, Timer
from flang_passes.driver.settings import Settings
from flang_passes.ir.changes import recording
from flang_passes.ir.errors import Diagnostic, Error, position_of
from flang_passes.passes.base import Report
from flang_passes.syntax.printer import PrintOptions
from flang_passes.syntax.reader import read
from flang_passes.syntax.source import decode


class Session(Observer):
    def __init__(self, settings: Settings, nest: Nest, console: Console) -> None:
        self.settings, self.nest, self.console = settings, nest, console
        standard = settings.input == files.STANDARD_STREAM
        self.name = "<stdin>" if standard else files.name_in_ir(settings.input)
        self.print_options = PrintOptions(
            generic=settings.mlir_print_op_generic,
            debug_info=settings.mlir_print_debuginfo,
            local_scope=settings.mlir_print_local_scope,
            syntax=settings.syntax,
        )
        self._where = ""

    def run(self) -> bool:
        """Standard output gets each good chunk; a file is written only if all of them are."""
        settings, succeeded = self.settings, True
        held: list[str] = []
        for index, chunk in enumerate(self._chunks()):
            lines = []
            if index:
                gc.collect(0)  # Collection is off, and the last chunk's module is garbage.
                self._where = f"chunk {index + 1}: "
                lines = [] if settings.diff else [f"{settings.output_split_marker}\n"]
            succeeded &= self._process(chunk, lines)
            self.console.stage("")
            if settings.output == files.STANDARD_STREAM:
                files.write_output(settings.output, lines)
            else:
                held += lines
        if succeeded and settings.output != files.STANDARD_STREAM:
            files.write_output(settings.output, held)
        return succeeded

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

    def _chunks(self) -> Iterator[Chunk]:
        path, marker = self.settings.input, self.settings.split_input_file
        standard = path == files.STANDARD_STREAM
        text = decode(files.read_standard_input() if standard else files.read_file(path), self.name)
        self.console.add_source(self.name, text)
        self.console.watch()
        if marker:
            return chunks.split(text, self.name, marker, self.console.emit)
        return iter([Chunk(text)])

    def _process(self, chunk: Chunk, output: list[str]) -> bool:
        """Add the result of a chunk to the output, and tell whether the chunk succeeded."""
        expectations = None
        if mode := self.settings.verify_diagnostics:
            from flang_passes.driver.expectations import Expectations

            expectations = Expectations(chunk, self.name, self.console.emit, strict=mode == "all")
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
        if self.settings.mlir_pass_statistics:
            self.console.write(statistics.text())
        if self.settings.mlir_timing:
            self.console.write(timer.text())
        return expectations.finish() if expectations else succeeded

    def _transform(
        self, chunk: Chunk, emit: Callable[[Diagnostic], None], timer: Timer, statistics: Statistics
    ) -> list[str]:
        settings, options, progress = self.settings, self.print_options, self.console.progress
        self._stage("reading")
        with timer.timing("Parser"):
            module = read(
                chunk.text,
                self.name,
                first_line=chunk.first_line,
                allow_unregistered_dialect=settings.allow_unregistered_dialect,
                progress=progress,
            )
        if chunk.first_column and position_of(module.operation.location) == (self.name, 0, 0):
            # Like fir-opt, say where the module that a later chunk leaves implicit starts.
            start = self.name, chunk.first_line, chunk.first_column
            module.operation.location = ir.Location.file(*start, context=module.operation.context)
        # Freeing a large module takes long, so the last one is left to the end of the process.
        self._module = module
        observers: list[Observer] = [self, timer, statistics]
        if settings.dumps_ir:
            from flang_passes.driver.dumps import Dumper

            observers.insert(1, Dumper(settings, module, options, self.console.write))
        manager = PassManager(module, emit, settings.verify_each, settings.wants_remarks, observers)
        trusted = settings.verify_each or not plugins.any_loaded()

        if settings.diff:
            from flang_passes.driver import diff

            before = diff.snapshot(module, options)
            with recording(module.operation.context) as changes:
                manager.run(self.nest)
            self._stage("comparing")
            with timer.timing("Output"):
                after = diff.snapshot(module, options, trusted=trusted, moved=changes.moved)
                colour = settings.output == files.STANDARD_STREAM and wants_colour(1)
                return diff.unified(before, after, self.name, colour=colour)

        manager.run(self.nest)
        self._stage("printing")
        with timer.timing("Output"):
            lines = printed(module, options, trusted=trusted, progress=progress)
        if not options.local_scope:
            lines.append("\n")
        return lines
