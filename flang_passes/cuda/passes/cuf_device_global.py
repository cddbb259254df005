"""The pass `cuf-device-global`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, cuf, fir, fortran, func, types
from flang_passes import AnyOp, Builder, Pass, Report
from flang_passes import clone, find, ops_in, symbols, type_of
from flang_passes.cuda.utils.device import (
    DEVICE_PROCEDURES,
    device_module,
    is_device_variable,
    is_only_declared,
    procedure_kind,
)


@dataclass(frozen=True)
class CufDeviceGlobal(Pass):
    """Copy device variables, and the globals that device code uses, to the GPU module."""

    name = "cuf-device-global"

    gpu_functions: bool = False
    """Also copy what is used by code that is in the GPU module already. LLVM 22 does not."""

    def run(self, module: builtin.Module, report: Report) -> None:
        device = device_module(module)
        variables = {v.sym_name: v for v in ops_in(module.entry_block, fir.Global)}
        code: list[AnyOp] = [device] if self.gpu_functions else []
        code += [f for f in find(module, func.Func) if procedure_kind(f) in DEVICE_PROCEDURES]
        code += find(module, cuf.Kernel)

        pending = [name for owner in code for name in _names_used_in(owner)]
        for name, variable in variables.items():
            if is_device_variable(variable):
                pending += [name, *_type_descriptors(variable.type)]
            elif _is_constant_table(variable):
                pending.append(name)
        needed = set()
        while pending:
            if (name := pending.pop()) in variables and name not in needed:
                needed.add(name)
                pending += _names_used_in(variables[name])

        for name, variable in variables.items():
            if name not in needed:
                continue
            if symbols(device).lookup(device, name) is not None:
                report.missed(variable, f"'{name}' is in the GPU module already")
                continue
            clone(variable, Builder.at_end(device.entry_block).point)
            report.passed(variable, f"'{name}' is copied to the GPU module")
            report.count("globals copied")


def _is_constant_table(variable: fir.Global) -> bool:
    return variable.constant and isinstance(variable.init_val, ir.DenseElementsAttr)


def _names_used_in(owner: AnyOp) -> Iterator[str]:
    """The globals that code refers to, or will once its descriptors are lowered."""
    ops: list[fir.AddressOf | fir.Embox] = find(owner, fir.AddressOf, fir.Embox)
    for op in ops:
        if isinstance(op, fir.Embox):
            yield from _type_descriptors(type_of(op.memref))
        elif not is_only_declared(op):
            yield op.symbol.name


def _type_descriptors(type: types.Type) -> list[str]:
    record = types.element_type(types.unwrap_ref(type))
    return fortran.type_descriptor_names(record.symbol) if isinstance(record, types.Record) else []
