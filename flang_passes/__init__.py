"""The GPU offload passes of LLVM Flang, in Python. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flang_passes.driver.api import parse, parse_file, run, to_text
    from flang_passes.ir.errors import Diagnostic, Error, Position
    from flang_passes.ir.module import Module
    from flang_passes.passes.base import Pass, Report

__all__ = [
    "Diagnostic",
    "Error",
    "Module",
    "Pass",
    "Position",
    "Report",
    "parse",
    "parse_file",
    "run",
    "to_text",
]

_HOMES = {
    "driver.api": "parse parse_file run to_text",
    "ir.errors": "Diagnostic Error Position",
    "ir.module": "Module",
    "passes.base": "Pass Report",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
