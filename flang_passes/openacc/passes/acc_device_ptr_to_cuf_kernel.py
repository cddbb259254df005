"""The pass `acc-device-ptr-to-cuf-kernel`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import acc, builtin, cuf, fir, sources, types
from flang_passes import Builder, Pass, Report, Value
from flang_passes import defining_op, find, move_before, type_of
from flang_passes.openacc.utils.data_regions import DataRegions


@dataclass(frozen=True)
class AccDevicePtrToCufKernel(Pass):
    """Give a CUDA kernel the device addresses of the arguments that OpenACC has mapped."""

    name = "acc-device-ptr-to-cuf-kernel"

    def run(self, module: builtin.Module, report: Report) -> None:
        regions = DataRegions()
        plans = [(op, _mapped_arguments(op, regions)) for op in find(module, cuf.KernelLaunch)]
        for launch, mapped in plans:
            if mapped:
                _wrap(launch, mapped)
                report.passed(
                    launch, f"passes {', '.join(map(fir.describe, mapped))} by device address"
                )
                report.count("arguments translated", len(mapped))


def _variable_of(value: Value) -> fir.AnyDeclare | None:
    chain = sources.trace(value, sources.Via.VIEW | sources.Via.LOAD)
    return next(filter(None, (defining_op(source, fir.AnyDeclare) for source in chain)), None)


def _mapped_arguments(launch: cuf.KernelLaunch, regions: DataRegions) -> list[Value]:
    clauses = (defining_op(value, acc.DataEntry) for value in regions.operands_around(launch))
    mapped = {_variable_of(clause.var) for clause in clauses if clause is not None} - {None}
    return [value for value in dict.fromkeys(launch.args) if _variable_of(value) in mapped]


def _wrap(launch: cuf.KernelLaunch, mapped: list[Value]) -> None:
    """`if_present`, because the clause may have mapped another part of the variable."""
    outside = Builder.before(launch)
    parts = {value: _address_and_length(outside, value) for value in mapped}
    on_device = {
        address: acc.UseDevice.create(
            outside, address, var_type=types.pointee(type_of(address))
        ).result
        for address in dict.fromkeys(address for address, _ in parts.values())
    }
    construct = acc.HostData.create(outside, None, on_device.values(), if_present=True)
    move_before(launch, acc.Terminator.create(Builder.in_new_block(construct.region)))

    inside, arguments = Builder.before(launch), {}
    for value, (address, length) in parts.items():
        new = on_device[address]
        if length is not None:
            new = fir.Emboxchar.create(inside, new, length, result_type=value.type).result
        arguments[value] = new
    launch.args = [arguments.get(value, value) for value in launch.args]


def _address_and_length(builder: Builder, value: Value) -> tuple[Value, Value | None]:
    """`acc.use_device` does not take a `!fir.boxchar`, so that is taken apart."""
    if (text := defining_op(value, fir.Emboxchar)) is not None:
        return text.memref, text.len
    if not types.is_boxchar(type_of(value)):
        return value, None
    address, length = fir.Unboxchar.create(builder, value).results
    return address, length
