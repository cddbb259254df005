"""What the CUDA Fortran passes share."""
