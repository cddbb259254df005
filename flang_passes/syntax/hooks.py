"""Finds the hand-written syntax of `custom/`: whole ops, and directives inside formats.

An op is registered under its name, a directive as `dialect.Name`. Both functions take the parser
or the writer and the op; a directive also gets the names that its format passes to it, without
the `type(...)` ones.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

Handler = Callable[..., Any]
H = TypeVar("H", bound=Handler)

_MODULES = {
    "fir": ("fir", "fir_control", "fir_symbols"),
    "hlfir": ("hlfir",),
    "cuf": ("cuf",),
    "mif": ("mif",),
    "acc": ("acc", "acc_clauses", "acc_codegen", "acc_environment"),
    "omp": ("omp", "omp_clauses", "omp_later_clauses", "omp_loops", "omp_regions"),
}


class Registry:
    def __init__(self) -> None:
        self._handlers: dict[str, Handler] = {}

    def __call__(self, *names: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            self._handlers.update(dict.fromkeys(names, handler))
            return handler

        return register

    def get(self, name: str) -> Handler | None:
        _load(name.partition(".")[0])
        return self._handlers.get(name)

    def __getitem__(self, name: str) -> Handler:
        if (handler := self.get(name)) is None:
            raise NotImplementedError(f"the syntax of {name} has to be written by hand")
        return handler


@cache
def _load(dialect: str) -> None:
    for module in _MODULES.get(dialect, ()):
        import_module(f"flang_passes.syntax.custom.{module}")


parses = Registry()
prints = Registry()
generic_layout = Registry()
"""Corrects the operand groups, and their sizes, that an op's generic form seems to have."""
after_reading = Registry()
"""Brings an op, read in either form and either spelling, to the one form in memory."""
before_printing = Registry()
"""Turns the form in memory into that of the spelling being printed, in either form."""
