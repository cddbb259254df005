"""The stages that every use of the command is made of: read, run the passes, print."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mlir import ir

from flang_passes.ir.errors import Diagnostic, Error, position_of
from flang_passes.ir.strings import unquote
from flang_passes.pass_manager import pipeline, plugins
from flang_passes.pass_manager.manager import Check, Instrumentation, PassManager
from flang_passes.pass_manager.pipeline import NestedPassManager
from flang_passes.pass_manager.pipeline_builder import PipelineBuilder
from flang_passes.syntax.module import Module
from flang_passes.syntax.printer import PrintOptions
from flang_passes.syntax.reader import parts_for, read
from flang_passes.syntax.resources import REPRODUCER
from flang_passes.tools import files
from flang_passes.tools.opt import chunks
from flang_passes.tools.opt.chunks import Chunk
from flang_passes.tools.opt.settings import Settings

Emit = Callable[[Diagnostic], None]
Progress = Callable[[float], None]


def ignore(diagnostic: Diagnostic) -> None:
    """The `emit` of a run that nobody listens to."""


class Job(NamedTuple):
    settings: Settings
    passes: NestedPassManager
    builder: PipelineBuilder
    cores: int = 1
    """More than one only where the process may fork."""

    @property
    def name(self) -> str:
        """The input, as locations and errors name it."""
        return files.input_name(self.settings.input)

    @property
    def options(self) -> PrintOptions:
        return PrintOptions(
            generic=self.settings.mlir_print_op_generic,
            debug_info=self.settings.mlir_print_debuginfo,
            local_scope=self.settings.mlir_print_local_scope,
            syntax=self.settings.syntax,
            pretty_locations=self.settings.mlir_pretty_debuginfo,
        )

    @property
    def verified(self) -> bool:
        """Whether the IR is known to be valid once the passes have run."""
        return self.settings.verify_each or not plugins.any_loaded()

    def changed(self, **settings: object) -> Job:
        return self._replace(settings=self.settings.changed(**settings))

    def chunks(self, text: str, emit: Emit) -> Iterator[Chunk]:
        if marker := self.settings.split_input_file:
            return chunks.split(text, self.name, marker, emit)
        return iter([Chunk(text)])

    def for_chunk(self, chunk: Chunk) -> Job:
        """The job with the pipeline that the chunk holds, if it is to be run as a reproducer.

        As in `fir-opt`, pass flags run after that pipeline, and `-p` in its place.
        """
        if not self.settings.run_reproducer:
            return self
        from flang_passes.tools.opt.stored_pipeline import entries_in

        job, entries = self, entries_in(chunk, self.name)
        if "verify_each" in entries:
            job = job.changed(verify_each=entries["verify_each"][0] == "true")
        if "pipeline" not in entries or job.settings.pass_pipeline is not None:
            return job
        source, position = entries["pipeline"]
        try:
            stored = job.builder.from_string(unquote(source))
        except Error as error:
            raise Error(error.diagnostic.message, position) from None
        passes = NestedPassManager(pipeline.MODULE, [*stored.items, *job.passes.items])
        return job._replace(passes=passes).changed(
            pass_pipeline=pipeline.one_line(passes), pass_flags=[]
        )

    def read(
        self,
        chunk: Chunk,
        emit: Emit = ignore,
        progress: Progress | None = None,
        before_verifying: Callable[[Module], None] | None = None,
    ) -> Module:
        module = read(
            chunk.text,
            self.name,
            first_line=chunk.first_line,
            allow_unregistered_dialect=self.settings.allow_unregistered_dialect,
            source_extent_last=self.settings.source_extent_last,
            warn=emit,
            progress=progress,
            parts=parts_for(chunk.text, self.cores),
            before_verifying=before_verifying,
        )
        if chunk.first_column and position_of(module.operation.location) == (self.name, 0, 0):
            # Like fir-opt, say where the module that a later chunk leaves implicit starts.
            start = self.name, chunk.first_line, chunk.first_column
            module.operation.location = ir.Location.file(*start, context=module.operation.context)
        if self.settings.run_reproducer:  # Which uses these up.
            module.resources = tuple(r for r in module.resources if r.group != REPRODUCER)
        if self.settings.verify_roundtrip:
            from flang_passes.tools.opt import roundtrip

            roundtrip.verify(module, self.options)
        return module

    def run(
        self,
        module: Module,
        emit: Emit = ignore,
        instrumentations: Sequence[Instrumentation] = (),
        start_check: Callable[[Check], None] | None = None,
    ) -> None:
        settings = self.settings
        manager = PassManager(
            module,
            emit,
            settings.verify_each,
            settings.wants_remarks,
            instrumentations,
            start_check,
        )
        manager.run(self.passes)

    def print(self, module: Module, progress: Progress | None = None) -> list[str]:
        lines = module.lines(self.options, verified=self.verified, progress=progress)
        if not self.settings.mlir_print_local_scope:
            lines.append("\n")
        return lines
