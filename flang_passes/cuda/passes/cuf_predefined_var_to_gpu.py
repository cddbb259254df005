"""The pass `cuf-predefined-var-to-gpu`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, arith, cuf, fir, fortran, func, nvvm, types
from flang_passes import Builder, InvalidOperation, Op, Pass, Report, Value
from flang_passes import defining_op, entry_block, erase, find, has_uses, replace, type_of, users
from flang_passes.cuda.utils.device import DEVICE_PROCEDURES, procedure_kind

_PREFIX = "_QM__fortran_builtinsE__builtin_"
_THREAD, _BLOCK, _GRID_SIZE, _BLOCK_SIZE = (
    _PREFIX + name for name in ("threadidx", "blockidx", "griddim", "blockdim")
)
_REGISTERS = {
    _THREAD: (nvvm.ReadPtxSregTidX, nvvm.ReadPtxSregTidY, nvvm.ReadPtxSregTidZ),
    _BLOCK: (nvvm.ReadPtxSregCtaidX, nvvm.ReadPtxSregCtaidY, nvvm.ReadPtxSregCtaidZ),
    _GRID_SIZE: (nvvm.ReadPtxSregNctaidX, nvvm.ReadPtxSregNctaidY, nvvm.ReadPtxSregNctaidZ),
    _BLOCK_SIZE: (nvvm.ReadPtxSregNtidX, nvvm.ReadPtxSregNtidY, nvvm.ReadPtxSregNtidZ),
}


@dataclass(frozen=True)
class CufPredefinedVarToGpu(Pass):
    """Read `threadIdx`, `blockIdx`, `blockDim` and `gridDim` from the GPU's registers."""

    name = "cuf-predefined-var-to-gpu"

    def run(self, function: func.Func, report: Report) -> None:
        if procedure_kind(function) not in DEVICE_PROCEDURES:
            # Host code has these variables where a device procedure was inlined.
            kernels: list[Op] = find(function, cuf.Kernel, acc.ComputeConstruct)
            for kernel in kernels:
                if declares := _predefined_variables(kernel):
                    _rewrite(kernel.entry_block, declares, report)
        elif (entry := entry_block(function.body)) is not None:
            _rewrite(entry, _predefined_variables(function), report)


def _predefined_variables(root: Op) -> list[fir.AnyDeclare]:
    return [declare for declare in find(root, fir.AnyDeclare) if declare.uniq_name in _REGISTERS]


def _rewrite(entry: ir.Block, declares: list[fir.AnyDeclare], report: Report) -> None:
    builder = Builder.at_start(entry)
    one = arith.constant(builder, 1, types.I32)
    values: dict[str, list[Value]] = {name: [] for name in _REGISTERS}
    for name, registers in _REGISTERS.items():
        for register in registers:
            value = builder.create(register.spec.name).result
            if name in (_THREAD, _BLOCK):  # Fortran counts from 1.
                value = arith.Addi.create(builder, value, one).result
            values[name].append(value)
    for declare in declares:
        _replace_variable(declare, values[declare.uniq_name], report)


def _replace_variable(declare: fir.AnyDeclare, components: list[Value], report: Report) -> None:
    record = types.pointee(type_of(declare.memref))
    if not isinstance(record, types.Record) or [t for _, t in record.fields] != [types.I32] * 3:
        raise InvalidOperation(declare, "declares a predefined variable that is not a dim3")
    name = declare.uniq_name.removeprefix(_PREFIX)
    if any(map(has_uses, declare.results)):
        report.passed(declare, f"'{name}' is read from registers")
        report.count("variables read from registers")
    for field in users(declare.results[0], fir.CoordinateOf):
        if field.field_indices in ([0], [1], [2]):
            for load in users(field.result, fir.Load):
                replace(load, components[field.field_indices[0]])
            if not has_uses(field.result):
                erase(field)

    source = defining_op(declare.memref, fir.AddressOf)
    if any(map(has_uses, declare.results)):
        report.passed(declare, f"'{name}' is copied to the stack, since its address is used")
        declare.memref = _copy_on_stack(Builder.before(declare), record, components)
    else:
        erase(declare)
    if source is not None and not has_uses(source.result):
        erase(source)


def _copy_on_stack(builder: Builder, dim3: types.Record, components: list[Value]) -> Value:
    slot = fortran.temporary(builder, dim3)
    for index, value in enumerate(components):
        fir.store(builder, value, fir.field_address(builder, slot, index))
    return slot
