"""`fir-opt-py`, from its arguments to its exit status."""

from __future__ import annotations

import faulthandler
import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import closing

from mlir import ir

from flang_passes.ir.errors import Crash, Error, summary
from flang_passes.pass_manager import pipeline, plugins
from flang_passes.pass_manager.pipeline import NestedPassManager
from flang_passes.pass_manager.pipeline_builder import PipelineBuilder
from flang_passes.pass_manager.registry import Registry
from flang_passes.syntax.parse.source import decode
from flang_passes.tools import files
from flang_passes.tools.opt import flags
from flang_passes.tools.opt.console import Console
from flang_passes.tools.opt.job import Job
from flang_passes.tools.opt.session import Session
from flang_passes.tools.opt.settings import BY_NAME, Settings

CLOSED_PIPE = 128 + signal.SIGPIPE
"""The exit status that a shell gives a process which SIGPIPE ended."""

_MAX_CORES = 8
"""Each fork learns the shapes of its lines anew, so more would gain little."""


def run(arguments: list[str]) -> int:
    with closing(Console()) as console:
        return _reporting_errors(console, lambda: _run(arguments, console))


def _reporting_errors(console: Console, action: Callable[[], int]) -> int:
    """The exit status of an action, which is 1 once an exception from it has been shown."""
    try:
        return action()
    except BrokenPipeError:
        return CLOSED_PIPE
    except Error as error:
        console.show_error(error)
    except MemoryError:
        console.show_error(Error("out of memory"))
    except Exception as error:
        crash = Crash(f"internal error: {summary(error)}")
        crash.__cause__ = error
        console.show_error(crash)
    finally:
        console.stage("")
    return 1


def _run(arguments: list[str], console: Console) -> int:
    registry = Registry(flags.plugin_files(arguments))
    settings = flags.parse(arguments, registry.of_plugin)
    if settings.help or settings.version or settings.list_passes or settings.show_dialects:
        from flang_passes.tools.opt.help import answer

        files.write_output(files.STANDARD_STREAM, [answer(settings, registry)])
        return 0
    builder = PipelineBuilder(registry, settings.fir_opt)
    job = Job(settings, _pipeline(settings, builder), builder, _usable_cores(settings)).changed(
        mlir_print_ir_before=builder.pass_names(settings.mlir_print_ir_before),
        mlir_print_ir_after=builder.pass_names(settings.mlir_print_ir_after),
    )
    if plugins.any_loaded():
        gc.freeze()
        gc.enable()
        faulthandler.enable(2)  # Misuse of the bindings aborts; this shows the line that did it.
    elif not settings.run_reproducer:  # Which may yet name an installed plugin's pass.
        # Only a plugin can want the bindings' op classes, which take tenths of a second to import.
        ir._globals.dialect_search_modules = []  # type: ignore[attr-defined]
    if settings.mlir_print_op_on_diagnostic and not settings.verify_diagnostics:
        from flang_passes.tools.opt.debugging import current_op

        current_op.show_in_diagnostics()
    if settings.dump_pass_pipeline and not settings.run_reproducer:
        console.write(pipeline.listing(job.passes))
    if settings.output_dir:
        from flang_passes.tools.opt import batch

        return batch.run(job, console, _run_file)
    if settings.input == files.STANDARD_STREAM and sys.stdin and sys.stdin.isatty():
        console.write("(reading standard input; Ctrl-D ends it, and --help shows the usage)\n")
    return _run_file(job, console)


def _usable_cores(settings: Settings) -> int:
    reduces = settings.reduce or settings.reduce_test
    one_core = settings.mlir_disable_threading or settings.output_dir or reduces
    return 1 if one_core else min(_cores(), _MAX_CORES)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return 1  # On macOS, a fork of a process with threads is not safe.


def _run_file(job: Job, console: Console) -> int:
    return _reporting_errors(console, lambda: _carry_out(job, console))


def _carry_out(job: Job, console: Console) -> int:
    settings = job.settings
    text = decode(files.read_input(settings.input), job.name)
    console.add_source(job.name, text)
    if settings.reduce or settings.reduce_test:
        from flang_passes.tools.opt.debugging import reducer

        return reducer.run(job, text, console)
    if settings.against:
        from flang_passes.tools.opt.debugging import against

        return against.run(job, text, console)
    if settings.print_checks:
        from flang_passes.tools.opt.debugging import lit_test

        # A run of the usual kind shows what is wrong, at the places of the user's own file.
        session = Session(job, console)
        succeeds = all(session.process(chunk, []) for chunk in job.chunks(text, console.emit))
        return lit_test.run(job, text, console) if succeeds else 1
    return Session(job, console).run(text)


def _pipeline(settings: Settings, builder: PipelineBuilder) -> NestedPassManager:
    from_flags = builder.from_flags(settings.pass_flags, BY_NAME)
    if settings.pass_pipeline is None:
        return from_flags
    if settings.pass_flags:
        name = settings.pass_flags[0][0]
        raise Error(f"'--pass-pipeline' can't be used with a pass flag such as '--{name}'")
    return builder.from_string(settings.pass_pipeline)
