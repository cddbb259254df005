"""The instructions that call the simulated driver, and where they are in the source."""

from __future__ import annotations

import os

from flang_passes.tools.sim.llvm import (
    LLVM,
    Module,
    Record,
    Value,
    address_space,
    annotation_of,
    text_of,
)

_WIDEST_ACCESS = 16
"""A GPU splits an access by its alignment, and needs each piece to be aligned."""


class Sites:
    def __init__(self, module: Module) -> None:
        self._module = module
        self.records: list[Record] = []
        """As `SiteEntry` of `driver.h`."""

    def add(self, instruction: Value, address: Value | None = None, alignment: int = 1) -> Value:
        """Gives the new site's number."""
        space = address_space(address) if address else 0
        self.records.append((*_location_of(instruction), min(alignment, _WIDEST_ACCESS), space))
        return self._module.integer(len(self.records) - 1, 32)


def calls_code_without_lines(call: Value) -> bool:
    """A fault in such code, as in the device library, is reported at the call."""
    callee = LLVM.GetCalledValue(call)
    if not LLVM.IsAFunction(callee) or LLVM.IsDeclaration(callee):
        return False
    return not LLVM.GetSubprogram(callee) and _location_of(call)[1] > 0


def _location_of(instruction: Value) -> tuple[str, int]:
    """What the optimizer hoisted has its line only in an annotation.

    What it merged has none, and takes that of a later neighbor, or of its function.
    """
    if not LLVM.GetDebugLocLine(instruction) and (place := annotation_of(instruction)):
        file, line, _column = place.rsplit(":", 2)
        return os.path.normpath(file), int(line)
    function = LLVM.GetBasicBlockParent(LLVM.GetInstructionParent(instruction))
    if not LLVM.GetSubprogram(function):
        return "", 0
    while instruction and not LLVM.GetDebugLocLine(instruction):
        instruction = LLVM.GetNextInstruction(instruction)
    located = instruction or function
    folder = text_of(LLVM.GetDebugLocDirectory, located)
    file = os.path.join(folder, text_of(LLVM.GetDebugLocFilename, located))
    return os.path.normpath(file), LLVM.GetDebugLocLine(located)
