"""From `cuf.kernel` to an `acc.loop`, with a reduction or a private copy for each scalar."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from flang_passes import acc, arith, cuf, fir, func, memory, types
from flang_passes import Builder, Declined, Error, InvalidOperation, Report, Value
from flang_passes import defining_op, enclosing, erase, is_a, is_defined_inside, last_op
from flang_passes import move_blocks, position_of, replace_uses, type_of, users
from flang_passes.backends.gpu.cuda_fortran.kernel_loops.constructs import ANY_DEVICE, enclose
from flang_passes.cuda.utils.sizes import product
from flang_passes.openacc.passes.acc_parallelize_kernels.last_values import read_afterwards
from flang_passes.openacc.passes.acc_parallelize_kernels.loops import make_independent, set_mode
from flang_passes.openacc.passes.acc_parallelize_kernels.planning import plan_loop
from flang_passes.openacc.utils.device_data import is_device_value
from flang_passes.openacc.utils.new_reductions import loop_body, reduce_in
from flang_passes.openacc.utils.reduction_values import can_reduce

_OPERATORS = {
    **{"multiply": "mul", "and": "land", "or": "lor", "ieor": "xor"},
    **{name: name for name in ("add", "max", "min", "iand", "ior", "eqv", "neqv")},
}
"""OpenACC's name for each of FIR's."""


def convert(kernel: cuf.Kernel, report: Report) -> None:
    builder = Builder.before(kernel)
    gangs, lanes = _size(builder, kernel.grid), _size(builder, kernel.block_)
    stream, loop = kernel.stream, _take_body(builder, kernel)
    _privatize_indices(loop)
    for variable, attribute in zip(kernel.reduce_operands, kernel.reduce_attrs or (), strict=True):
        operator, type = _OPERATORS[attribute.value[0]], types.pointee(type_of(variable))
        if not types.is_trivial(type) or not can_reduce(operator, type):
            raise InvalidOperation(kernel, f"cannot reduce {fir.describe(variable)}")
        reduce_in(loop, [variable], operator)
    erase(kernel)
    _copy_arguments(loop)

    accesses, function = memory.Accesses(), enclosing(loop, func.Func)
    assert function is not None
    try:
        plan = plan_loop(loop, accesses, is_asserted=True)
    except Declined as reason:
        report.warning(loop, f"the loop runs on one thread of the device: {reason}")
        set_mode(loop, "seq")
        loop.gang = loop.vector = None
        enclose(loop, stream)
    else:
        make_independent(plan, read_afterwards(function, [plan], accesses), report)
        enclose(loop, stream, gangs, lanes)


def _size(builder: Builder, dimensions: Sequence[Value]) -> list[Value]:
    """The blocks of a grid or the threads of a block, unless there is a `*`, which is a zero."""
    known = [arith.constant_value(each) for each in dimensions]
    if not dimensions or 0 in known:
        return []
    if None in known:
        return [product(builder, dimensions, types.I32)]
    return [arith.constant(builder, prod(filter(None, known)), types.I32)]


def _take_body(builder: Builder, kernel: cuf.Kernel) -> acc.Loop:
    depth = len(kernel.step)
    loop = acc.Loop.create(
        builder,
        lowerbound=kernel.lowerbound,
        upperbound=kernel.upperbound,
        step=kernel.step,
        inclusive_upperbound=[True] * depth,
        independent=ANY_DEVICE,
        gang=ANY_DEVICE,
        vector=ANY_DEVICE,
    )
    if depth > 1:
        loop.collapse, loop.collapse_device_type = [depth], ANY_DEVICE
    move_blocks(kernel.region, loop.region)
    for block in loop.region:
        if (end := last_op(block)) is not None and is_a(end, fir.End):
            acc.Yield.create(Builder.before(end))
            erase(end)
    return loop


def _privatize_indices(loop: acc.Loop) -> None:
    """The body starts by storing each index to the host's variable."""
    outer: list[Value] = []
    controls = zip(loop.lowerbound, loop.upperbound, loop.step, strict=True)
    for index, bounds in zip(loop.entry_block.arguments, controls, strict=True):
        if (used := _first_read(bounds, outer)) is not None:
            message = f"the bounds of these loops depend on {fir.describe(used)}"
            raise Error(
                f"{message}; leave the inner ones out of 'do(n)'", position_of(loop.location)
            )
        converted = [op.result for op in users(index, fir.Convert)]
        for store in [op for value in (index, *converted) for op in users(value, fir.Store)]:
            if not is_defined_inside(store.memref, loop):
                outer.append(store.memref)
                _use_copy(loop, [store.memref])


def _first_read(values: Sequence[Value], variables: Sequence[Value]) -> Value | None:
    """One of the variables from which the values are computed."""
    pending = list(values) if variables else []
    while pending:
        if (value := pending.pop()) in variables:
            return value
        if (op := defining_op(value)) is not None and not is_a(op, fir.AnyDeclare):
            pending += op.operands
    return None


def _copy_arguments(loop: acc.Loop) -> None:
    """A host scalar that only a procedure of another file may set is copied for each iteration."""
    passed = [
        variable.addresses
        for variable in memory.written_variables(loop_body(loop, memory.Accesses()))
        if variable.type is not None
        and types.is_trivial(variable.type)
        and not variable.location.is_optional
        and all(access.is_assumed for access in variable.accesses if access.writes)
    ]
    for addresses in passed:
        if addresses and not is_device_value(addresses[0]):
            copy = _use_copy(loop, addresses)
            builder = Builder.after_value(copy, loop.location)
            fir.store(builder, fir.load(builder, addresses[0]), copy)


def _use_copy(loop: acc.Loop, addresses: Sequence[Value]) -> Value:
    builder = Builder.at_start(loop.entry_block)
    copy = fir.alloca(builder, types.pointee(type_of(addresses[0])))
    for address in addresses:
        replace_uses(address, fir.convert(builder, copy, address.type), inside=loop)
    return copy
