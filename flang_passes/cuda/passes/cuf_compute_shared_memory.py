"""The pass `cuf-compute-shared-memory`."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd

from mlir import ir

from flang_passes import arith, builtin, cuf, fir, fortran, gpu, types
from flang_passes import Builder, Pass, Report, Value
from flang_passes import defining_op, dominance, find, inputs_of, is_a, is_effect_free, move_after
from flang_passes import ops_in, symbols
from flang_passes.cuda.utils.device import device_module
from flang_passes.cuda.utils.sizes import fixed_part, product, run_time_factors, size_of

# `cuf-gpu-convert-to-llvm` finds a variable's global by name: the function's, this, and for a
# static variable its own.
_INFIX = "__shared_mem__"


@dataclass(frozen=True)
class CufComputeSharedMemory(Pass):
    """Give each shared variable a global of the GPU module, and its offset in that."""

    name = "cuf-compute-shared-memory"

    align: bool = False
    """Order automatic arrays so that each is aligned, or fail. LLVM 22 keeps their order."""

    def run(self, module: builtin.Module, report: Report) -> None:
        for function in ops_in(device_module(module).entry_block, gpu.Func):
            variables = find(function, cuf.SharedMemory)
            if variables and all(variable.offset for variable in variables):
                report.missed(function, "its shared variables have their offsets already")
                continue
            static = [v for v in variables if not types.has_dynamic_size(v.in_type)]
            _place_static(function, static, report)
            if not (dynamic := _dynamic_variables(function)):
                continue
            if self.align and _possibly_misaligned(dynamic):
                _order_by_alignment(dynamic)
                dynamic = _dynamic_variables(function)
            for variable in _possibly_misaligned(dynamic):
                (report.error if self.align else report.warning)(
                    variable,
                    f"{fir.describe(variable.ptr)} is misaligned unless the shared arrays before"
                    f" it take a multiple of {_element_size(variable).alignment} bytes",
                )
            _place_dynamic(function, dynamic, report)


def global_of(function: gpu.Func, variable: cuf.SharedMemory) -> str:
    """The name of the global in which this pass has placed a variable."""
    return function.sym_name + _INFIX + ((variable.bindc_name or "") if variable.is_static else "")


def _dynamic_variables(function: gpu.Func) -> list[cuf.SharedMemory]:
    return [v for v in find(function, cuf.SharedMemory) if types.has_dynamic_size(v.in_type)]


def _element_size(variable: cuf.SharedMemory) -> fortran.Size:
    return size_of(variable, fixed_part(variable.in_type)[0])


def _fixed_bytes(variable: cuf.SharedMemory) -> int:
    """The factor of a variable's size that its type gives."""
    return _element_size(variable).stride * fixed_part(variable.in_type)[1]


def _possibly_misaligned(variables: list[cuf.SharedMemory]) -> list[cuf.SharedMemory]:
    found = []
    end_is_multiple_of: dict[cuf.SharedMemory | None, int] = {None: 0}
    for variable, previous in _predecessors(variables).items():
        start = end_is_multiple_of[previous]
        if not is_assumed_size(variable) and start % _element_size(variable).alignment:
            found.append(variable)
        end_is_multiple_of[variable] = gcd(_fixed_bytes(variable), start)
    return found


def _order_by_alignment(variables: list[cuf.SharedMemory]) -> None:
    """Move each automatic array behind the more strictly aligned ones of its block, if it can be.

    Padding would not do: the program gives the launch just the sum of their sizes.
    """
    last_in: dict[ir.Block, ir.Operation] = {}
    automatic = [variable for variable in variables if not is_assumed_size(variable)]
    for variable in sorted(automatic, key=lambda v: -_element_size(v).alignment):
        anchor = last_in.get(variable.block)
        if anchor is not None and not _delay(variable.operation, anchor):
            return
        last_in[variable.block] = variable.operation


