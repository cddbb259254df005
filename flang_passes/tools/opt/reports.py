"""`--mlir-timing` and `--mlir-pass-statistics`, in the shape of MLIR's reports."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mlir import ir

from flang_passes.pass_manager.base import Report
from flang_passes.pass_manager.manager import Instrumentation
from flang_passes.pass_manager.pipeline import Step

_RULE = f"==={'-' * 73}===\n"


def _heading(title: str) -> str:
    return f"{_RULE}{' ' * 25}... {title} ...\n{_RULE}"


def _new_managers(path: tuple[str, ...], previous: tuple[str, ...]) -> Iterator[int]:
    """The depths at which a path enters a pass manager that the previous row was not in."""
    return (depth for depth in range(len(path)) if path[: depth + 1] != previous[: depth + 1])


def _manager_row(path: tuple[str, ...], depth: int) -> str:
    return f"{'  ' * depth}'{path[depth]}' Pipeline"


class Timer(Instrumentation):
    def __init__(self) -> None:
        self._start = time.perf_counter()
        # A step's identity is part of the key, since a pass may stand in a pipeline twice.
        self._seconds: dict[tuple[tuple[str, ...], str, int], float] = {}

    @contextmanager
    def timing(self, name: str, step: Step | None = None) -> Iterator[None]:
        key = (step.path, name, id(step.action)) if step else ((), name, 0)
        start = time.perf_counter()
        try:
            yield
        finally:
            self._seconds[key] = self._seconds.get(key, 0) + time.perf_counter() - start

    @contextmanager
    def around_pass(self, step: Step, op: ir.Operation, report: Report) -> Iterator[None]:
        with self.timing(type(step.action).__name__, step):
            yield

    @contextmanager
    def around_fir_opt(self, steps: Sequence[Step]) -> Iterator[None]:
        name = f"fir-opt ({', '.join(step.action.name for step in steps)})"
        with self.timing(name, steps[0]._replace(path=())):
            yield

    def text(self) -> str:
        total = time.perf_counter() - self._start
        rows: list[tuple[str, list[float]]] = []
        managers: list[list[float]] = []
        previous: tuple[str, ...] = ()
        for (path, name, _), seconds in self._seconds.items():
            for depth in _new_managers(path, previous):
                managers[depth:] = [[]]
                rows.append((_manager_row(path, depth), managers[depth]))
            for times in managers[: len(path)]:
                times.append(seconds)
            rows.append(("  " * len(path) + name, [seconds]))
            previous = path
        rows += [("Rest", [total - sum(self._seconds.values())]), ("Total", [total])]
        return (
            f"{_heading('Execution time report')}  Total Execution Time: {total:.4f} seconds\n\n"
            "  ----Wall Time----  ----Name----\n"
        ) + "".join(f"{sum(s):10.4f} ({sum(s) / total:6.1%})  {name}\n" for name, s in rows)


class Statistics(Instrumentation):
    def __init__(self) -> None:
        self._counts: dict[int, tuple[Step, Counter[str]]] = {}

    @contextmanager
    def around_pass(self, step: Step, op: ir.Operation, report: Report) -> Iterator[None]:
        yield
        self._counts.setdefault(id(step.action), (step, Counter()))[1].update(report.statistics)

    def text(self) -> str:
        lines: list[str] = []
        previous: tuple[str, ...] = ()
        for (path, action), counts in self._counts.values():
            lines += (_manager_row(path, depth) for depth in _new_managers(path, previous))
            indent, width = "  " * len(path), len(str(max(counts.values(), default=0)))
            lines.append(indent + type(action).__name__)
            lines += (f"{indent}  (S) {n:{width}} {name}" for name, n in sorted(counts.items()))
            previous = path
        return _heading("Pass statistics report") + "".join(f"{line}\n" for line in lines) + "\n"
