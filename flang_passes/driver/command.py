"""`fir-opt-py`, from its arguments to its exit status."""

from __future__ import annotations

import faulthandler
import gc
import signal
import sys

from mlir import ir

from flang_passes.driver import files, flags, pipeline, plugins
from flang_passes.driver.console import Console
from flang_passes.driver.crashes import Crash, summary
from flang_passes.driver.pipeline import Nest, PipelineBuilder
from flang_passes.driver.registry import Registry
from flang_passes.driver.session import Session
from flang_passes.driver.settings import Settings
from flang_passes.ir.errors import Error

CLOSED_PIPE = 128 + signal.SIGPIPE
"""The exit status that a shell gives a process which SIGPIPE ended."""


def run(arguments: list[str]) -> int:
    console = Console()
    try:
        return 0 if _run(arguments, console) else 1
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


def _run(arguments: list[str], console: Console) -> bool:
    settings, pass_flags = flags.parse(arguments)
    registry = Registry(settings.load_pass_plugin, reserved=flags.BY_NAME)
    if settings.help or settings.version or settings.list_passes or settings.show_dialects:
        from flang_passes.driver.help import answer

        files.write_output(files.STANDARD_STREAM, [answer(settings, registry)])
        return True
    nest = _pipeline(settings, pass_flags, PipelineBuilder(registry, settings.fir_opt))
    if plugins.any_loaded():
        gc.freeze()
        gc.enable()
        faulthandler.enable(2)  # Misuse of the bindings aborts; this shows the line that did it.
    else:
        # Only a plugin can want the bindings' op classes, which take tenths of a second to import.
        ir._globals.dialect_search_modules = []  # type: ignore[attr-defined]
    if settings.dump_pass_pipeline:
        console.write(f"Pass Manager with {len(nest.items)} passes:\n{pipeline.text(nest)}\n\n")
    if settings.input == files.STANDARD_STREAM and sys.stdin and sys.stdin.isatty():
        console.write("(reading standard input; Ctrl-D ends it, and --help shows the usage)\n")
    return Session(settings, nest, console).run()


def _pipeline(settings: Settings, passes: list[tuple[str, str]], builder: PipelineBuilder) -> Nest:
    nest = builder.from_flags(passes, flags.BY_NAME)
    for name in (*settings.mlir_print_ir_before, *settings.mlir_print_ir_after):
        builder.check_name(name)
    if settings.pass_pipeline is None:
        return nest
    if passes:
        raise Error(f"'--pass-pipeline' can't be used with a pass flag such as '--{passes[0][0]}'")
    return builder.from_string(settings.pass_pipeline)
