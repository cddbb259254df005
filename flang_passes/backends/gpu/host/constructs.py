"""Data constructs, `host_data`, and kernel environments with their launches."""

from __future__ import annotations

from enum import IntEnum

from mlir import ir

from flang_passes import acc, arith, fir, gpu, types
from flang_passes import Builder, InvalidOperation, Op, Report, Value
from flang_passes import ancestors, erase, find, inline_body, is_a, is_inside, replace_uses
from flang_passes import type_of, users
from flang_passes.backends.gpu.host import calls, maps, queues
from flang_passes.backends.gpu.host.remarks import report_moves
from flang_passes.openacc.utils.map_queries import MapFlags


class Kind(IntEnum):
    """`ConstructKind` of the runtime."""

    NO_CONSTRUCT = 0
    DATA = 1
    COMPUTE = 2
    HOST_DATA = 3
    DECLARE = 4


def lower(module: ir.Operation, report: Report) -> None:
    found: list[Op] = find(module, acc.Data, acc.Declare, acc.HostData, acc.KernelEnvironment)
    handles: dict[gpu.LaunchFunc, Value] = {}
    # Inner ones first, so that a launch and a clause belong to the nearest.
    for construct in sorted(found, key=lambda op: -len(list(ancestors(op)))):
        clauses = maps.clauses_of(construct)
        if isinstance(construct, acc.HostData):
            handle = _begin_host_data(construct, clauses)
        elif isinstance(construct, acc.KernelEnvironment):
            handle = _begin_compute(construct, clauses, report)
            for launch in find(construct, gpu.LaunchFunc):
                handles.setdefault(launch, handle)
        else:
            report_moves(report, construct, clauses)
            handle = _begin_data(construct, clauses)
        end(Builder.after(construct), handle)
        inline_body(construct)
    # Launches last: each environment around one must see which descriptors it takes.
    for launch in find(module, gpu.LaunchFunc):
        if launch not in handles:
            raise InvalidOperation(launch, "is not inside an 'acc.kernel_environment'")
        _launch(launch, handles[launch])
        report.count("launches lowered")


def begin(builder: Builder, op: Op, kind: calls.Word, arguments: tuple[int, calls.Word]) -> Value:
    """Gives the runtime's handle of the construct."""
    queue = queues.start(builder, op)
    return calls.ask(builder, "data_begin", calls.position(builder), kind, *arguments, queue)


def end(builder: Builder, handle: Value) -> None:
    calls.call(builder, "data_end", calls.position(builder), handle)


def _begin_data(construct: Op, clauses: list[maps.Clause]) -> Value:
    def enter(builder: Builder) -> Value:
        return begin(builder, construct, Kind.DATA, maps.arguments(builder, clauses))

    builder = Builder.before(construct)
    if isinstance(construct, acc.Data) and construct.if_cond is not None:
        return maps.when(builder, construct.if_cond, types.I64, enter)
    return enter(builder)


def _begin_host_data(construct: acc.HostData, clauses: list[maps.Clause]) -> Value:
    builder = Builder.before(construct)
    kind = calls.word(builder, Kind.HOST_DATA)
    if construct.if_cond is not None:
        nothing = calls.word(builder, Kind.NO_CONSTRUCT)
        kind = arith.Select.create(builder, construct.if_cond, kind, nothing).result
    more = MapFlags.IF_PRESENT if construct.if_present else MapFlags.NONE
    arguments = maps.arguments(builder, clauses, lambda clause: maps.flags_of(clause) | more)
    handle = begin(builder, construct, kind, arguments)
    for number, clause in enumerate(clauses):
        replace_uses(clause.result, _host_view(builder, clause, handle, number), inside=construct)
    return handle


def _begin_compute(
    environment: acc.KernelEnvironment, clauses: list[maps.Clause], report: Report
) -> Value:
    def flags(clause: maps.Clause) -> MapFlags:
        more = MapFlags.DESCRIPTOR if _takers_of_descriptor(clause, environment) else MapFlags.NONE
        return maps.flags_of(clause) | more

    report_moves(report, environment, clauses)
    builder = Builder.before(environment)
    handle = begin(builder, environment, Kind.COMPUTE, maps.arguments(builder, clauses, flags))
    for number, clause in enumerate(clauses):
        if takers := _takers_of_descriptor(clause, environment):
            on_device = _device_address(builder, handle, number, clause.result.type)
            replace_uses(clause.result, on_device, within=takers)
        if any(is_inside(user, environment) for user in users(clause.result)):
            view = _host_view(builder, clause, handle, number)
            replace_uses(clause.result, view, inside=environment)
    return handle


def _takers_of_descriptor(clause: maps.Clause, environment: Op) -> list[ir.Operation]:
    """The ops that hand the address of a pointer or an allocatable to a kernel."""
    if not types.is_box_address(type_of(clause.result)):
        return []
    return [op for op in users(clause.result) if is_inside(op, environment) and _launches(op)]


def _launches(op: ir.Operation) -> bool:
    if is_a(op, fir.Convert, fir.AnyDeclare):
        return any(_launches(user) for result in op.results for user in users(result))
    return is_a(op, gpu.LaunchFunc)


def _host_view(builder: Builder, clause: maps.Clause, handle: Value, number: int) -> Value:
    """The variable with the device's address. If it has a descriptor, that is in host memory."""
    type = type_of(clause.result)

    def descriptor(builder: Builder) -> Value:
        address = calls.ask(builder, "get_descriptor", handle, number)
        return fir.convert(builder, address, types.reference_to(types.pointee(type)))

    if isinstance(type, types.Box):
        return maps.if_present(builder, clause.var, type, lambda b: fir.load(b, descriptor(b)))
    if types.is_box_address(type):
        return fir.convert(builder, descriptor(builder), type)
    if types.is_boxchar(type):
        host, length = fir.Unboxchar.create(builder, clause.var).results
        address = _device_address(builder, handle, number, host.type)
        return fir.Emboxchar.create(builder, address, length, result_type=type).result
    return _device_address(builder, handle, number, clause.result.type)


def _device_address(builder: Builder, handle: Value, number: int, type: ir.Type) -> Value:
    return fir.convert(builder, calls.ask(builder, "get_address", handle, number), type)


def _launch(launch: gpu.LaunchFunc, handle: Value) -> None:
    for value in launch.kernel_operands:
        type = type_of(value)
        is_number = isinstance(type, types.Integer | types.Float) and type.width <= 64
        if not (is_number or type == types.INDEX or isinstance(type, types.Pointer)):
            raise InvalidOperation(launch, f"cannot pass a value of type '{value.type}'")
    builder = Builder.before(launch)
    grid = launch.grid_size_x, launch.grid_size_y, launch.grid_size_z
    block = launch.block_size_x, launch.block_size_y, launch.block_size_z
    calls.call(
        builder,
        "kernel",
        *(calls.position(builder), handle, calls.image(builder), launch.kernel.path[-1]),
        calls.array(builder, [*grid, *block]),
        len(launch.kernel_operands),
        calls.array(builder, launch.kernel_operands),
    )
    erase(launch)
