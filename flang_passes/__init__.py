"""The GPU offload passes of LLVM Flang, in Python. docs/api.md describes these names."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flang_passes.analysis.dominance import Dominance
    from flang_passes.analysis.loops import loops
    from flang_passes.dialects import fir, types
    from flang_passes.dialects.build import Builder, set_attribute, set_operands, to_type
    from flang_passes.dialects.ops import operand, operands, optional_operand, region, regions
    from flang_passes.dialects.type_parser import type_of
    from flang_passes.driver.api import parse, parse_file, run, to_text
    from flang_passes.ir.cloning import clone
    from flang_passes.ir.editing import (
        EditError,
        add_block,
        erase,
        move_after,
        move_before,
        replace,
        replace_uses,
    )
    from flang_passes.ir.errors import Diagnostic, Error, Position
    from flang_passes.ir.module import Module
    from flang_passes.ir.symbols import Symbols, string_attribute, symbol_name
    from flang_passes.ir.traversal import defining_op, enclosing, find, ops_in, users, walk
    from flang_passes.passes.base import Pass, Report

__all__ = [
    "Builder",
    "Diagnostic",
    "Dominance",
    "EditError",
    "Error",
    "Module",
    "Pass",
    "Position",
    "Report",
    "Symbols",
    "add_block",
    "clone",
    "defining_op",
    "enclosing",
    "erase",
    "find",
    "fir",
    "loops",
    "move_after",
    "move_before",
    "operand",
    "operands",
    "ops_in",
    "optional_operand",
    "parse",
    "parse_file",
    "region",
    "regions",
    "replace",
    "replace_uses",
    "run",
    "set_attribute",
    "set_operands",
    "string_attribute",
    "symbol_name",
    "to_text",
    "to_type",
    "type_of",
    "types",
    "users",
    "walk",
]

_HOMES = {
    "dialects": "fir types",
    "dialects.build": "Builder set_attribute set_operands to_type",
    "dialects.ops": "operand operands optional_operand region regions",
    "dialects.type_parser": "type_of",
    "driver.api": "parse parse_file run to_text",
    "ir.cloning": "clone",
    "analysis.dominance": "Dominance",
    "ir.editing": "EditError add_block erase move_after move_before replace replace_uses",
    "ir.errors": "Diagnostic Error Position",
    "analysis.loops": "loops",
    "ir.module": "Module",
    "ir.symbols": "Symbols string_attribute symbol_name",
    "ir.traversal": "defining_op enclosing find ops_in users walk",
    "passes.base": "Pass Report",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names.split():
                # With `fromlist`, a name may be a submodule too.
                return getattr(__import__(f"{__name__}.{home}", fromlist=[name]), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
