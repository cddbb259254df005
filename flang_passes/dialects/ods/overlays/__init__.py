"""Edits to the generated tables: what the .td files leave to C++, and what came after LLVM 22.

Each upstream change is a `Change` with a name; `ods.spelling` says what the names are for.
"""

from importlib import import_module
from typing import Any

Table = dict[str, dict[str, Any]]
"""A dialect's ops, attributes, enums and constraints, as its file in `tables/` has them."""

# For each dialect, the modules that edit its table, in order. Each has a function of its name.
_OVERLAYS = {
    "fir": ("fir", "fir_changes"),
    "hlfir": ("fir_changes",),
    "fircg": ("fir_changes",),
    "cuf": ("fir_changes",),
    "mif": ("mif_changes",),
    "acc": ("acc", "acc_codegen", "acc_changes"),
    "omp": ("omp", "omp_changes"),
}


def apply(dialect: str, table: Table) -> None:
    for module in _OVERLAYS.get(dialect, ()):
        getattr(import_module(f"{__name__}.{module}"), dialect)(table)
