"""Prints IR that may have been broken since it was last verified."""

from __future__ import annotations

from collections.abc import Callable

from mlir import ir

from flang_passes.ir.errors import Error
from flang_passes.ir.module import Module
from flang_passes.syntax import resources
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.shortcuts import Shortcuts
from flang_passes.verifier.run import verify


def printed(
    module: Module,
    options: PrintOptions,
    *,
    trusted: bool,
    part: ir.Operation | None = None,
    progress: Callable[[float], None] | None = None,
    pretty_locations: bool = False,
    shortcuts: Shortcuts | None = None,
) -> list[str]:
    """The lines of a module or of an op in it. As in MLIR, invalid IR comes in generic form."""
    lines = print_lines(
        module.operation if part is None else part,
        options,
        changes_read=module.changes,
        verified=trusted or options.generic or _is_valid(module),
        progress=progress,
        shortcuts=shortcuts,
    )
    if part is None and not options.local_scope:
        resources.append(lines, module.resources)
    if pretty_locations and options.debug_info:
        from flang_passes.pass_manager.locations import prettified

        return prettified(lines)
    return lines


def _is_valid(module: Module) -> bool:
    try:
        verify(module)
    except Error:
        return False
    return True
