"""Building the IR of Fortran's variables and runtime calls, as Flang's FIRBuilder does."""
