"""The library's way in: read, run passes, print."""

from __future__ import annotations

import os
import warnings

from mlir import ir

from flang_passes.analysis.cache import forget_analyses
from flang_passes.dialects.ods.spelling import Syntax
from flang_passes.ir.bindings import NativeError
from flang_passes.ir.errors import Diagnostic
from flang_passes.pass_manager.base import Pass
from flang_passes.pass_manager.manager import PassManager
from flang_passes.pass_manager.pipeline import MODULE, Item, NestedPassManager
from flang_passes.pass_manager.pipeline_builder import PipelineBuilder
from flang_passes.pass_manager.registry import Registry
from flang_passes.syntax.module import Module
from flang_passes.syntax.parse.source import decode, name_in_ir, read_file
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read


def parse(
    text: str,
    name: str = "<string>",
    *,
    allow_unregistered_dialect: bool = False,
    source_extent_last: bool = False,
) -> Module:
    """Read and verify a module. `name` stands for the file in locations and errors."""
    return read(
        text,
        name,
        allow_unregistered_dialect=allow_unregistered_dialect,
        source_extent_last=source_extent_last,
        warn=lambda diagnostic: warnings.warn(str(diagnostic), stacklevel=1),
    )


def parse_file(
    path: str | os.PathLike[str],
    *,
    allow_unregistered_dialect: bool = False,
    source_extent_last: bool = False,
) -> Module:
    """Read and verify the module in a file."""
    name = name_in_ir(os.fspath(path))
    return parse(
        decode(read_file(os.fspath(path)), name),
        name,
        allow_unregistered_dialect=allow_unregistered_dialect,
        source_extent_last=source_extent_last,
    )


def run(
    module: Module,
    *passes: str | Pass,
    remarks: bool = False,
    verify_each: bool = True,
    fir_opt: str | os.PathLike[str] | None = None,
) -> list[Diagnostic]:
    """Run passes on the module, in place, and return their warnings and remarks.

    Each of `passes` is an instance of `Pass` or a pipeline string, with or without anchors.
    """
    builder = PipelineBuilder(Registry(), None if fir_opt is None else os.fspath(fir_opt))
    items: list[Item] = []
    for entry in passes:
        if not isinstance(entry, str | Pass):
            raise TypeError(f"expected a pipeline string or an instance of Pass, not {entry!r}")
        items += builder.from_list(entry) if isinstance(entry, str) else builder.anchored([entry])
    diagnostics: list[Diagnostic] = []
    manager = PassManager(module, diagnostics.append, verify_each, lambda kind, name: remarks)
    forget_analyses(module)  # The caller may have edited through the bindings.
    manager.run(NestedPassManager(MODULE, items))
    return diagnostics


def to_text(
    what: Module | ir.Operation,
    *,
    generic: bool = False,
    debug_info: bool = False,
    local_scope: bool = False,
    syntax: Syntax = "auto",
) -> str:
    """A module, or one op of a module, as `fir-opt` prints it."""
    if syntax not in ("auto", "22", "main", "latest"):
        raise ValueError(f"syntax must be 'auto', '22', 'main' or 'latest', not {syntax!r}")
    options = PrintOptions(generic, debug_info, local_scope, syntax)
    if isinstance(what, Module):
        return "".join(what.lines(options))
    # Verifying the whole module would make a loop over its ops quadratic. MLIR's own check of
    # this op is enough to make printing safe.
    try:
        valid = what.verify()
    except NativeError:
        valid = False
    return "".join(print_lines(what.operation, options, verified=valid))
