"""The launch sizes and the loop control of `cuf.kernel`."""

from __future__ import annotations

from flang_passes.dialects.types import I32
from flang_passes.syntax.custom.loop_control import parse_loop_control, print_loop_control
from flang_passes.syntax.form import Form
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer


@parses("cuf.CUFKernelValues")
def _parse_sizes(p: OpParser, op: Form, group: str) -> None:
    if not p.accept("*"):
        op.operands[group] = p.listed("(", p.value, ")") if p.at("(") else [p.value()]
        op.types[group] = [I32] * len(op.operands[group])


@prints("cuf.CUFKernelValues")
def _print_sizes(w: Writer, op: Form, group: str) -> None:
    values = op.operands[group]
    w.write(f"({', '.join(values)})" if len(values) > 1 else values[0] if values else "*")


@parses("cuf.CUFKernelLoopControl")
def _parse_loop(p: OpParser, op: Form, region: str, *bounds: str) -> None:
    p.region(op, region, parse_loop_control(p, op, bounds))


@prints("cuf.CUFKernelLoopControl")
def _print_loop(w: Writer, op: Form, region: str, *bounds: str) -> None:
    if op.regions[region].arguments:
        print_loop_control(w, op, op.regions[region].arguments, bounds)
    w.region(op.regions[region], arguments=False)
