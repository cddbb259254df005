"""`--reduce`: delta debugging on the ops of a module.

Each try makes some edits in a child process, prints the module, reads it back and tests it. Only
if it still has the symptom does the parent make the same edits. So there is nothing to undo, and
no try is spoilt by what an earlier one left behind.
"""

from __future__ import annotations

import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from flang_passes.ir.editing import EditError
from flang_passes.ir.errors import Diagnostic, Error
from flang_passes.ir.recursion import deep_recursion
from flang_passes.syntax.module import Module
from flang_passes.tools import files
from flang_passes.tools.opt.chunks import Chunk
from flang_passes.tools.opt.console import Console
from flang_passes.tools.opt.debugging import edits, symptoms
from flang_passes.tools.opt.debugging.against import Comparison
from flang_passes.tools.opt.debugging.edits import Edit, Strategy
from flang_passes.tools.opt.debugging.symptoms import Test
from flang_passes.tools.opt.debugging.trials import Interrupted, Trials
from flang_passes.tools.opt.job import Job

FIRST_LIMIT = 30.0
"""The seconds that the test may take on the input, unless the user says otherwise."""
_LEAST_LIMIT = 2.0
_SLACK = 5
"""How many times as long as the test of the input a later one may take."""
_HANG = "the time runs out"


def run(job: Job, text: str, console: Console) -> int:
    """The exit status."""
    if job.settings.reduce_test and job.passes.items:
        raise Error("'--reduce-test' runs no passes of its own; name them in its command")
    job = job.for_chunk(Chunk(text))
    module = job.read(Chunk(text), console.emit)
    if job.settings.source_extent_last:  # That is the input's order, and not the candidates'.
        text, job = "".join(job.print(module)), job.changed(source_extent_last=False)
    reducer = _Reducer(job.changed(verify_roundtrip=False), text, module, console)
    console.stage("testing the input")
    console.watch(quiet_seconds=0)
    with tempfile.TemporaryDirectory(prefix="fir-opt-py-") as folder, suppress(Interrupted):
        reducer.reduce(folder)
    console.stage("")
    files.write_output(job.settings.output, [reducer.best])
    result = f"{_line_count(text)} lines came down to {_line_count(reducer.best)}"
    if number := reducer.trials.signal:
        console.emit(Diagnostic("note", f"interrupted; so far, {result}"))
        return 128 + number
    if os.isatty(2):
        console.emit(Diagnostic("note", f"{result} in {reducer.tries} tries: {reducer.symptom}"))
    return 0


def _line_count(text: str) -> int:
    return text.rstrip().count("\n") + 1


