"""The pass `cuf-duplicate-device-func`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import builtin, cuf, fortran, func
from flang_passes import AnyOp, Attribute, Builder, Error, Pass, Report, Symbol
from flang_passes import clone, entry_block, find, get_attribute, position_of, set_attribute
from flang_passes import symbols
from flang_passes.cuda.utils.device import (
    COPY_OF,
    DEVICE_ONLY,
    device_procedures,
    functions_reached,
    original_name,
    procedure_kind,
    set_procedure_kind,
)

_POLICY = "fir.allocation_policy"


@dataclass(frozen=True)
class CufDuplicateDeviceFunc(Pass):
    """Give device code its own copy of each procedure that the host has too."""

    name = "cuf-duplicate-device-func"

    def run(self, module: builtin.Module, report: Report) -> None:
        # OpenACC's passes copy its routines.
        reached = functions_reached(module, lambda _, f: "acc.routine_info" not in f.attributes)
        shared = [
            function
            for function in (*device_procedures(module), *reached)
            if procedure_kind(function) not in DEVICE_ONLY
            and entry_block(function.body) is not None
        ]
        copies = {function.sym_name: f"{function.sym_name}.device" for function in shared}
        missing = [f for f in shared if not _has_copy(f, copies[f.sym_name])]
        for function in missing:
            _copy(module, function, copies[function.sym_name])
            report.passed(function, f"'{function.sym_name}' has a device copy")
            report.count("functions copied")
        device_code: list[AnyOp] = [*device_procedures(module), *find(module, cuf.Kernel)]
        for code in device_code:
            fortran.redirect_references(code, copies)


def _has_copy(function: func.Func, name: str) -> bool:
    existing = symbols(function).lookup(function, name)
    if existing is not None and original_name(existing) != function.sym_name:
        problem = f"cannot create the device copy of this procedure: the symbol '{name}'"
        raise Error(f"{problem} is already taken", position_of(function.location))
    return existing is not None


def _copy(module: builtin.Module, function: func.Func, name: str) -> None:
    copy = clone(function, Builder.after(function).point)
    copy.sym_name = name
    set_procedure_kind(copy, "device")
    set_attribute(copy, COPY_OF, Symbol((function.sym_name,)))
    # A GPU thread has little stack. LLVM 22 has no such policy, and could not read one.
    if (policy := get_attribute(function, _POLICY) or get_attribute(module, _POLICY)) is not None:
        set_attribute(
            copy, _POLICY, Attribute(_POLICY, {**policy.parameters, "stack_arrays": False})
        )
