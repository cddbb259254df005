"""The CUDA Fortran passes."""
