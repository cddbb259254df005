"""Hands the passes that we lack to `fir-opt`."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from flang_passes.driver import pipeline
from flang_passes.driver.pipeline import Foreign, Item, Nest, Step
from flang_passes.ir.errors import Diagnostic, Error, Position
from flang_passes.ir.module import Module
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read

HOW_TO_INSTALL = (
    "The passes of fir-opt need that program: install Flang 22"
    " (Debian: apt-get install flang-22), or name it with --fir-opt=PATH"
)

_EXCHANGE = PrintOptions(generic=True, debug_info=True, syntax="22")
_DIAGNOSTIC = re.compile(
    r"^(?:<unknown>:0: |(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): |.*?loc\(.*?\): )?"
    r"(?P<severity>error|warning|remark|note): (?P<message>.*)\n"
    r"(?:.*\n[ ~]*\^[ ~]*\n)?",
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
        status, listing, _ = self._call(["--list-passes"], "")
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
            names = ", ".join(step.action.name for step in steps)
            cause = next((f": {line}" for line in log.splitlines() if line.strip()), "")
            raise Error(f"'{self.path}' crashed while it ran {names}{cause}")
        diagnostics = _diagnostics(log)
        sys.stderr.write(_DIAGNOSTIC.sub("", log).lstrip("\n"))
        if any(diagnostic.severity == "error" for diagnostic in diagnostics):
            return diagnostics
        if status:
            return [*diagnostics, Diagnostic("error", f"'{self.path}' failed")]
        result = read(
            output,
            f"<output of {self.path}>",
            allow_unregistered_dialect=module.allow_unregistered_dialect,
        )
        module.operation = result.operation
        # What is cached about the new IR goes when `result` does, so it must last as long.
        weakref.finalize(module, lambda kept: None, result).atexit = False
        return diagnostics

    def dumps(self, module: Module, steps: Sequence[Step], flags: list[str]) -> str:
        """What these `--mlir-print-ir-*` flags show.

        It takes a call of its own, because `fir-opt` dumps in the form in which it prints.
        """
        quiet = ["--verify-diagnostics=only-expected", "--mlir-disable-threading"]
        log = self._run_on(module, steps, [*flags, *quiet])[2]
        return log[log.find("// -----// IR Dump") :] if "// -----// IR Dump" in log else ""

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
        flags = ["/dev/stdin", "--mlir-print-op-on-diagnostic=false", *flags, *_pass_flags(steps)]
        flags += ["--allow-unregistered-dialect"] if module.allow_unregistered_dialect else []
        return self._call(flags, "".join(lines))

    def _call(self, arguments: list[str], text: str) -> tuple[int, str, str]:
        try:
            done = subprocess.run(
                [self.path, *arguments],
                input=text,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
            )
        except OSError as error:
            raise Error(f"cannot run '{self.path}': {error.strerror}. {HOW_TO_INSTALL}") from None
        return done.returncode, done.stdout, done.stderr


def _pass_flags(steps: Sequence[Step]) -> list[str]:
    passes = [step.action for step in steps if isinstance(step.action, Foreign)]
    if passes[0].finds_anchor:
        return [f"--{p.name}={p.options}" if p.options else f"--{p.name}" for p in passes]
    return [f"--pass-pipeline={pipeline.text(Nest(pipeline.MODULE, _nested(steps, 0)))}"]


def _nested(steps: Sequence[Step], depth: int) -> list[Item]:
    items: list[Item] = []
    for anchor, group in groupby(steps, lambda step: step.path[depth : depth + 1]):
        if anchor:
            items.append(Nest(anchor[0], _nested(list(group), depth + 1)))
        else:
            items += (step.action for step in group)
    return items


def _diagnostics(log: str) -> list[Diagnostic]:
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
