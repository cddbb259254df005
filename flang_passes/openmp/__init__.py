"""OpenMP."""
