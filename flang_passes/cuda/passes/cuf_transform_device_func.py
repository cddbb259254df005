"""The pass `cuf-transform-device-func`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, cuf, fir, fortran, func, gpu
from flang_passes import AnyOp, Builder, Error, Pass, Report
from flang_passes import clone, entry_block, erase, find, is_a, move_to_end, ops_in, position_of
from flang_passes import set_attribute, symbols, to_attribute, to_value
from flang_passes.cuda.utils.device import (
    DEVICE_PROCEDURES,
    KERNELS,
    device_module,
    device_procedures,
    functions_reached,
    launch_limits,
    original_name,
    procedure_kind,
    set_procedure_kind,
)

# In the name of the global that lists the procedures bound to a type.
_BINDING_TABLE = ".v."
_FIRST_WITH_CLUSTERS = 90


@dataclass(frozen=True)
class CufTransformDeviceFunc(Pass):
    """Move kernels and device procedures to the GPU module, with what they call."""

    name = "cuf-transform-device-func"

    compute_capability: int = 0
    """That of the GPU. From 90 on, `launch_bounds` also limits the size of a cluster."""
    check_io_output_descriptor: bool = False
    """Refuse device code that prints through a descriptor, which the device's runtime cannot."""

    def run(self, module: builtin.Module, report: Report) -> None:
        host = module.entry_block
        for nested in ops_in(host, builtin.Module):
            _refuse_device_code(nested)
        procedures = device_procedures(module)
        originals = {f.sym_name: name for f in procedures if (name := original_name(f))}
        reached = functions_reached(module, lambda user, _: is_a(user, fir.Call, func.Call))
        helpers = [function for function in reached if function.sym_name not in originals.values()]
        device_code: list[AnyOp] = [*procedures, *find(module, cuf.Kernel), *helpers]
        _refuse_dispatch(device_code)
        if self.check_io_output_descriptor:
            _refuse_descriptor_output(device_code, report)
        bound = _bound_procedures(host)
        device = device_module(module)

        for function in [*helpers, *procedures]:
            name, kind = original_name(function) or function.sym_name, procedure_kind(function)
            has_body = entry_block(function.body) is not None
            if not _make_room(device, name, for_definition=has_body):
                report.missed(function, f"'{name}' is in the GPU module already")
                if function.sym_name in originals:
                    erase(function)
                continue
            builder = Builder.at_end(device.entry_block, function.location)
            if has_body and kind in DEVICE_PROCEDURES:
                self._define(builder, function, name)
            else:
                copy = clone(function, builder.point)
                if kind in KERNELS:
                    set_procedure_kind(copy, None)
                    _mark_as_kernel(copy)

            if entry_block(function.body) is not None or not has_body:
                report.passed(function, f"'{name}' is copied to the GPU module")
                report.count("functions copied")
                continue
            report.passed(function, f"'{name}' is moved to the GPU module")
            report.count("functions moved")
            # The runtime knows a kernel by its address on the host.
            if kind in KERNELS or function.sym_name in bound:
                _make_stub(function)
                move_to_end(function, host)
            else:
                erase(function)
        # Other files know a device copy by the name of its original.
        fortran.redirect_references(module, originals)

    def _define(self, builder: Builder, function: func.Func, name: str) -> None:
        """Make a `gpu.func`. It takes the function's body, unless the host needs that too."""
        kind = procedure_kind(function)
        new = fortran.gpu_function(builder, function, name, move=kind != "host_device")
        if kind in KERNELS:
            _mark_as_kernel(new)
        self._set_launch_bounds(new, function)

    def _set_launch_bounds(self, kernel: gpu.Func, function: func.Func) -> None:
        if not (bounds := launch_limits(function, "cuf.launch_bounds")):
            return
        threads = [to_value(bounds["maxTPB"]), 1, 1]
        if not 0 <= threads[0] < 1 << 31:
            message = f"'launch_bounds' cannot allow {threads[0]} threads in a block"
            raise Error(message, position_of(function.location))
        set_attribute(kernel, "nvvm.maxntid", to_attribute(threads, kernel.context, "array<i32>"))
        set_attribute(kernel, "nvvm.minctasm", bounds.get("minBPM"))
        if self.compute_capability >= _FIRST_WITH_CLUSTERS:
            set_attribute(kernel, "nvvm.cluster_max_blocks", bounds.get("upperBoundClusterSize"))


def _refuse_device_code(nested: builtin.Module) -> None:
    """Each module has a GPU module of its own, and the passes only make that of their anchor."""
    if find(nested, cuf.KernelLaunch, cuf.Kernel) or any(
        procedure_kind(function) in DEVICE_PROCEDURES for function in find(nested, func.Func)
    ):
        message = "a nested module has device code, and needs passes of its own"
        example = "--pass-pipeline='builtin.module(builtin.module(cuf-pipeline))'"
        raise Error(f"{message}: {example}", position_of(nested.location))


def _refuse_dispatch(code: list[AnyOp]) -> None:
    for call in (call for owner in code for call in find(owner, fir.Dispatch)):
        message = "device code cannot call a type-bound procedure by dynamic dispatch"
        raise Error(message, position_of(call.location))


def _refuse_descriptor_output(code: list[AnyOp], report: Report) -> None:
    for call in (call for owner in code for call in find(owner, fir.Call)):
        if call.callee == "_FortranAioOutputDescriptor":
            report.error(call, "descriptor I/O is not supported in device code")


def _bound_procedures(host: ir.Block) -> set[str]:
    """The names that binding tables refer to. Those stay on the host, and need a symbol there."""
    tables = [table for table in ops_in(host, fir.Global) if _BINDING_TABLE in table.sym_name]
    return {address.symbol.name for table in tables for address in find(table, fir.AddressOf)}


def _make_room(device: gpu.Module, name: str, *, for_definition: bool) -> bool:
    """Whether a name is free in the GPU module. A declaration gives way to the definition."""
    if (existing := symbols(device).lookup(device, name)) is None:
        return True
    declared = func.Func.of(existing)
    if for_definition and declared is not None and entry_block(declared.body) is None:
        erase(declared)
        return True
    return False


def _mark_as_kernel(function: func.AnyFunction) -> None:
    set_attribute(function, "gpu.kernel", to_attribute(True, function.context, "unit"))


def _make_stub(function: func.Func) -> None:
    signature = function.function_type
    builder = Builder.in_new_block(function.body, signature.inputs)
    results = [fir.Undefined.create(builder, result_type=t).result for t in signature.results]
    func.Return.create(builder, results)
