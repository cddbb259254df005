"""The OpenMP passes."""