def _delay(variable: ir.Operation, anchor: ir.Operation) -> bool:
    """Put a variable and its declaration after an op of its block, unless it is used earlier."""
    if anchor.is_before_in_block(variable):
        return True
    ops = ops_in(variable.block)
    moving, values = [variable], set(variable.results)
    for op in ops[ops.index(variable) + 1 : ops.index(anchor) + 1]:
        if not values.isdisjoint(inputs_of(op)):
            if not (is_a(op, fir.AnyDeclare) or is_effect_free(op)) or op == anchor:
                return False
            moving.append(op)
            values.update(op.results)
    for op in reversed(moving):
        move_after(op, anchor)
    return True


def _place_static(function: gpu.Func, variables: list[cuf.SharedMemory], report: Report) -> None:
    """Each has a global to itself. Inlining may have repeated a variable, or only its name."""
    prefix = function.sym_name + _INFIX
    names: dict[object, str] = {}
    for variable in variables:
        size = size_of(variable, variable.in_type)
        variable.alignment = variable.alignment or size.alignment
        name = variable.uniq_name or variable.bindc_name
        identity = (name, variable.in_type) if name else variable
        if identity not in names:
            wanted = prefix + (variable.bindc_name or "unnamed")
            names[identity] = symbols(function).unique_name(function, wanted)
            storage = _add_global(function, variable, names[identity], size.bytes, "internal")
            storage.alignment = variable.alignment
        variable.bindc_name = names[identity].removeprefix(prefix)
        variable.offset = arith.constant(Builder.before(variable), 0, types.I32)
        variable.is_static = True
        report.passed(variable, f"'{variable.bindc_name}' takes {size.bytes} static bytes")
        report.count("static variables")


def _place_dynamic(function: gpu.Func, variables: list[cuf.SharedMemory], report: Report) -> None:
    """They follow each other in the bytes that the launch asks for. `a(*)` starts at the first."""
    ends: dict[cuf.SharedMemory, Value] = {}
    for variable, previous in _predecessors(variables).items():
        builder = Builder.before(variable)
        factors = run_time_factors(variable, variable.in_type, variable.shape, variable.typeparams)
        if previous is None or is_assumed_size(variable):
            variable.offset = arith.constant(builder, 0, types.I32)
        else:
            variable.offset = fir.convert(builder, ends[previous], types.I32)
        end = product(builder, [arith.constant(builder, _fixed_bytes(variable)), *factors])
        if previous is not None:
            end = arith.Addi.create(builder, ends[previous], end).result
        ends[variable] = end
        report.passed(variable, f"{fir.describe(variable.ptr)} is in dynamic shared memory")
        report.count("dynamic variables")
    name = function.sym_name + _INFIX
    if symbols(function).lookup(function, name) is None:
        alignment = max(_element_size(variable).alignment for variable in variables)
        _add_global(function, function, name, 0, "external").alignment = alignment


def _predecessors(
    variables: list[cuf.SharedMemory],
) -> dict[cuf.SharedMemory, cuf.SharedMemory | None]:
    """For each variable, the latest one that is in scope there."""
    dominates = dominance(variables[0]).op_dominates
    found: dict[cuf.SharedMemory, cuf.SharedMemory | None] = {}
    previous = None
    for variable in variables:
        has_size = not is_assumed_size(variable)
        while previous is not None and (
            not dominates(previous, variable) or (has_size and is_assumed_size(previous))
        ):
            previous = found[previous]
        found[variable], previous = previous, variable
    return found


def is_assumed_size(variable: cuf.SharedMemory) -> bool:
    return any(defining_op(extent, fir.AssumedSizeExtent) for extent in variable.shape)


def _add_global(
    function: gpu.Func, origin: gpu.Func | cuf.SharedMemory, name: str, size: int, linkage: str
) -> fir.Global:
    builder = Builder.at_end(function.block, origin.location)
    zeros = ir.Attribute.parse(f"dense<0> : vector<{size}xi8>", builder.context) if size else None
    return fir.Global.create(
        builder,
        sym_name=name,
        symref=name,
        type=types.Array((size,), types.I8),
        init_val=zeros,
        link_name=linkage,
        data_attr="shared",
    )
