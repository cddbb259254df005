"""Translates the text of a file into one that MLIR can parse without Flang's dialects."""
