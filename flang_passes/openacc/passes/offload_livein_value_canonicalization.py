"""The pass `offload-livein-value-canonicalization`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from mlir import ir

from flang_passes import func, sources, types
from flang_passes import OFFLOAD_REGIONS, Builder, LiveIns, Pass, Report, Value
from flang_passes import clone, defining_op, entry_block, find, is_constant, live_ins, move_to
from flang_passes import operands_first, owner_of, replace_uses, type_of
from flang_passes.openacc.utils.device_symbols import (
    addressed_symbol,
    is_constant_global,
    is_on_device,
)

# Their types exist only in the compiler, so no kernel can take them as arguments.
_ABSTRACT = ("fir.shape", "fir.shape_shift", "fir.shift", "fir.field_index", "acc.bounds")
_WITHOUT_DESCRIPTORS = (
    sources.Via.CAST | sources.Via.NUMBER | sources.Via.DECLARE | sources.Via.PART
)


@dataclass(frozen=True)
class OffloadLiveinValueCanonicalization(Pass):
    """Make constants, shapes and the addresses of device globals inside the offloaded regions.

    An op that nothing else uses is moved there, and any other is copied.
    """

    name = "offload-livein-value-canonicalization"

    def run(self, function: func.Func, report: Report) -> None:
        is_wanted = cache(_belongs_inside)
        for construct in find(function, *OFFLOAD_REGIONS, post_order=True):
            if (block := entry_block(construct.regions[0])) is None:
                continue
            outside = live_ins(construct)
            while wanted := {value: ops for value, ops in outside.items() if is_wanted(value)}:
                outside = _operands_from_outside(_bring_in(wanted, block, report))


def _belongs_inside(value: Value) -> bool:
    if _is_address_as_integer(value):
        return not _needs_itself(value)
    if (op := defining_op(sources.trace(value, _WITHOUT_DESCRIPTORS)[-1])) is None:
        return False
    target = addressed_symbol(op)
    is_there = target is not None and (is_on_device(target) or is_constant_global(target))
    return (is_there or is_constant(op) or op.name in _ABSTRACT) and not _needs_itself(value)


def _is_address_as_integer(value: Value) -> bool:
    """Whether it is an address converted to an integer. Outside, that would be the host's."""
    source = sources.trace(value, sources.Via.NUMBER)[-1]
    is_integer = isinstance(value.type, ir.IntegerType | ir.IndexType)
    return is_integer and isinstance(type_of(source), types.Pointer)


def _needs_itself(value: Value) -> bool:
    """Whether a value depends on itself, as in unreachable code. Copying it would never end."""

    def sources(result: Value) -> list[Value]:
        return [] if (op := defining_op(result)) is None else list(op.operands)

    return value in operands_first(sources(value), sources)


def _bring_in(wanted: LiveIns, block: ir.Block, report: Report) -> list[ir.Operation]:
    """Put the ops of these values at the start of a block. Gives them in their new order."""
    inside = {user for users in wanted.values() for user in users}
    to_move: list[ir.Operation] = []
    to_copy: list[ir.Operation] = []
    for op in map(owner_of, wanted):
        uses = (use for result in op.results for use in result.uses)
        (to_move if all(use.owner.operation in inside for use in uses) else to_copy).append(op)

    for op in to_move:
        move_to(op, Builder.at_start(block).point)
        report.passed(op, f"'{op.name}' is moved into the offloaded region")
        report.count("ops moved")
    moved = list(dict.fromkeys(reversed(to_move)))
    for op in moved:
        for value in op.operands:
            if value in wanted:
                wanted[value].append(op)

    start, copies = Builder.at_start(block), []
    for op in _definitions_first(to_copy):
        copies.append(clone(op, start.point))
        for old, new in zip(op.results, copies[-1].results, strict=True):
            replace_uses(old, new, within=wanted.pop(old, ()))
        report.passed(op, f"'{op.name}' is copied into the offloaded region")
        report.count("ops copied")
    return copies + moved


def _definitions_first(ops: list[ir.Operation]) -> list[ir.Operation]:
    """Sorted by swaps, as MLIR's `computeTopologicalSorting` does, for the same order."""
    ops, waiting, done = list(ops), set(ops), 0
    while waiting:
        for index in range(done, len(ops)):
            op = ops[index]
            if waiting.isdisjoint(filter(None, map(defining_op, op.operands))):
                waiting.discard(op)
                ops[index], ops[done] = ops[done], op
                done += 1
    return ops


def _operands_from_outside(ops: list[ir.Operation]) -> LiveIns:
    results = {result for op in ops for result in op.results}
    used: LiveIns = {}
    for op in ops:
        for value in op.operands:
            if value not in results:
                used.setdefault(value, []).append(op)
    return used
