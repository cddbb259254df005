"""The directives that have no region."""

from __future__ import annotations

from mlir import ir

from flang_passes import Builder, Report, Value, acc, erase, find
from flang_passes.backends.gpu.host import calls, maps, queues
from flang_passes.backends.gpu.host.remarks import report_moves

_DATA_ROUTINES = {
    "acc.enter_data": "data_enter",
    "acc.exit_data": "data_exit",
    "acc.update": "data_update",
}
# The values of `acc_device_kind`.
_DEVICE_TYPES = {"default": 1, "star": 1, "host": 2, "multicore": 2, "nvidia": 4, "radeon": 5}
_CURRENT_TYPE = 10


def lower(module: ir.Operation, report: Report) -> None:
    moves: list[acc.EnterData | acc.ExitData | acc.Update]
    moves = find(module, acc.EnterData, acc.ExitData, acc.Update)
    for move in moves:
        builder, clauses = queues.builder_under(move.if_cond, move), maps.clauses_of(move)
        report_moves(report, move, clauses)
        queue, where = queues.start(builder, move), calls.position(builder)
        arguments = maps.arguments(builder, clauses)
        calls.call(builder, _DATA_ROUTINES[move.name], where, *arguments, queue)
        erase(move)
    for wait in find(module, acc.Wait):
        queues.start(queues.builder_under(wait.if_cond, wait), wait)
        erase(wait)
    for setting in find(module, acc.Set):
        _set(queues.builder_under(setting.if_cond, setting), setting)
        erase(setting)
    switches: list[acc.Init | acc.Shutdown] = find(module, acc.Init, acc.Shutdown)
    for switch in switches:
        builder, routine = queues.builder_under(switch.if_cond, switch), switch.name[len("acc.") :]
        for type in switch.device_types or ["none"]:
            device = _type(type), _number(switch.device_num)
            calls.call(builder, routine, calls.position(builder), *device)
        erase(switch)


def _set(builder: Builder, setting: acc.Set) -> None:
    where, type = calls.position(builder), _type(setting.device_type)
    if setting.device_num is not None:
        calls.call(builder, "set_device_num", where, type, setting.device_num)
    elif type != _CURRENT_TYPE:
        calls.call(builder, "set_device_type", where, type)
    if setting.default_async is not None:
        calls.call(builder, "set_default_async", where, setting.default_async)


def _type(name: str | None) -> int:
    return _DEVICE_TYPES.get(name or "none", _CURRENT_TYPE)


def _number(device: Value | None) -> calls.Word:
    return queues.CURRENT_DEVICE if device is None else device
