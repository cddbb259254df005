"""The scope of a `gpu.barrier`, which MLIR 22 lacks. The op keeps it as a string attribute.

gpu.barrier scope <subgroup> {other}
"""

from __future__ import annotations

import re

from flang_passes.syntax.form import dictionary_text
from flang_passes.syntax.native import NativeParser

_WITH_SCOPE = r"(?m)^([ \t]*gpu\.barrier) +scope *<(workgroup|subgroup|cluster)>( *\{)?"
_WITH_DICTIONARY = r" *gpu\.barrier(?= \{)"


def as_attribute(text: str) -> str:
    """A file with each scope put into its op's dictionary."""
    if "gpu.barrier" not in text:
        return text
    return re.sub(_WITH_SCOPE, lambda m: f'{m[1]} {{scope="{m[2]}"{"," if m[3] else "}"}', text)


def with_scope(line: str, parser: NativeParser) -> str | None:
    """A line that MLIR 22 printed, with the scope in its place. None if it has no scope."""
    found = "gpu.barrier {" in line and re.match(_WITH_DICTIONARY, line)
    if not found:
        return None
    parser.reset(line, found.end())
    others = parser.raw_dictionary()
    if "scope" not in others:
        return None
    scope = others.pop("scope").strip('"')
    parts = [found[0], f"scope <{scope}>", *([dictionary_text(others)] if others else [])]
    return " ".join(parts) + line[parser.end :]
