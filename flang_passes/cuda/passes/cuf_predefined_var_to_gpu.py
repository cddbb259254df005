"""The pass `cuf-predefined-var-to-gpu`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.cuda.utils.device import DEVICE_PROCEDURES, procedure_kind
from flang_passes.dialects import arith, fir, func, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.fortran.temporaries import temporary
from flang_passes.ir import Value
from flang_passes.ir.editing import erase, replace
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.traversal import defining_op, entry_block, find, has_uses, users
from flang_passes.pass_manager.base import Pass, Report

_PREFIX = "_QM__fortran_builtinsE__builtin_"
# The register behind each variable, and whether it is an index, which Fortran counts from 1.
_REGISTERS = {
    f"{_PREFIX}threadidx": ("tid", True),
    f"{_PREFIX}blockidx": ("ctaid", True),
    f"{_PREFIX}griddim": ("nctaid", False),
    f"{_PREFIX}blockdim": ("ntid", False),
}
_KERNELS_IN_HOST_CODE = ("cuf.kernel", "acc.parallel", "acc.serial", "acc.kernels")


@dataclass(frozen=True)
class CufPredefinedVarToGpu(Pass):
    """Read `threadIdx`, `blockIdx`, `blockDim` and `gridDim` from the GPU's registers."""

    name = "cuf-predefined-var-to-gpu"
    anchor = "func.func"

    def run(self, function: ir.Operation, report: Report) -> None:
        if procedure_kind(function) not in DEVICE_PROCEDURES:
            # Host code has these variables where a device procedure was inlined.
            for kernel in find(function, *_KERNELS_IN_HOST_CODE):
                if declares := _predefined_variables(kernel):
                    _rewrite(kernel.regions[0].blocks[0], declares, report)
        elif (entry := entry_block(func.Func(function).body)) is not None:
            _rewrite(entry, _predefined_variables(function), report)


def _predefined_variables(root: ir.Operation) -> list[fir.AnyDeclare]:
    return [declare for declare in find(root, fir.AnyDeclare) if declare.uniq_name in _REGISTERS]


def _rewrite(entry: ir.Block, declares: list[fir.AnyDeclare], report: Report) -> None:
    builder = Builder.at_start(entry)
    one = arith.constant(builder, 1, types.I32)
    values: dict[str, list[Value]] = {name: [] for name in _REGISTERS}
    for name, (register, is_index) in _REGISTERS.items():
        for axis in "xyz":
            value = _integer_op(builder, f"nvvm.read.ptx.sreg.{register}.{axis}")
            values[name].append(
                _integer_op(builder, "arith.addi", value, one) if is_index else value
            )
    for declare in declares:
        _replace_variable(declare, values[declare.uniq_name], report)


def _integer_op(builder: Builder, name: str, *operands: Value) -> Value:
    return builder.create_alike(
        (name, "i32"), operands, lambda: builder.create(name, operands, results=[types.I32])
    ).result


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
    slot = temporary(builder, dim3)
    for index, value in enumerate(components):
        field = fir.CoordinateOf.create(
            builder,
            slot,
            base_type=slot.type,
            field_indices=[index],
            result_type=types.reference_to(types.I32),
        )
        fir.store(builder, value, field.result)
    return slot
