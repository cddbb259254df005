"""Building the IR of Fortran's variables and runtime calls, as Flang's FIRBuilder does."""

from flang_passes.exports import export_lazily

export_lazily(globals())
