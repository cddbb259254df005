"""The functions of runtime/cuda/warp_functions.CUF, as ops of NVVM."""

from __future__ import annotations

from flang_passes import arith, fir, fortran, func, gpu, nvvm, types
from flang_passes import Builder, Value
from flang_passes import defining_op, erase, find, ops_in, replace, type_of

_SHUFFLE, _BALLOT = "__flang_py_shfl_", "__flang_py_ballot_"
_WARP_SIZE, _ALL_LANES = 32, -1


def lower(code: gpu.Module) -> None:
    for call in find(code, fir.Call):
        name, builder = fir.callee_name(call) or "", Builder.before(call)
        if name.startswith(_SHUFFLE):
            kind = name.removeprefix(_SHUFFLE).partition("_")[0]
            replace(call, _shuffle(builder, kind, *call.args))
        elif name.startswith(_BALLOT):
            replace(call, _ballot(builder, *call.args))
    functions = ops_in(code.entry_block, func.Func)
    erase(*(f for f in functions if f.sym_name.startswith((_SHUFFLE, _BALLOT))))


def _int(builder: Builder, number: int) -> Value:
    return arith.constant(builder, number, types.I32)


def _ballot(builder: Builder, predicate: Value) -> Value:
    number = fir.convert(builder, predicate, types.I32)
    holds, lanes = arith.compare(builder, "ne", number, _int(builder, 0)), _int(builder, _ALL_LANES)
    return nvvm.VoteSync.create(builder, lanes, holds, kind="ballot", result_type=types.I32).result


def _shuffle(builder: Builder, kind: str, value: Value, lane: Value, width: Value) -> Value:
    if kind == "idx":  # Fortran counts from 1.
        lane = arith.Subi.create(builder, lane, _int(builder, 1)).result
    # PTX takes the bits that number a lane's segment, and below them the last lane to read from.
    segment = arith.Subi.create(builder, _int(builder, _WARP_SIZE), _width(builder, width)).result
    limits = arith.Shli.create(builder, segment, _int(builder, 8)).result
    if kind != "up":
        limits = arith.Ori.create(builder, limits, _int(builder, _WARP_SIZE - 1)).result

    def move(word: Value) -> Value:
        lanes = _int(builder, _ALL_LANES)
        shuffle = nvvm.ShflSync.create(
            builder, lanes, word, lane, limits, kind=kind, result_type=word.type
        )
        return shuffle.result

    if type_of(value) not in (types.I64, types.F64):
        return move(value)
    bits = arith.Bitcast.create(builder, value, result_type=types.I64).result
    half = arith.constant(builder, 32, types.I64)
    low, high = (
        arith.Extui.create(
            builder, move(fir.convert(builder, part, types.I32)), result_type=types.I64
        ).result
        for part in (bits, arith.Shrui.create(builder, bits, half).result)
    )
    bits = arith.Ori.create(builder, low, arith.Shli.create(builder, high, half).result).result
    return arith.Bitcast.create(builder, bits, result_type=value.type).result


def _width(builder: Builder, optional: Value) -> Value:
    whole_warp = _int(builder, _WARP_SIZE)
    if defining_op(optional, fir.Absent):
        return whole_warp
    is_present = fir.IsPresent.create(builder, optional).result
    default = fortran.in_memory(builder, whole_warp)
    return fir.load(builder, arith.Select.create(builder, is_present, optional, default).result)
