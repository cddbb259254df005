"""What LLVM main adds to the acc dialect."""

from flang_passes.dialects.spec import Table


def apply(table: Table) -> None:
    pass
