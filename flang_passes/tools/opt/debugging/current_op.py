"""`--mlir-print-op-on-diagnostic`: the op that a diagnostic is about, as a note."""

from __future__ import annotations

from mlir import ir

from flang_passes.ir.errors import Severity, op_printer
from flang_passes.syntax.printer import PrintOptions, print_lines


def show_in_diagnostics() -> None:
    op_printer.set(_text)


def _text(op: ir.Operation, severity: Severity) -> str:
    """As in MLIR, an op that may be invalid is in generic form, and a long one starts a line."""
    options = PrintOptions(generic=severity == "error", local_scope=True)
    text = "".join(print_lines(op, options)).rstrip("\n")
    return f"\n{text}" if "\n" in text else text
