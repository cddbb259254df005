"""Tests at run time that arrays which may be aliases, as the targets of pointers, lie apart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from mlir import ir

from flang_passes import arith, fir, fortran, memory, sources, types
from flang_passes import Builder, Declined, IRMapping, Value
from flang_passes import clone, defining_op, is_a, is_constant, operands_first, type_of

_MOST_PAIRS = 256


@dataclass(frozen=True)
class AliasTest:
    pairs: list[tuple[Value, Value]]
    """Variables, of which some may be computed in the loop."""
    ops_in_loop: list[ir.Operation]
    """The ops that compute them there, which are repeated in front of the loop."""
    claim: str

    def are_apart(self, builder: Builder) -> Value:
        mapping: IRMapping = {}
        for op in self.ops_in_loop:
            clone(op, builder.point, mapping)
        variables = dict.fromkeys(value for pair in self.pairs for value in pair)
        spans = {each: _span(builder, mapping.get(each, each)) for each in variables}
        tests = []
        for (start, end), (other_start, other_end) in ((spans[a], spans[b]) for a, b in self.pairs):
            is_before = arith.compare(builder, "ule", end, other_start)
            is_after = arith.compare(builder, "ule", other_end, start)
            tests.append(arith.Ori.create(builder, is_before, is_after).result)
        return reduce(lambda one, other: arith.Andi.create(builder, one, other).result, tests)


def plan_test(body: memory.LoopBody, accesses: Sequence[memory.Access]) -> AliasTest | None:
    """None if the accesses are independent as they are. Raises `Declined` if no test can tell."""
    pairs: dict[frozenset[object], tuple[Value, Value]] = {}
    claim = ""
    for conflict in memory.conflicts(body, accesses):
        if not conflict.is_aliasing or len(pairs) == _MOST_PAIRS:
            raise Declined(conflict.reason)
        one, other = _whole(body, conflict.write), _whole(body, conflict.other)
        if one is None or other is None:
            raise Declined(conflict.reason)
        pairs.setdefault(frozenset(map(body.invariant, (one, other))), (one, other))
        claim = claim or f"{conflict.write.description} and {conflict.other.description} lie apart"
    variables = [value for pair in pairs.values() for value in pair]
    return AliasTest(list(pairs.values()), _ops_in_loop(body, variables), claim) if pairs else None


def _whole(body: memory.LoopBody, access: memory.Access) -> Value | None:
    """A variable that is known before the loop, and holds all that the access ever uses."""
    if access.address is None or access.location != body.memory.locate(access.address):
        return None
    for value in sources.trace(access.address, sources.Via.VIEW):
        location = body.memory.locate(value)
        is_usable = location.is_exact and not location.is_optional and _has_known_size(value)
        is_fixed = is_usable and body.invariant(value) is not None
        if is_fixed and ops_to_run_early(body, value) is not None:
            return value
    return None


def ops_to_run_early(body: memory.LoopBody, variable: Value) -> list[ir.Operation] | None:
    """Those of a loop that give a variable's address. None if they cannot run in front of it."""
    ops = _ops_in_loop(body, [variable])
    return ops if all(_can_run_early(body, op) for op in ops) else None


def _has_known_size(variable: Value) -> bool:
    type = type_of(variable)
    data = types.unwrap_ref(type)
    if isinstance(type, types.Box):
        return not isinstance(data, types.Array) or data.shape is not None
    is_data = isinstance(type, types.Pointer) and not isinstance(data, types.Box | types.Pointer)
    return is_data and not types.has_dynamic_size(data)


def _ops_in_loop(body: memory.LoopBody, values: Sequence[Value]) -> list[ir.Operation]:
    def inner_ops(values: Sequence[Value]) -> list[ir.Operation]:
        return list(filter(None, (defining_op(v) for v in values if not body.is_available(v))))

    return operands_first(inner_ops(values), lambda op: inner_ops(list(op.operands)))


def _can_run_early(body: memory.LoopBody, op: ir.Operation) -> bool:
    """Whether an op gives the same in front of the loop, and is safe there if the loop skips it."""
    if any(body.invariant(value) is None for value in op.operands):
        return False
    if (load := fir.Load.of(op)) is None:
        step = sources.source_of(op.results[0])
        return step is not None or is_constant(op) or is_a(op, fir.Shape, fir.ShapeShift, fir.Shift)
    holder = body.memory.locate(load.memref)
    is_in_variable = all(isinstance(step, memory.Component | memory.Member) for step in holder.path)
    is_surely_there = holder.origin is not memory.Origin.POINTEE and not holder.is_optional
    is_unchanged = not any(
        access.writes
        and access.location.has_root_of(holder)
        and memory.may_overlap(access.location, holder)
        for access in body.accesses
    )
    return holder.is_exact and is_in_variable and is_surely_there and is_unchanged


def _span(builder: Builder, variable: Value) -> tuple[Value, Value]:
    """The address of a variable's first byte, and that after its last."""
    data = types.unwrap_ref(type_of(variable))
    if not isinstance(type_of(variable), types.Box):
        fixed = data.shape or () if isinstance(data, types.Array) else ()
        extents = [arith.constant(builder, extent or 0) for extent in fixed]
        variable = fir.Embox.create(
            builder, variable, fortran.make_shape(builder, extents=extents)
        ).result
    math = fortran.Arithmetic(builder, may_wrap=True)
    start: fortran.Term = fir.convert(builder, fortran.address_in(builder, variable), types.INDEX)
    end = math.add(start, fir.BoxElesize.create(builder, variable).result)
    for dimension in fortran.dimensions_of(builder, variable):
        reach = math.multiply(math.subtract(dimension.extent, 1), dimension.stride)
        start, end = math.add(start, math.minimum(reach, 0)), math.add(end, math.maximum(reach, 0))
    if isinstance(data, types.Array):
        # An assumed-size array has -1 for its last extent, and may reach to the end of memory.
        end = math.select(math.is_less(dimension.extent, 0), -1, end)
    return math.value(start), math.value(end)