class _Reducer:
    def __init__(self, job: Job, text: str, module: Module, console: Console) -> None:
        self.job, self.console = job, console
        self.best, self.module = text, module
        self.symptom, self.tries = "", 0
        self.trials = Trials()
        self._limit = job.settings.reduce_timeout or FIRST_LIMIT
        self._size: tuple[int, ...] = ()
        self._seen: set[int] = set()

    @deep_recursion()
    def reduce(self, folder: str) -> None:
        self._test = self._choose_test(folder)
        self._print()  # What this imports, no child has to.
        self._find_symptom()
        self._choose_form()
        sizes_tried: dict[Strategy, tuple[int, ...]] = {}
        while True:
            before = self._size
            for strategy in edits.strategies(lambda: self.module.operation):
                if sizes_tried.get(strategy) != self._size:
                    sizes_tried[strategy] = self._size
                    self._apply(strategy)
            if self._size == before:
                return

    def _choose_test(self, folder: str) -> Test:
        if self.job.settings.reduce_test:
            return symptoms.of_command(self.job, folder)
        if not self.job.settings.against:
            return symptoms.of_passes(self.job)

        def passes_to_differ() -> Iterator[int | None]:
            difference = Comparison(self.job).first_difference(self.best)
            yield len(difference.steps) if difference else None

        with self.trials.child(passes_to_differ()) as next_outcome:
            outcome = next_outcome(math.inf)
        assert outcome
        if outcome.death:
            raise Error(f"{symptoms.of_death(outcome)}; reduce that without '--against'")
        if _checked(outcome.value) is None:
            raise Error(f"nothing to reduce: '{self.job.settings.against}' gives the same result")
        return symptoms.of_difference(self.job, outcome.value)

    def _find_symptom(self) -> None:
        settings, start = self.job.settings, time.monotonic()
        self.symptom = _checked(self._symptom_of(lambda: self.best)[1])
        seconds = time.monotonic() - start
        # Only an explicit limit says that a pass hangs, and is not just slow.
        hangs = settings.reduce_timeout and not settings.reduce_test
        if self.symptom == _HANG and not hangs:
            what = "the command" if settings.reduce_test else "the run"
            hint = "" if settings.reduce_test else ", or shorter to reduce a hang"
            raise Error(
                f"{what} takes over {self._limit:g} s on the input;"
                f" set '--reduce-timeout' longer{hint}"
            )
        if not self.symptom and settings.reduce_test:
            raise Error("nothing to reduce: the command does not exit with 0 on the input")
        if not self.symptom:
            raise Error("nothing to reduce: the passes do not fail on the input")
        self._limit = settings.reduce_timeout or max(_LEAST_LIMIT, _SLACK * seconds)

    def _choose_form(self) -> None:
        """Print as the user asked, or with more detail if the symptom needs that."""
        asked = self.job
        generic, located = {"mlir_print_op_generic": True}, {"mlir_print_debuginfo": True}
        for form in {}, located, generic, generic | located:
            self.job = asked.changed(**form)
            text, symptom = self._symptom_of(self._print)
            if symptom == self.symptom:
                self.best, self._size = text, self._size_of(text)
                return
        raise Error(f"cannot reduce: printing the input loses the symptom ({self.symptom})")

    def _apply(self, strategy: Strategy) -> None:
        """Try all of a strategy's edits at once, then halves of them, and so on.

        Later ones go first: they hold the users of the earlier, which so keep their indices.
        """
        possible = strategy(self.module.operation)
        count = len(possible)
        while count:
            end = len(possible)
            while end:
                start = max(end - count, 0)
                if self._try(possible[start:end]):
                    possible = strategy(self.module.operation)
                end = min(start, len(possible))
            count = 0 if count == 1 else (min(count, len(possible)) + 1) // 2

    def _try(self, chosen: list[Edit]) -> bool:
        self.tries += 1
        self.console.stage(f"reducing: {_line_count(self.best)} lines, try {self.tries}")

        def candidate() -> str:
            self._edit(chosen)
            text = self._print()
            return text if hash(text) not in self._seen and self._size_of(text) < self._size else ""

        text, symptom = self._symptom_of(candidate)
        self._seen.add(hash(text))
        if symptom != self.symptom:
            return False
        self._edit(chosen)
        self.best, self._size = text, self._size_of(text)
        return True

    def _symptom_of(self, make_text: Callable[[], str]) -> tuple[str, Any]:
        """A text that a child makes, and its symptom. Both are empty unless it is valid IR."""

        def stages() -> Iterator[str]:
            text = make_text()
            module = text and self.job.read(Chunk(text))
            yield text
            assert module
            yield self._test(text, module)

        with self.trials.child(stages()) as next_outcome:
            made = next_outcome(math.inf)
            if not made or not made.value or not isinstance(made.value, str):
                return "", ""
            if (tested := next_outcome(self._limit)) is None:
                return made.value, _HANG
            return made.value, symptoms.of_death(tested) if tested.death else tested.value

    def _edit(self, chosen: list[Edit]) -> None:
        with self.module.operation.context:
            for edit in reversed(chosen):
                with suppress(EditError):  # An edit before it may have erased its op.
                    edit()

    def _size_of(self, text: str) -> tuple[int, ...]:
        return *edits.size(self.module.operation), len(text)

    def _print(self) -> str:
        return "".join(self.module.lines(self.job.options, verified=True))


def _checked(value: Any) -> Any:
    if isinstance(value, Diagnostic):
        raise Error(value.message, value.position, value.notes)
    return value
