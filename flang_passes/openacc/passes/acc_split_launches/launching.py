"""Builds the launches of a split region, and the host code around them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cmp_to_key
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, fir, fortran, memory, scf, types
from flang_passes import Builder, IRMapping, Value
from flang_passes import ancestors, clone, defining_op, erase, inline_body, inputs_of, ops_in
from flang_passes import owner_of, type_of
from flang_passes.openacc.passes.acc_split_launches.planning import Split, Unit
from flang_passes.openacc.utils.device_memory import (
    WORD_BYTES,
    allocated_words,
    as_input,
    borrow,
    element_of,
    inner_environment,
    map_of,
    words_of,
)
from flang_passes.openacc.utils.host_values import HostValues


@cmp_to_key
def _in_block_order(one: ir.Operation, other: ir.Operation) -> int:
    return -1 if one.is_before_in_block(other) else 1


class _Launch(NamedTuple):
    region: acc.ComputeRegion
    mapping: IRMapping
    """From the old region's values to its own."""


class Launcher:
    def __init__(self, split: Split, accesses: memory.Accesses) -> None:
        self._split, self._region = split, split.region
        self._host = HostValues(split.region, accesses, exact=True)
        inputs = list(self._region.entry_block.arguments)[len(self._region.launch_args) :]
        self._on_host: IRMapping = dict(zip(inputs, self._region.input_args, strict=True))
        """What the host has for a value of the region: an input, an index, or a temporary."""
        self._launches: dict[Unit, _Launch] = {}
        self._slots: dict[Value, Value] = {}
        """The device memory through which a value goes from its launch to later ones."""
        self._environment = inner_environment(Builder.before(self._region), self._region, [])

    def run(self) -> None:
        self._lower_block(self._region.entry_block, Builder.at_end(self._environment.entry_block))
        erase(self._region)
        if not self._environment.data_clause_operands:
            inline_body(self._environment)

    def _lower_block(self, block: ir.Block, builder: Builder) -> None:
        split = self._split
        for op in ops_in(block):
            builder = builder.at(op.location)
            if op in split.temporaries:
                builder = self._allocate(op, builder)
            elif loop := scf.For.of(op) if op in split.spine else None:
                self._lower_loop(loop, builder)
            elif op in split.spine:
                for inner in (inner for region in op.regions for inner in region):
                    self._lower_block(inner, builder)
            elif (unit := split.unit_of.get(op)) and op == unit.ops[-1]:
                self._launches[unit] = self._launch(builder, op, unit.ops)

    def _lower_loop(self, loop: scf.For, builder: Builder) -> None:
        low, high, step = self._for_host(builder, loop.operation, list(loop.operands))
        step = fortran.Arithmetic(builder).value(fortran.Arithmetic(builder).maximum(step, 1))
        inside = Builder.in_new_block(scf.For.create(builder, low, high, step).region, [low.type])
        index = loop.entry_block.arguments[0]
        self._on_host[index] = self._host.known[index] = inside.block.arguments[0]
        self._lower_block(loop.entry_block, Builder.before(scf.Yield.create(inside)))

    def _allocate(self, op: ir.Operation, builder: Builder) -> Builder:
        """Gives the place for the rest of the block."""
        allocation = fir.Alloca.of(op) or fir.Allocmem(op)
        math = fortran.Arithmetic(builder)
        words = allocated_words(math, allocation, self._for_host(builder, op, list(op.operands)))
        if isinstance(words, int):
            self._on_host[op.result] = self._borrow(words, op.result.type)
            return builder
        storage = borrow(builder, math.multiply(words, WORD_BYTES))
        inside = Builder.at_end(inner_environment(builder, self._region, [storage]).entry_block)
        self._on_host[op.result] = fir.convert(inside, storage, op.result.type)
        return inside

    def _borrow(self, words: int, type: ir.Type | types.Type) -> Value:
        environment = self._environment
        storage = borrow(Builder.before(environment), words * WORD_BYTES)
        environment.data_clause_operands = [*environment.data_clause_operands, storage]
        return fir.convert(Builder.at_start(environment.entry_block), storage, type)

    def _for_host(self, builder: Builder, place: ir.Operation, values: list[Value]) -> list[Value]:
        """Integers as they are at an op. They are all 0 if an `if` around the op is false."""
        is_guarded = any(fir.If.of(op) and op in self._split.spine for op in ancestors(place))
        if not values or (not is_guarded and all(map(self._host.can_compute, values))):
            return [self._host.compute(builder, value) for value in values]
        type = types.Array((len(values),), types.I64)
        results = fortran.temporary(builder, type)
        fir.store(builder, fir.ZeroBits.create(builder, result_type=type).result, results)
        mapped = map_of(builder, results, len(values) * WORD_BYTES, ("to", "from"), None)
        environment = inner_environment(builder, self._region, [mapped], waits=True)

        def write_results(launch: _Launch, inside: Builder) -> None:
            on_device = as_input(launch.region, mapped)
            for index, value in enumerate(values):
                number = fir.convert(inside, launch.mapping[value], types.I64)
                fir.store(inside, number, element_of(inside, on_device, index))

        self._launch(
            Builder.at_end(environment.entry_block, place.location),
            place,
            [],
            values,
            write_results,
        )
        loads = (fir.load(builder, element_of(builder, results, n)) for n in range(len(values)))
        return [
            fir.convert(builder, own, value.type) for own, value in zip(loads, values, strict=True)
        ]

    def _launch(
        self,
        builder: Builder,
        place: ir.Operation,
        ops: Sequence[ir.Operation],
        values: Sequence[Value] = (),
        finish: Callable[[_Launch, Builder], None] | None = None,
    ) -> _Launch:
        """A region with these ops or values, under the conditions that `place` is under."""
        path = [op for op in ancestors(place) if op in self._split.spine]
        conditions = [op.operands[0] for op in path if fir.If.of(op)]
        needed, taken = self._needs(ops, [*values, *conditions])
        widths = self._region.launch_args
        # Its parts have the meaning of serial code, whatever the number of gangs.
        region = acc.ComputeRegion.create(builder, widths, [], origin="acc.kernels")
        inside = Builder.in_new_block(region.region, [width.type for width in widths])
        inside = Builder.before(acc.Yield.create(inside))
        launch = _Launch(region, {})
        for value in taken:
            if value in self._on_host:
                launch.mapping[value] = as_input(region, self._on_host[value])
        earlier = {value for value in taken if value not in self._on_host}
        concerned = {place, *path, *needed, *filter(None, map(defining_op, earlier))}

        def copy(block: ir.Block, at: Builder) -> None:
            for op in sorted((op for op in concerned if op.block == block), key=_in_block_order):
                if op in needed:
                    clone(op, at.point, launch.mapping)
                for value in earlier.intersection(op.results):
                    launch.mapping[value] = fir.load(at, as_input(region, self._slot_of(value)))
                if op == place and finish is not None:
                    finish(launch, at)
                if op in path:
                    inner = next(
                        each.block for each in (place, *path) if owner_of(each.block) == op
                    )
                    copy(inner, _under_condition(at, op, inner, launch.mapping))

        copy(self._region.entry_block, inside)
        return launch

    def _needs(
        self, ops: Sequence[ir.Operation], values: Sequence[Value]
    ) -> tuple[set[ir.Operation], list[Value]]:
        """The ops of a launch, and the values that it takes from the host or an earlier launch."""
        split, needed = self._split, set(ops)
        taken: dict[Value, None] = {}
        pending = [*values, *(value for op in ops for value in inputs_of(op))]
        for value in pending:
            op = defining_op(value)
            if op is None or (op not in needed and op not in split.repeated):
                taken[value] = None
                continue
            for each in op, *split.companions.get(op, ()):
                if each not in needed:
                    needed.add(each)
                    pending += inputs_of(each)
        return needed, list(taken)

    def _slot_of(self, value: Value) -> Value:
        if value not in self._slots:
            op, type = owner_of(value), type_of(value)
            slot = self._slots[value] = self._borrow(words_of(type, op), types.reference_to(type))
            source = self._launches[self._split.unit_of[op]]
            own = source.mapping[value]
            fir.store(Builder.after(owner_of(own)), own, as_input(source.region, slot))
        return self._slots[value]


def _under_condition(at: Builder, op: ir.Operation, inner: ir.Block, mapping: IRMapping) -> Builder:
    """Where the code of a block of the spine goes. A loop is the host's, and leaves nothing."""
    if (choice := fir.If.of(op)) is None:
        return at
    condition = mapping[choice.condition]
    if inner.region != choice.then_region:
        condition = arith.Xori.create(at, condition, arith.constant(at, True, types.I1)).result
    return Builder.before_terminator(fir.if_then(at, condition).entry_block)
