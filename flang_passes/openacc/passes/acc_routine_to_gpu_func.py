"""The pass `acc-routine-to-gpu-func`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import acc, builtin, fortran, func, gpu
from flang_passes import SYMBOL_TABLES, Builder, Error, Pass, Report
from flang_passes import clone, clone_without_regions, entry_block, erase, erase_blocks, find
from flang_passes import get_attribute, ops_in, position_of, set_attribute, symbols
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.device_data import is_valid_on_device
from flang_passes.openacc.utils.policy import ParLevel
from flang_passes.openacc.utils.remarks import emit_remark
from flang_passes.openacc.utils.routines import (
    GPU_MODULE,
    ROUTINE_INFO,
    SPECIALIZED,
    binding_of,
    host_name,
)


@dataclass(frozen=True)
class AccRoutineToGpuFunc(Pass):
    """Move the device copies of routines to the GPU module, with what they call."""

    name = "acc-routine-to-gpu-func"

    device_type: DeviceType = "none"
    """Clauses after `device_type` with this name are preferred to the general ones."""

    def run(self, module: builtin.Module, report: Report) -> None:
        if not ops_in(module.entry_block, acc.Routine):
            return
        routines: dict[func.Func, acc.Routine] = {}
        bind_targets = set()
        for routine in find(module, acc.Routine, skip=SYMBOL_TABLES):
            if binding := binding_of(routine, self.device_type):
                bind_targets.add(binding.name)
                continue
            function = symbols(module).lookup(module, routine.func_name.name, func.Func)
            emit_remark(report, function or routine, self.name, self._remark(routine))
            if function is not None:
                routines.setdefault(function, routine)

        needed = _with_callees(list(routines), bind_targets)
        device = fortran.gpu_module(module, GPU_MODULE)
        there_before = {function for function in needed if _is_defined_in(device, function)}
        names = {f.sym_name: name for f in needed if (name := host_name(f))}
        for function in needed:
            if function in there_before:
                report.missed(function, f"'{function.sym_name}' is in the GPU module already")
            else:
                _copy_to(device, function, names, is_routine=function in routines)
                report.count("functions copied")

        fortran.redirect_references(module, names, skip=SYMBOL_TABLES)
        for routine in routines.values():
            routine.func_name = names.get(routine.func_name.name, routine.func_name)
        _remove_from_host(module, [f for f, r in routines.items() if r.nohost or host_name(f)])

    def _remark(self, routine: acc.Routine) -> str:
        is_seq = Clauses(routine, self.device_type).routine_level() is ParLevel.SEQ
        return f"Generating{' implicit' * routine.implicit} acc routine{' seq' * is_seq}"


def _with_callees(routines: list[func.Func], bind_targets: set[str]) -> list[func.Func]:
    """Each routine, followed by the other functions that it leads to."""
    covered = {name for function in routines for name in (function.sym_name, host_name(function))}
    needed = []
    for routine in routines:
        reached = [routine]
        for caller in reached:
            if caller is not routine and ROUTINE_INFO in caller.attributes:
                continue  # It is only declared on the device.
            for user, symbol in fortran.procedure_references(caller):
                function = symbols(user).lookup(user, symbol, func.Func)
                if function is None or function.sym_name in covered:
                    continue
                if not _may_be_called(function, bind_targets):
                    message = "not yet implemented: Unsupported call in acc routine"
                    raise Error(message, position_of(user.location))
                covered.add(function.sym_name)
                reached.append(function)
        needed += reached
    return needed


def _may_be_called(function: func.Func, bind_targets: set[str]) -> bool:
    name = function.sym_name
    is_there = symbols(function).lookup(function, (GPU_MODULE, name)) is not None
    return is_there or name in bind_targets or is_valid_on_device(function.operation)


def _is_defined_in(device: gpu.Module, function: func.Func) -> bool:
    """A declaration in the GPU module does not count if this function can define it."""
    existing = symbols(device).lookup(device, host_name(function) or function.sym_name)
    if existing is None:
        return False
    return not _is_declaration(func.Func.of(existing)) or _is_declaration(function)


def _is_declaration(function: func.Func | None) -> bool:
    return function is not None and entry_block(function.body) is None


def _copy_to(
    device: gpu.Module, function: func.Func, names: dict[str, str], *, is_routine: bool
) -> None:
    builder, table = Builder.at_end(device.entry_block, function.location), symbols(device)
    name = names.get(function.sym_name, function.sym_name)
    declared = table.lookup(device, name, func.Func)
    if declared is not None and _is_declaration(declared):
        erase(declared)

    if _is_declaration(function):
        clone(function, builder.point)
    elif ROUTINE_INFO in function.attributes and not is_routine:
        # It is bound to another name, so its body is host code.
        func.Func(clone_without_regions(function, builder.point)).sym_visibility = "private"
    else:
        copy = fortran.gpu_function(builder, function, table.unique_name(device, name), move=False)
        set_attribute(copy, SPECIALIZED, get_attribute(function, SPECIALIZED))
        fortran.redirect_references(copy, names)


def _remove_from_host(module: builtin.Module, functions: list[func.Func]) -> None:
    """One that a compute region still calls stays as a declaration, so that the IR is valid."""
    for function in functions:
        erase_blocks(*function.body)
    references = fortran.procedure_references(module, SYMBOL_TABLES) if functions else []
    named = {symbol.name for _, symbol in references}
    for function in functions:
        name = host_name(function) or function.sym_name
        holder = symbols(module).lookup(module, name)
        if name in named and (holder is None or holder == function.operation):
            function.sym_name, function.sym_visibility = name, "private"
        else:
            erase(function)
