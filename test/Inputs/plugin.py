"""Small passes, good and bad, that exercise the driver."""

import os
import sys
import time
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from flang_passes import (
    Error,
    Pass,
    enclosing,
    erase,
    find,
    move_before,
    set_attribute,
    symbol_name,
)
from flang_passes.pass_manager.base import Pipeline


class Device(Enum):
    HOST = 0
    ANY_GPU = 1


@dataclass(frozen=True)
class ShowOptions(Pass):
    """Print the options.

    Only the first paragraph is help.
    """

    name = "show-options"

    limit: int = 4
    """How many."""
    dry_run: bool = False
    scale: float | None = None
    label: str = ""
    names: tuple[str, ...] = ()
    sizes: tuple[int, ...] = ()
    device: Device = Device.HOST
    mode: Literal["fast", "safe"] = "safe"

    def run(self, op, report):
        print(self)


@dataclass(frozen=True)
class Visit(Pass):
    name = "visit"
    anchor = None

    tag: str

    def run(self, op, report):
        print(f"{self.tag}: {op.name} {symbol_name(op)}")


@dataclass(frozen=True)
class Mark(Pass):
    """Put an attribute on each function."""

    name = "mark"
    anchor = "func.func"

    def run(self, op, report):
        if "marked" in op.attributes:
            report.missed(op, "marked already")
        else:
            set_attribute(op, "marked", 1)
            report.passed(op, "marked")
            report.count("functions marked")


class Complain(Pass):
    name = "complain"
    anchor = "func.func"

    def run(self, op, report):
        for call in find(op, "fir.call"):
            report.warning(call, "a call")
        for load in find(op, "fir.load"):
            report.error(load, "a load")


class Refuse(Pass):
    name = "refuse"

    def run(self, op, report):
        raise Error("refused")


class Crash(Pass):
    name = "crash"

    def run(self, op, report):
        report.count("ratio", 1 // len(op.results))


class Quit(Pass):
    name = "quit"

    def run(self, op, report):
        sys.exit(0)


@dataclass(frozen=True)
class FailOn(Pass):
    """Fail if there is such an op, in such another."""

    name = "fail-on"
    anchor = None

    op: str
    inside: str = "builtin.module"
    how: Literal["error", "raise", "abort", "hang"] = "error"

    def run(self, op, report):
        for found in find(op, self.op):
            if not enclosing(found, self.inside):
                continue
            if self.how == "error":
                report.error(found, "found it")
            elif self.how == "raise":
                raise KeyError(self.op)
            elif self.how == "abort":
                os.abort()
            else:
                time.sleep(600)


@dataclass(frozen=True)
class Tidy(Pipeline):
    name = "tidy"

    mark: bool = True

    def passes(self):
        return [Mark(), EraseAllocas()] if self.mark else [EraseAllocas()]


class EraseAllocas(Pass):
    name = "erase-allocas"

    def run(self, op, report):
        erase(*find(op, "fir.alloca"))


class EraseFunction(Pass):
    name = "erase-function"
    anchor = "func.func"

    def run(self, op, report):
        erase(op)


class BreakLoads(Pass):
    """Goes round the editing helpers."""

    name = "break-loads"

    def run(self, op, report):
        for load in find(op, "fir.load"):
            load.move_before(load.block.operations[0])


class HoistAllocas(Pass):
    name = "hoist-allocas"
    anchor = "func.func"

    def run(self, op, report):
        for block in list(op.regions[0])[:1]:
            first = block.operations[0].operation
            for alloca in find(op, "fir.alloca"):
                move_before(alloca, first)
