"""`(%i : T) = (%lower : T) to (%upper : T) step (%step : T)`, of `cuf.kernel` and `acc.loop`."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes.syntax.form import Argument, Form
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer


def parse_loop_control(p: OpParser, op: Form, groups: Sequence[str]) -> list[Argument]:
    counters = p.listed("(", p.argument, ")")
    for keyword, group in zip(("=", "to", "step"), groups, strict=True):
        p.expect(keyword, "(")
        start = p.pos
        p.typed_values(op, group)
        if len(op.operands[group]) != len(counters):
            p.fail(f"expected {len(counters)} operands", start)
        p.expect(")")
    return counters


def print_loop_control(
    w: Writer, op: Form, counters: Sequence[Argument], groups: Sequence[str]
) -> None:
    w.write(f"({', '.join([f'{counter.name} : {counter.type}' for counter in counters])}) ")
    for keyword, group in zip(("=", "to", " step"), groups, strict=True):
        w.write(f"{keyword} ({op.typed_text(group)}) ")
