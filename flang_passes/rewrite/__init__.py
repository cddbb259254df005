"""Rewrite patterns, and the drivers that apply them as MLIR's do."""

from flang_passes.rewrite.conversion import apply_conversion, apply_once
from flang_passes.rewrite.greedy import GreedyConfig, apply_greedily, apply_to_ops
from flang_passes.rewrite.patterns import Pattern, Rewriter, folded, pattern

__all__ = [
    "GreedyConfig",
    "Pattern",
    "Rewriter",
    "apply_conversion",
    "apply_greedily",
    "apply_once",
    "apply_to_ops",
    "folded",
    "pattern",
]
