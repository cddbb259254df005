"""`--verify-roundtrip`: the printed module must read back as the same module."""

from __future__ import annotations

from itertools import zip_longest

from flang_passes.ir.errors import Diagnostic, Error, position_of
from flang_passes.syntax.module import Module
from flang_passes.syntax.printer import PrintOptions
from flang_passes.syntax.reader import read


def verify(module: Module, options: PrintOptions) -> None:
    """Try the generic form with locations, as `fir-opt` does, and then the custom form."""
    _check(module, "generic", PrintOptions(generic=True, debug_info=True, syntax=options.syntax))
    _check(module, "custom", PrintOptions(syntax=options.syntax))


def _check(module: Module, form: str, options: PrintOptions) -> None:
    place = position_of(module.operation.location)
    lines = module.lines(options, verified=True)
    text = "".join(lines)
    try:
        copy = read(
            text, f"<{form} form>", allow_unregistered_dialect=module.allow_unregistered_dialect
        )
    except Error as error:
        cause = Diagnostic("note", error.diagnostic.message, error.diagnostic.position)
        raise Error(f"failed to parse the {form} form back", place, (cause,)) from None
    for before, after in zip_longest(lines, copy.lines(options, verified=True), fillvalue=""):
        if before != after:
            notes = (
                Diagnostic("note", f"before: {before.strip()}"),
                Diagnostic("note", f"after:  {after.strip()}"),
            )
            raise Error(f"the module differs after a round trip in {form} form", place, notes)
