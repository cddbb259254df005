"""`sum`, `maxval` and `minval` of device data, which `cudafor` declares as functions."""

from __future__ import annotations

import re

from mlir import ir

from flang_passes import acc, builtin, fir, fortran, func, hlfir, types
from flang_passes import Builder, InvalidOperation, Report
from flang_passes import defining_op, enclosing, erase, find, has_uses, is_erased, move_before
from flang_passes import ops_in, replace, replace_uses, type_of
from flang_passes.backends.gpu.cuda_fortran.kernel_loops.constructs import enclose
from flang_passes.cuda.utils.device import procedure_kind, runs_on_device
from flang_passes.openacc.passes.acc_parallelize_kernels import intrinsics
from flang_passes.openacc.utils.device_data import is_device_value

_SPECIFIC = re.compile(r"_QP__flang_py_(sum|maxval|minval)_[irc][48]")
_INTRINSICS: dict[str, type[hlfir.Sum | hlfir.Maxval | hlfir.Minval]] = {
    "sum": hlfir.Sum,
    "maxval": hlfir.Maxval,
    "minval": hlfir.Minval,
}


def convert(module: builtin.Module, report: Report) -> None:
    declarations = [
        f for f in ops_in(module.entry_block, func.Func) if _SPECIFIC.fullmatch(f.sym_name)
    ]
    for call in find(module, fir.Call) if declarations else ():
        if specific := _SPECIFIC.fullmatch(fir.callee_name(call) or ""):
            _convert_call(call, specific[1])
            report.count("array reductions converted")
    erase(*declarations)


def _convert_call(call: fir.Call, name: str) -> None:
    any_rank, _, stream = call.args
    cast = defining_op(any_rank, fir.Convert)
    array = any_rank if cast is None else cast.value
    if not getattr(types.unwrap_ref(type_of(array)), "shape", None):
        raise InvalidOperation(call, f"needs an array of known rank for '{name}'")
    function = enclosing(call, func.Func)
    is_host_code = not runs_on_device(call) and procedure_kind(function or call) != "host_device"
    reduction = _INTRINSICS[name].create(Builder.before(call), array, result_type=call.result.type)
    replace(call, reduction.result)
    if cast is not None and not has_uses(cast.result):
        erase(cast)
    if is_host_code and is_device_value(array):
        enclose(intrinsics.expand(reduction.operation), stream)
        if not is_erased(reduction):  # It is still asked about an array without a finite value.
            _run_on_one_thread(reduction.operation)


def _run_on_one_thread(op: ir.Operation) -> None:
    builder = Builder.before(op)
    result = fortran.temporary(builder, op.result.type)
    end = acc.Terminator.create(Builder.in_new_block(acc.Kernels.create(builder).region))
    replace_uses(op.result, fir.load(builder, result))
    move_before(op, end)
    fir.store(Builder.before(end), op.result, result)
