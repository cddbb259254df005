"""What a file shows of the Flang that printed it."""

from __future__ import annotations

import re

from flang_passes.dialects.ods.spelling import MAIN, NEWEST_FLANG

NO_ALIASES = "no-aliases"
"""Counts as a change: the file is a later Flang's dump, with every attribute written out."""

# These are compiled only if they are needed, which is rare.
_IDENT = r'llvm\.ident"? *= *"[^"\n]{0,200}?flang[\w-]* version (\d{1,4})\b'
_ALIASED = r"#llvm\.(?:tbaa_|loop_|di_|access_group|alias_scope)"


def _version(text: str) -> int:
    found = re.search(_IDENT, text)
    return int(found[1]) if found else 0


def is_later_dump(text: str, changes: set[str]) -> bool:
    """For a file that defines no alias. One of LLVM 22 is to get aliases, as `fir-opt` gives."""
    if "#llvm." not in text or not re.search(_ALIASED, text):
        return False
    return bool(changes - {MAIN}) or _version(text) > 22


def advice_on_failure(text: str) -> str:
    """What to try if the file cannot be read; empty unless its Flang is newer than those known."""
    if (version := _version(text)) <= NEWEST_FLANG:
        return ""
    return (
        f"This file is from Flang {version}, which is newer than Flang {NEWEST_FLANG}, the latest"
        " that flang-passes knows. Try a newer flang-passes, or have that Flang print the generic"
        " form (-mmlir --mlir-print-op-generic) and read it with --allow-unregistered-dialect"
    )
