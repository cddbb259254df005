"""The body of `mif.change_team`."""

from __future__ import annotations

from flang_passes.syntax.form import Form
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer


@parses("mif.ChangeTeamOpBody")
def _parse_body(p: OpParser, op: Form, name: str) -> None:
    p.region(op, name, terminator="mif.end_team")


@prints("mif.ChangeTeamOpBody")
def _print_body(w: Writer, op: Form, name: str) -> None:
    w.region(op.regions[name])
