"""The GPUs that `--offload-arch` names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from flang_passes.tools.flang.failure import Failure

_OLDEST = 75
"""CUDA 13 builds for no older GPU."""
_FOR_PTX = (75, 80, 90)
"""PTX for one of these can be assembled for every later GPU."""


class Architectures(NamedTuple):
    names: list[str]
    """Such as `sm_90`. The program gets a cubin for each."""
    for_ptx: str
    """The one for which LLVM makes PTX."""

    @staticmethod
    def of(values: Iterable[str]) -> Architectures:
        names = list(dict.fromkeys(name for value in values for name in value.split(",")))
        oldest = min(map(_number, names))
        return Architectures(names, f"sm_{max(each for each in _FOR_PTX if each <= oldest)}")


def _number(name: str) -> int:
    found = re.fullmatch(r"sm_(\d+)[af]?", name)
    if found is None or int(found[1]) < _OLDEST:
        raise Failure(
            f"'--offload-arch={name}' names no NVIDIA GPU from sm_{_OLDEST} on;"
            " an A100 is sm_80, and an H100 is sm_90"
        )
    return int(found[1])
