"""Hands the passes that we lack to `fir-opt`."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from flang_passes.ir.errors import Diagnostic, Error, Position, op_printer
from flang_passes.pass_manager import pipeline
from flang_passes.pass_manager.pipeline import FirOptPass, Step
from flang_passes.syntax.module import Module
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read

HOW_TO_INSTALL = (
    "The passes of fir-opt need that program: install Flang 22"
    " (Debian: apt-get install flang-22), or name it with --fir-opt=PATH"
)

_EXCHANGE = PrintOptions(generic=True, debug_info=True, syntax="22")
_DIAGNOSTIC = re.compile(
    r"^(?:<unknown>:0: |(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): |.*?loc\(.*?\): )?"
    r"(?P<severity>error|warning|remark|note): "
    # An op of several lines ends with the next line that starts with a brace.
    r"(?P<message>see current operation: \n(?:.*\n)+?\}(?!.*\{$).*|.*)\n"
    r"(?:.*\n[ ~]*\^[ ~]*\n)?",
    re.MULTILINE,
)
_PROGRESS = re.compile(
    r"^// -----// IR Dump .*?(?P<failed> Failed)? \((?P<name>[\w-]+)\) //-|(?P<error>^\S.*error: )",
    re.MULTILINE,
)


def find(path: str | None) -> FirOpt | None:
    """The named program, or the first on PATH; another version than 22 is the last resort."""
    if path is not None:
        return FirOpt(path)
    folders = [folder for folder in os.get_exec_path() if os.path.isdir(folder)]
    for names in ["fir-opt-22", "fir-opt"], [f"fir-opt-{v}" for v in (*range(23, 40), 21, 20, 19)]:
        for folder in folders:
            for name in names:
                if found := shutil.which(name, path=folder):
                    return FirOpt(found)
    return None


class FirOpt:
    def __init__(self, path: str) -> None:
        self.path = path

    @cached_property
    def pass_names(self) -> frozenset[str]:
        status, listing, _ = self.call(["--list-passes"], "")
        names = frozenset(re.findall(r"^  --([\w-]+)", listing, re.MULTILINE))
        if status or not names:
            raise Error(f"'{self.path} --list-passes' lists no passes; is it LLVM's fir-opt?")
        return names

    def run(self, module: Module, steps: Sequence[Step], *, verify_each: bool) -> list[Diagnostic]:
        """Replace the module's operation by the result, unless there is an error to return."""
        flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo"]
        flags += [] if verify_each else ["--verify-each=false"]
        status, output, log = self._run_on(module, steps, flags)
        if status not in (0, 1):
            names = self._failing(module, steps, flags)
            raise Error(f"'{self.path}' crashed while it ran {names}{crash_cause(log)}")
        diagnostics = diagnostics_in(log)
        sys.stderr.write(_DIAGNOSTIC.sub("", log).lstrip("\n"))
        if any(diagnostic.severity == "error" for diagnostic in diagnostics):
            tag = f" [{self._failing(module, steps, flags)}, run by fir-opt]"
            return [
                replace(found, message=found.message + tag) if found.severity == "error" else found
                for found in diagnostics
            ]
        if status:
            message = f"'{self.path}' failed while it ran {self._failing(module, steps, flags)}"
            return [*diagnostics, Diagnostic("error", message)]
        result = read(
            output,
            f"<output of {self.path}>",
            allow_unregistered_dialect=module.allow_unregistered_dialect,
        )
        module.operation = result.operation
        return diagnostics

    def dumps(self, module: Module, steps: Sequence[Step], flags: list[str]) -> str:
        """What these `--mlir-print-ir-*` flags show.

        It takes a call of its own, because `fir-opt` dumps in the form in which it prints.
        """
        quiet = ["--verify-diagnostics=only-expected", "--mlir-disable-threading"]
        log = self._run_on(module, steps, [*flags, *quiet])[2]
        return log[log.find("// -----// IR Dump") :] if "// -----// IR Dump" in log else ""

    def anchors_of(self, action: FirOptPass) -> tuple[str, ...]:
        """The anchors under the module that `fir-opt` puts around a pass that a flag names."""
        log = self.call([*_pass_flags([Step((), action)]), "--dump-pass-pipeline"], "")[2]
        return tuple(re.findall(r"^ +([\w.]+)\($", log, re.MULTILINE))

    def _failing(self, module: Module, steps: Sequence[Step], flags: list[str]) -> str:
        """The name of the pass that fails, or all the names if a second run does not show it."""
        names = list(dict.fromkeys(step.action.name for step in steps))
        if len(names) == 1:
            return names[0]
        dumps = "ir-before-all", "ir-after-failure", "skip-regions"
        flags = [*flags, "--mlir-disable-threading", *(f"--mlir-print-{flag}" for flag in dumps)]
        running = ", ".join(names)
        for found in _PROGRESS.finditer(self._run_on(module, steps, flags)[2]):
            if found["name"] in names:  # A pass may run others.
                running = found["name"]
            if found["failed"] or found["error"]:
                break
        return running

    def _run_on(
        self, module: Module, steps: Sequence[Step], flags: list[str]
    ) -> tuple[int, str, str]:
        try:
            lines = print_lines(module.operation, _EXCHANGE)
        except Error as error:
            why = error.diagnostic.message.partition("; use --syntax")[0]
            message = f"cannot hand this IR to fir-opt for {steps[0].action.name}: {why}"
            raise Error(message, error.diagnostic.position) from None
        # Not "-": it would take the user's locations in `<stdin>` for places in what we send.
        quiet = [] if op_printer.get() else ["--mlir-print-op-on-diagnostic=false"]
        flags = ["/dev/stdin", *quiet, *flags, *_pass_flags(steps)]
        flags += ["--allow-unregistered-dialect"] if module.allow_unregistered_dialect else []
        return self.call(flags, "".join(lines))

    def call(self, arguments: list[str], text: str) -> tuple[int, str, str]:
        try:
            done = subprocess.run(
                [self.path, *arguments],
                input=text,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                # Naming the frames of a crash takes far longer than the run.
                env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"},
            )
        except OSError as error:
            raise Error(f"cannot run '{self.path}': {error.strerror}. {HOW_TO_INSTALL}") from None
        return done.returncode, done.stdout, done.stderr


