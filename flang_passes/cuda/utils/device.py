"""Which code and data are on the device, and the module that holds them."""

from __future__ import annotations

from collections.abc import Callable

from mlir import ir

from flang_passes import builtin, cuf, fir, fortran, func, gpu, types
from flang_passes import AnyOp, Symbol
from flang_passes import ancestors, enum_attribute, find, get_attribute, has_trait, has_uses, is_a
from flang_passes import ops_in, set_attribute, symbols, users

DEVICE_MODULE = "cuda_device_mod"

DEVICE_MEMORY = ("device", "managed", "constant")

KERNELS = ("global", "grid_global")
DEVICE_ONLY = (*KERNELS, "device")
DEVICE_PROCEDURES = (*DEVICE_ONLY, "host_device")

LEGAL_DIALECTS = ("fir", "arith", "gpu")
"""What the conversions leave as it is. They fold the ops of other dialects."""

COPY_OF = "cuf.device_copy_of"
_PROCEDURE_KIND = "cuf.proc_attr"


def procedure_kind(op: AnyOp) -> str | None:
    """What `attributes(...)` says of a function, or of the one that an op launches."""
    attribute = get_attribute(op, _PROCEDURE_KIND)
    return str(attribute.value) if getattr(attribute, "name", "") == "cuf.cuda_proc" else None


def set_procedure_kind(op: AnyOp, kind: str | None) -> None:
    set_attribute(op, _PROCEDURE_KIND, kind and enum_attribute("cuf.cuda_proc", kind))


def launch_limits(function: AnyOp, name: str) -> dict[str, ir.IntegerAttr]:
    """The parameters of a kernel's `cuf.launch_bounds` or `cuf.cluster_dims`, if it has that."""
    attribute = get_attribute(function, name)
    if getattr(attribute, "name", "") != name:
        return {}
    context = function.operation.context
    return {
        parameter: ir.IntegerAttr(ir.Attribute.parse(text, context))
        for parameter, text in attribute.parameters.items()
    }


def is_device_region(op: AnyOp) -> bool:
    """Whether all that is inside an op runs on the device only."""
    if is_a(op, func.Func):
        return procedure_kind(op) in DEVICE_ONLY
    return is_a(op, cuf.Kernel, gpu.Launch, gpu.Module) or has_trait(op, "OffloadRegionOpInterface")


def runs_on_device(op: AnyOp) -> bool:
    """False for a `host_device` procedure, except for its copy in the GPU module."""
    return any(map(is_device_region, ancestors(op)))


def is_device_variable(variable: fir.Global) -> bool:
    """Whether the runtime knows a device copy of a global by the address of the host's."""
    return variable.data_attr in DEVICE_MEMORY and not variable.constant


def is_managed_data(variable: fir.Global) -> bool:
    """Whether a global is itself in managed memory, and not just what it points to."""
    return variable.data_attr == "managed" and not isinstance(variable.type, types.Box)


def is_only_declared(address: fir.AddressOf) -> bool:
    """Flang declares every variable of a module in each procedure that uses the module."""
    uses = users(address.result)
    return len(uses) == 1 and is_a(uses[0], fir.Declare) and not has_uses(uses[0].result)


def find_device_module(module: AnyOp) -> gpu.Module | None:
    return fortran.find_gpu_module(module, DEVICE_MODULE)


def device_module(module: builtin.Module) -> gpu.Module:
    """The GPU module of a `builtin.module`, which is added if it has none."""
    return fortran.gpu_module(module, DEVICE_MODULE)


def original_name(function: AnyOp) -> str | None:
    """The host procedure of which `cuf-duplicate-device-func` made this copy, if it is one."""
    original = get_attribute(function, COPY_OF)
    return original.name if isinstance(original, Symbol) else None


def device_procedures(module: builtin.Module) -> list[func.Func]:
    """A `host_device` procedure is left out if it has a device copy: then it is host code."""
    functions = ops_in(module.entry_block, func.Func)
    copied = set(map(original_name, functions))
    return [
        f for f in functions if procedure_kind(f) in DEVICE_PROCEDURES and f.sym_name not in copied
    ]


def functions_reached(
    module: builtin.Module, follows: Callable[[ir.Operation, func.Func], bool]
) -> list[func.Func]:
    """The other functions that device code leads to, by the references that `follows` accepts."""
    procedures = device_procedures(module)
    code: list[AnyOp] = [*procedures, *find(module, cuf.Kernel)]
    seen, tables = set(procedures), symbols(module)
    reached = []
    for owner in code:
        for user, name in fortran.procedure_references(owner):
            function = tables.lookup(module, name, func.Func)
            if function is not None and function not in seen and follows(user, function):
                seen.add(function)
                reached.append(function)
                code.append(function)
    return reached
