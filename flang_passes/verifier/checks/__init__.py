"""The rules that the verifier holds ops to.

`table`, `structure`, `scopes` and `vocabulary` apply to every op. The other files hold what
upstream checks by hand, and are loaded when an op of their dialect is first met.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from flang_passes.dialects.ods.spec import op_spec

if TYPE_CHECKING:
    from flang_passes.verifier.checks.subject import Subject

Check = Callable[["Subject"], None]

_FILES = {
    "fir": ("fir_data", "fir_boxes", "fir_arrays", "fir_control", "variables", "declarations"),
    "hlfir": ("hlfir", "hlfir_intrinsics", "variables"),
    "cuf": ("cuf",),
    "mif": ("mif",),
    "acc": ("acc_data", "acc_constructs", "acc_codegen", "atomics"),
    "omp": ("omp_clauses", "omp_constructs", "omp_loops", "omp_target", "atomics", "declarations"),
}
# Loaded only for an op that LLVM 22 lacks.
_LATER_FILES = {"fir": "fir_later", "omp": "omp_later"}


class Checks:
    """The hand-written checks of one op."""

    def __init__(self) -> None:
        self.signature: list[Check] = []
        self.reads_strings = False
        self.context: list[Check] = []
        self.symbols: list[Check] = []


_CHECKS: defaultdict[str, Checks] = defaultdict(Checks)


def checks_of(name: str) -> Checks:
    dialect = name.partition(".")[0]
    for file in _FILES.get(dialect, ()):
        import_module(f"{__name__}.{file}")
    if dialect in _LATER_FILES and (spec := op_spec(name)) and spec.since:
        import_module(f"{__name__}.{_LATER_FILES[dialect]}")
    return _CHECKS[name]


def _adding_to(lists: list[list[Check]]) -> Callable[[Check], Check]:
    def add(check: Check) -> Check:
        for checks in lists:
            checks.append(check)
        return check

    return add


def signature(*names: str, reads_strings: bool = False) -> Callable[[Check], Check]:
    """A check that looks only at the types of operands and results, and at attributes.

    It runs after the table's rules, once for all ops that are alike in these. Unless it
    `reads_strings`, ops that differ in the text of a string or of a symbol are alike.
    """
    for name in names:
        _CHECKS[name].reads_strings |= reads_strings
    return _adding_to([_CHECKS[name].signature for name in names])


def context(*names: str) -> Callable[[Check], Check]:
    """A check that looks at regions or other ops. It runs on every op, so it must be cheap.

    By then the signatures and the structure of all ops are known to be right.
    """
    return _adding_to([_CHECKS[name].context for name in names])


def symbols(*names: str) -> Callable[[Check], Check]:
    """A check like those of `context` that looks up symbols, so it runs again when one changes."""
    return _adding_to([_CHECKS[name].symbols for name in names])
