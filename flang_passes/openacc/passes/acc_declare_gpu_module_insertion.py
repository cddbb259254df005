"""The pass `acc-declare-gpu-module-insertion`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, fortran, llvm
from flang_passes import Builder, Error, Pass, Report
from flang_passes import clone, discardable_attributes, erase_blocks, get_attribute, is_a, ops_in
from flang_passes import position_of, regions, set_attribute, symbol_name, symbols, walk
from flang_passes.openacc.utils.routines import GPU_MODULE

_DECLARE = "acc.declare"
# The attributes that only a definition has.
_OF_DEFINITION = {
    "fir.global": ("initVal", "linkName", "linkage"),
    "memref.global": ("initial_value",),
    "llvm.mlir.global": ("value", "linkage"),
}
# The tables that describe a derived type. Late in Flang's pipeline, `X` stands for the dot.
_TYPE_DESCRIPTION = re.compile(r"_Q(?!Q).*E[.X]")


@dataclass(frozen=True)
class AccDeclareGpuModuleInsertion(Pass):
    """Copy each global with `acc.declare` into the GPU module."""

    name = "acc-declare-gpu-module-insertion"

    cuda_unified: bool = False
    """The device uses the host's variables, so the GPU module only declares them."""

    def run(self, module: builtin.Module, report: Report) -> None:
        for variable in ops_in(module.entry_block):
            if _DECLARE in variable.attributes and (name := symbol_name(variable)) is not None:
                self._insert(module, variable, name)
                report.passed(variable, f"'{name}' is in the GPU module")
                report.count("globals inserted")

    def _insert(self, module: builtin.Module, variable: ir.Operation, name: str) -> None:
        device = fortran.gpu_module(module, GPU_MODULE)
        is_shared = self.cuda_unified and _is_shared_with_host(variable, name)
        if (copy := symbols(device).lookup(device, name)) is None:
            copy = clone(variable, Builder.at_end(device.entry_block).point)
        elif _structure(copy, is_shared) != _structure(variable, is_shared):
            message = f"not yet implemented: duplicate global symbol '{name}' in gpu module"
            raise Error(message, position_of(variable.location))
        elif _DECLARE not in copy.attributes:
            set_attribute(copy, _DECLARE, variable.attributes[_DECLARE])
        if is_shared:
            _make_declaration(copy)


def _is_shared_with_host(variable: ir.Operation, name: str) -> bool:
    """The device has a constant of its own, unless its address tells a dynamic type."""
    if get_attribute(variable, _DECLARE).parameters["dataClause"] == "acc_declare_device_resident":
        return False
    return not get_attribute(variable, "constant") or bool(_TYPE_DESCRIPTION.match(name))


def _structure(variable: ir.Operation, as_declaration: bool) -> list[object]:
    """Equal for globals that differ only in locations and discardable attributes."""
    ops = [variable] if as_declaration else walk(variable)
    ignored = _OF_DEFINITION.get(variable.name, ()) if as_declaration else ()
    numbers = {value: n for n, value in enumerate(r for op in ops for r in op.results)}
    structure: list[object] = []
    for op in ops:
        skipped = {*ignored, *discardable_attributes(op)}
        own = {name: value for name, value in op.attributes.items() if name not in skipped}
        structure.append((op.name, own, op.results.types, [numbers.get(v) for v in op.operands]))
    return structure


def _make_declaration(variable: ir.Operation) -> None:
    for name in _OF_DEFINITION.get(variable.name, ()):
        set_attribute(variable, name, None)
    if is_a(variable, llvm.MlirGlobal):
        set_attribute(variable, "linkage", "external")
    erase_blocks(*(block for region in regions(variable) for block in region))
