"""The `if`, `async` and `wait` clauses of a directive."""

from __future__ import annotations

from flang_passes import Builder, Op, Value, acc, fir
from flang_passes.backends.gpu.host import calls
from flang_passes.openacc.utils.device_clauses import Clauses, Queues

CURRENT_DEVICE = -1
# As in the module `openacc`.
DEFAULT_QUEUE, NO_QUEUE = -1, -2


def builder_under(condition: Value | None, op: Op) -> Builder:
    """For the code that takes the place of a directive."""
    builder = Builder.before(op)
    if condition is None:
        return builder
    return Builder.at_start(fir.if_then(builder, condition).entry_block, op.location)


def start(builder: Builder, op: Op) -> calls.Word:
    """Wait for what a directive waits for. Gives the queue for its own work."""
    clauses = _queues_of(op)
    queue: calls.Word = DEFAULT_QUEUE if clauses.bare_async else NO_QUEUE
    if clauses.queue is not None:
        queue = clauses.queue
    if clauses.waits or clauses.bare_wait:
        device = CURRENT_DEVICE if clauses.devnum is None else clauses.devnum
        waits = [] if clauses.bare_wait else clauses.waits
        awaited = len(waits), calls.array(builder, waits)
        calls.call(builder, "wait", calls.position(builder), device, *awaited, queue)
    return queue


def _queues_of(op: Op) -> Queues:
    match op:
        case acc.KernelEnvironment():
            queue = next(iter(op.async_operand), None)
            return Queues(queue, op.async_only, op.wait_devnum, op.wait_operands, op.wait_only)
        case acc.EnterData() | acc.ExitData():
            return Queues(op.async_operand, op.async_, op.wait_devnum, op.wait_operands, op.wait)
        case acc.Wait():
            waits = op.wait_operands
            return Queues(op.async_operand, op.async_, op.wait_devnum, waits, not waits)
        case acc.Data() | acc.Update():
            return Clauses(op, "nvidia").queues()
    return Queues(None, False, None, [], False)
