"""CUDA Fortran."""
