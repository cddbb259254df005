"""Which code and data are on the device, and the module that holds them."""

from __future__ import annotations

from mlir import ir

from flang_passes import builtin, cuf, fir, func, gpu
from flang_passes import AnyOp, Builder, Error
from flang_passes import add_block, ancestors, enum_attribute, get_attribute, has_trait, is_a
from flang_passes import position_of, set_attribute, symbols, to_attribute

DEVICE_MODULE = "cuda_device_mod"

DEVICE_MEMORY = ("device", "managed", "constant")

KERNELS = ("global", "grid_global")
DEVICE_ONLY = (*KERNELS, "device")
DEVICE_PROCEDURES = (*DEVICE_ONLY, "host_device")

LEGAL_DIALECTS = ("fir", "arith", "gpu")
"""What the conversions leave as it is. They fold the ops of other dialects."""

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


def find_device_module(module: AnyOp) -> gpu.Module | None:
    if (found := symbols(module).lookup(module, DEVICE_MODULE)) is None:
        return None
    if (device := gpu.Module.of(found)) is None:
        raise Error(f"'{DEVICE_MODULE}' must be a 'gpu.module'", position_of(found.location))
    return device


def device_module(module: builtin.Module) -> gpu.Module:
    """The GPU module of a `builtin.module`, which is added if it has none."""
    if (device := find_device_module(module)) is None:
        builder = Builder.at_end(module.entry_block)
        set_attribute(module, "gpu.container_module", to_attribute(True, builder.context, "unit"))
        device = gpu.Module.create(builder, sym_name=DEVICE_MODULE)
        add_block(device.body_region)
    return device
