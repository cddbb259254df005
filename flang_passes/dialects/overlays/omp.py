"""What LLVM main adds to the omp dialect."""

from flang_passes.dialects.spec import Table


def apply(table: Table) -> None:
    pass