def _pass_flags(steps: Sequence[Step]) -> list[str]:
    first = steps[0].action
    return pass_flags(steps, finds_anchor=isinstance(first, FirOptPass) and first.finds_anchor)


def pass_flags(steps: Sequence[Step], *, finds_anchor: bool) -> list[str]:
    """A flag for each pass, with which `fir-opt` finds its anchor, or else one for the pipeline."""
    if not finds_anchor:
        return [f"--pass-pipeline={pipeline.one_line(pipeline.nested(steps))}"]
    given = [(step.action.name, pipeline.given_options(step.action)) for step in steps]
    return [f"--{name}={options}" if options else f"--{name}" for name, options in given]


def crash_cause(log: str) -> str:
    """The end of a message about a crash: the first line that the program wrote, if any."""
    return next((f": {line}" for line in log.splitlines() if line.strip()), "")


def diagnostics_in(log: str) -> list[Diagnostic]:
    diagnostics: list[Diagnostic] = []
    for found in _DIAGNOSTIC.finditer(log):
        file, line, column = found.group("file", "line", "column")
        position = Position(file, int(line), int(column)) if file else None
        new = Diagnostic(found["severity"], found["message"], position)  # type: ignore[arg-type]
        if new.severity == "note" and diagnostics:
            diagnostics[-1] = replace(diagnostics[-1], notes=(*diagnostics[-1].notes, new))
        else:
            diagnostics.append(new)
    return diagnostics
