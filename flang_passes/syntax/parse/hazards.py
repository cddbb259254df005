"""Input on which MLIR 22 aborts, as `fir-opt` does, and which has to be refused before it can."""

from __future__ import annotations

import re

from mlir import ir

from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.strings import STRING
from flang_passes.ir.traversal import ancestors, find_with_attribute
from flang_passes.verifier.run import verify_natively

_INDEX_ARRAY = re.compile(r"array\s*<\s*index\b")
_LAYOUT = "dlti.dl_spec"
_DISGUISE = "hide.dl_spec"
_LAYOUT_KEY = rf"(?<![#\w.]){_LAYOUT}(?=\s*=)"
_BUILTIN_KEY = r"[< ](?:[su]?(i)\d+|(index|[bt]?f\d\w*)) = "


def _outside_strings(pattern: re.Pattern[str], text: str) -> list[int]:
    if not pattern.search(text):
        return []
    both = re.finditer(f"{STRING.pattern}|({pattern.pattern})", text)
    return [found.start() for found in both if found[1]]


def index_array(text: str) -> int | None:
    """The offset of an `array<index: ...>`, whose elements have no width."""
    return next(iter(_outside_strings(_INDEX_ARRAY, text)), None)


def disguise_layouts(text: str) -> str | None:
    """The text with its data layouts hidden from MLIR's verifier, if it has several."""
    if len(re.findall(rf"{_LAYOUT}\s*=", text)) < 2:
        return None
    for start in _outside_strings(re.compile(_LAYOUT_KEY), text):
        text = text[:start] + _DISGUISE + text[start + len(_LAYOUT) :]
    return text


def restore_layouts(module: ir.Operation) -> None:
    """Undo `disguise_layouts`, unless nested layouts have entries for one kind of builtin type."""
    with_layout = find_with_attribute(module, _DISGUISE)
    kinds = {op: set(re.findall(_BUILTIN_KEY, str(op.attributes[_DISGUISE]))) for op in with_layout}
    for op in with_layout:
        if any(kinds[op] & kinds.get(outer, set()) for outer in ancestors(op)):
            problem = "has a data layout for a kind of builtin type that an enclosing one has too"
            raise InvalidOperation(op, problem)
        op.attributes[_LAYOUT] = op.attributes[_DISGUISE]
        del op.attributes[_DISGUISE]
    verify_natively(module)
