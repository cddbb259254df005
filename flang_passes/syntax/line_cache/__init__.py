"""Translates each shape of line once, when reading and when printing."""
