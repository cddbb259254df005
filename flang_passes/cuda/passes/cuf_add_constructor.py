"""The pass `cuf-add-constructor`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import arith, builtin, cuf, fir, fortran, gpu, llvm, types
from flang_passes import Builder, Pass, Report, Symbol, Value
from flang_passes import entry_block, find, ops_in, symbols
from flang_passes.cuda.utils.device import (
    DEVICE_MEMORY,
    DEVICE_MODULE,
    find_device_module,
    is_managed_data,
)
from flang_passes.cuda.utils.sizes import size_of

_CONSTRUCTOR = "__cudaFortranConstructor"
_REGISTER_ALLOCATOR = f"{fortran.RUNTIME_PREFIX}CUFRegisterAllocator"
_PROCEDURE = types.llvm_function()


@dataclass(frozen=True)
class CufAddConstructor(Pass):
    """Add the function that, at start-up, registers allocators, kernels and device variables."""

    name = "cuf-add-constructor"

    def run(self, module: builtin.Module, report: Report) -> None:
        if (existing := symbols(module).lookup(module, _CONSTRUCTOR)) is not None:
            report.missed(existing, "the module has its constructor already")
            return
        host, device = module.entry_block, find_device_module(module)
        variables = [] if device is None else _variables_to_register(host, device, report)

        outside = Builder.at_end(host)
        if symbols(module).lookup(module, _REGISTER_ALLOCATOR) is None:
            llvm.Func.create(
                outside,
                sym_name=_REGISTER_ALLOCATOR,
                function_type=_PROCEDURE,
                sym_visibility="private",
            )
        constructor = llvm.Func.create(
            outside, sym_name=_CONSTRUCTOR, function_type=_PROCEDURE, linkage="internal"
        )
        builder = Builder.in_new_block(constructor.body)
        llvm.Call.create(builder, callee=_REGISTER_ALLOCATOR, op_bundle_sizes=[])
        if device is not None:
            _register(builder, module, device, variables, report)
        llvm.Return.create(builder)
        no_data = ir.Attribute.parse("#llvm.zero", builder.context)
        llvm.MlirGlobalCtors.create(outside, ctors=[_CONSTRUCTOR], priorities=[0], data=[no_data])


def _variables_to_register(host: ir.Block, device: gpu.Module, report: Report) -> list[fir.Global]:
    variables = []
    for variable in ops_in(host, fir.Global):
        if variable.data_attr not in DEVICE_MEMORY:
            continue
        name = fir.source_name(variable.sym_name)
        if variable.init_val is None and entry_block(variable.region) is None:
            report.missed(variable, f"'{name}' is not registered: another file defines it")
        # Flang marks a kernel's own parameters as `device`. LLVM registers those, to no effect.
        elif not variable.constant and symbols(device).lookup(device, variable.sym_name) is None:
            report.missed(variable, f"'{name}' is not registered: it is not in the GPU module")
        else:
            variables.append(variable)
    return variables


def _register(
    builder: Builder,
    module: builtin.Module,
    device: gpu.Module,
    variables: list[fir.Global],
    report: Report,
) -> None:
    kernels = [f for f in ops_in(device.entry_block, gpu.Func) if "gpu.kernel" in f.attributes]
    # CUDA refuses an empty module. A `cuf.kernel` has yet to be outlined into this one.
    if not (kernels or variables or find(module, cuf.Kernel)):
        report.missed(device, "the GPU module is not registered: it has no kernel or variable")
        return
    handle = cuf.RegisterModule.create(builder, name_=DEVICE_MODULE).result
    for kernel in kernels:
        cuf.RegisterKernel.create(builder, handle, name_=Symbol((DEVICE_MODULE, kernel.sym_name)))
        report.passed(kernel, f"the kernel '{kernel.sym_name}' is registered")
        report.count("kernels registered")
    for variable in variables:
        _register_variable(builder, handle, variable)
        report.passed(variable, f"'{fir.source_name(variable.sym_name)}' is registered")
        report.count("variables registered")


def _register_variable(builder: Builder, handle: Value, variable: fir.Global) -> None:
    routine = "CUFRegisterManagedVariable" if is_managed_data(variable) else "CUFRegisterVariable"
    fortran.declare_routine(builder, routine)
    name = fortran.string_literal(builder, variable.sym_name + "\0")
    size = arith.constant(builder, _registered_size(variable))
    address = fir.address_of(builder, variable)
    fortran.call_runtime(builder, routine, handle, address, name, size)


def _registered_size(variable: fir.Global) -> int:
    """As in LLVM, a scalar of derived type ends with its last component, without padding."""
    type = variable.type
    if not isinstance(type, types.Record) or type.packed:
        return size_of(variable, type).bytes
    end = 0
    for size in (size_of(variable, field) for _, field in type.fields):
        end = fortran.align_up(end, size.alignment) + size.stride
    return end
