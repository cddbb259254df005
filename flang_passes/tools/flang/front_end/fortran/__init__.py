"""As much of Fortran as the workarounds need: statements, how they nest, and directives."""
