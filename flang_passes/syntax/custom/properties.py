"""The attributes of FIR's hand-written ops, which one change splits into `<{own}> {others}`."""

from __future__ import annotations

from collections.abc import Collection

from flang_passes.syntax.form import Form
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

_CHANGE = "fir-properties"


def parse_attributes(p: OpParser, op: Form) -> None:
    if p.at("<"):
        p.met(_CHANGE)
        start = p.pos
        for name in p.properties(op):
            if name not in op.spec.attributes:
                p.fail(f"unknown property '{name}'", start)
    p.optional_dictionary(op)


def print_attributes(w: Writer, op: Form, elided: Collection[str] = ()) -> None:
    if w.spelling.has(_CHANGE):
        own = w.own_attributes(op)
        w.properties({name: text for name, text in own.items() if name not in elided})
        elided = {*elided, *own}
    w.dictionary(op, elided)
