"""The GPU offload passes of LLVM Flang, in Python. docs/api.md describes these names."""

TYPE_CHECKING = False  # Importing `typing` here would delay the command's start.

# Each name is imported from its home when it is first used, so that start-up pays for none.
_HOMES = {
    "analysis.cache": "cached_analysis forget_analyses symbols",
    "analysis.calls": "call_graph callee",
    "analysis.dominance": "Dominance dominance",
    "analysis.effects": "effects is_trivially_dead",
    "analysis.loops": "loops",
    "dialects": "acc arith builtin cf cuf fir fircg func gpu hlfir llvm memref mif omp scf types",
    "dialects.ods.attribute_values": "get_attribute set_attribute to_type",
    "dialects.ods.build": "Builder add_argument add_block set_operands",
    "dialects.ods.clauses": "add_clause_operand clause_arguments drop_clause_operand",
    "dialects.ods.names": "defining_op enclosing find ops_in users",
    "dialects.ods.ops": "operand operands optional_operand region regions",
    "dialects.ods.traits": "has_trait",
    "dialects.ods.type_parser": "type_of",
    "dialects.ods.views": "Op typed",
    "library": "parse parse_file run to_text",
    "ir.blocks": "inline_block move_blocks split_block",
    "ir.cloning": "clone inline_region",
    "ir.editing": "erase move_after move_before replace replace_uses",
    "ir.errors": "Diagnostic EditError Error Position",
    "ir.handles": "position",
    "syntax.module": "Module",
    "ir.symbols": "Symbol Symbols string_attribute symbol_name",
    "ir.traversal": "walk",
    "pass_manager.base": "Pass Pipeline Report",
    "rewrite": "GreedyConfig Rewriter apply_conversion apply_greedily apply_once apply_to_ops"
    " folded pattern",
    "fortran.functions": "declare_function outline_region",
    "verifier.run": "verify",
}

__all__ = [
    "Builder",
    "Diagnostic",
    "Dominance",
    "EditError",
    "Error",
    "GreedyConfig",
    "Module",
    "Op",
    "Pass",
    "Pipeline",
    "Position",
    "Report",
    "Rewriter",
    "Symbol",
    "Symbols",
    "acc",
    "add_argument",
    "add_block",
    "add_clause_operand",
    "apply_conversion",
    "apply_greedily",
    "apply_once",
    "apply_to_ops",
    "arith",
    "builtin",
    "cached_analysis",
    "call_graph",
    "callee",
    "cf",
    "clause_arguments",
    "clone",
    "cuf",
    "declare_function",
    "defining_op",
    "dominance",
    "drop_clause_operand",
    "effects",
    "enclosing",
    "erase",
    "find",
    "fir",
    "fircg",
    "folded",
    "forget_analyses",
    "func",
    "get_attribute",
    "gpu",
    "has_trait",
    "hlfir",
    "inline_block",
    "inline_region",
    "is_trivially_dead",
    "llvm",
    "loops",
    "memref",
    "mif",
    "move_after",
    "move_before",
    "move_blocks",
    "omp",
    "operand",
    "operands",
    "ops_in",
    "optional_operand",
    "outline_region",
    "parse",
    "parse_file",
    "pattern",
    "position",
    "region",
    "regions",
    "replace",
    "replace_uses",
    "run",
    "scf",
    "set_attribute",
    "set_operands",
    "split_block",
    "string_attribute",
    "symbol_name",
    "symbols",
    "to_text",
    "to_type",
    "type_of",
    "typed",
    "types",
    "users",
    "verify",
    "walk",
]

if TYPE_CHECKING:
    from flang_passes.analysis.cache import cached_analysis, forget_analyses, symbols
    from flang_passes.analysis.calls import call_graph, callee
    from flang_passes.analysis.dominance import Dominance, dominance
    from flang_passes.analysis.effects import effects, is_trivially_dead
    from flang_passes.analysis.loops import loops
    from flang_passes.dialects import (
        acc,
        arith,
        builtin,
        cf,
        cuf,
        fir,
        fircg,
        func,
        gpu,
        hlfir,
        llvm,
        memref,
        mif,
        omp,
        scf,
        types,
    )
    from flang_passes.dialects.ods.attribute_values import get_attribute, set_attribute, to_type
    from flang_passes.dialects.ods.build import Builder, add_argument, add_block, set_operands
    from flang_passes.dialects.ods.clauses import (
        add_clause_operand,
        clause_arguments,
        drop_clause_operand,
    )
    from flang_passes.dialects.ods.names import defining_op, enclosing, find, ops_in, users
    from flang_passes.dialects.ods.ops import operand, operands, optional_operand, region, regions
    from flang_passes.dialects.ods.traits import has_trait
    from flang_passes.dialects.ods.type_parser import type_of
    from flang_passes.dialects.ods.views import Op, typed
    from flang_passes.fortran.functions import declare_function, outline_region
    from flang_passes.ir.blocks import inline_block, move_blocks, split_block
    from flang_passes.ir.cloning import clone, inline_region
    from flang_passes.ir.editing import erase, move_after, move_before, replace, replace_uses
    from flang_passes.ir.errors import Diagnostic, EditError, Error, Position
    from flang_passes.ir.handles import position
    from flang_passes.ir.symbols import Symbol, Symbols, string_attribute, symbol_name
    from flang_passes.ir.traversal import walk
    from flang_passes.library import parse, parse_file, run, to_text
    from flang_passes.pass_manager.base import Pass, Pipeline, Report
    from flang_passes.rewrite import (
        GreedyConfig,
        Rewriter,
        apply_conversion,
        apply_greedily,
        apply_once,
        apply_to_ops,
        folded,
        pattern,
    )
    from flang_passes.syntax.module import Module
    from flang_passes.verifier.run import verify
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names.split():
                # With `fromlist`, a name may be a submodule too.
                found = getattr(__import__(f"{__name__}.{home}", fromlist=[name]), name)
                return globals().setdefault(name, found)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
