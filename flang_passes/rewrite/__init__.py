"""Rewrite patterns, and the drivers that apply them as MLIR's do."""
