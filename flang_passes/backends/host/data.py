"""Data, queues and devices. The host is its own device, and does each piece of work at once."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, func, types
from flang_passes import Builder
from flang_passes import call_graph, clause_arguments, declare_function, erase, erase_arguments
from flang_passes import find, has_uses, inline_body, replace, replace_uses

_HOST_DEVICE_TYPES = (1, 2, 10)
"""`acc_device_default`, `acc_device_host` and `acc_device_current` of the module `openacc`."""


def remove_data_management(module: ir.Operation) -> None:
    """Afterwards all code, that of compute regions too, uses the host's variables directly."""
    erase(*find(module, acc.GlobalCtor, acc.GlobalDtor))
    actions = [f for f in find(module, func.Func) if "acc.declare_action" in f.attributes]
    erase(*(call for action in actions for call in call_graph(module).calls_of(action)))
    erase(*actions)

    for setting in find(module, acc.Set):
        _set_default_queue(setting)
    for query in find(module, acc.OnDevice):
        answer_on_device(query, _HOST_DEVICE_TYPES)
    for construct in find(module, acc.Data, acc.HostData, acc.Declare):
        inline_body(construct)
    for environment in find(module, acc.KernelEnvironment):
        inline_body(environment)
    directives = "enter_data exit_data update wait init set shutdown declare_enter declare_exit"
    erase(
        *find(module, *(f"acc.{name}" for name in directives.split())), *find(module, acc.DataExit)
    )
    use_host_variables(module)
    for region in find(module, acc.ComputeRegion):
        for pairs in clause_arguments(region).values():
            for operand, argument in pairs:
                replace_uses(argument, operand)
        erase_arguments(region.entry_block, region.entry_block.arguments)


def use_host_variables(module: ir.Operation) -> None:
    """Put each variable in the place of its data clause."""
    entries: list[acc.DataEntry | acc.MapInfo] = find(module, acc.DataEntry, acc.MapInfo)
    for entry in entries:
        if not isinstance(entry, acc.RecipeClause):
            replace(entry, fir.convert(Builder.before(entry), entry.var, entry.result.type))


def remove_declarations(module: ir.Operation) -> None:
    """Erase the ops that only describe something."""
    erase(*find(module, acc.Routine))
    for width in find(module, acc.ParWidth):
        if not has_uses(width.result):
            erase(width)
        elif width.launch_arg is not None:
            replace(width, width.launch_arg)
    erase(*(bounds for bounds in find(module, acc.Bounds) if not has_uses(bounds.result)))


def _set_default_queue(setting: acc.Set) -> None:
    """No work waits in a queue, but the program can ask which one is the default."""
    if setting.default_async is None:
        return
    builder = Builder.before(setting)
    if setting.if_cond is not None:
        builder = Builder.at_start(fir.if_then(builder, setting.if_cond).entry_block)
    queue = fir.alloca(builder, types.I32)
    fir.store(builder, fir.convert(builder, setting.default_async, types.I32), queue)
    routine = declare_function(setting, "_QPacc_set_default_async", [types.reference_to(types.I32)])
    fir.call(builder, routine.sym_name, [queue])


def answer_on_device(query: acc.OnDevice, device_types: tuple[int, ...]) -> None:
    builder, asked = Builder.before(query), query.device_type
    answer, *others = (
        arith.compare(builder, "eq", asked, arith.constant(builder, number, asked.type))
        for number in device_types
    )
    for other in others:
        answer = arith.Ori.create(builder, answer, other).result
    replace(query, fir.convert(builder, answer, query.result.type))
