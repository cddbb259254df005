"""CUDA Fortran's shuffles and `ballot` need no USE, but Flang's module `cudadevice` lacks them."""

from __future__ import annotations

import re

from flang_passes.tools.flang.front_end.fortran.statements import Statement

_UNKNOWN = re.compile(r"error: .*'(__shfl(?:_up|_down|_xor)?|ballot)'")
_USE = "use __flang_py_warp_functions, only: "


def add_uses(source: Statement, messages: str) -> None:
    """Only for the names that Flang has refused, since a program may define its own."""
    for name in sorted(set(_UNKNOWN.findall(messages))):
        call = re.compile(rf"(?<![\w%]){name}\(")
        for unit in filter(_is_device_procedure, source.walk()):
            is_called = any(call.search(each.squeezed) for each in unit.walk_body())
            if is_called and all(each.text != _USE + name for each in unit.body):
                unit.set_body([unit.new(_USE + name), *unit.body])


def _is_device_procedure(statement: Statement) -> bool:
    return statement.kind == "unit" and "attributes(" in statement.squeezed
