"""The integers in a loop, as sums of its induction variables and of what it does not change."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.dominance import Dominance
from flang_passes.analysis.effects import is_effect_free
from flang_passes.analysis.memory.access import Access
from flang_passes.analysis.memory.accesses import Accesses
from flang_passes.analysis.memory.locations import Element, Location, Origin, Subscript, may_overlap
from flang_passes.analysis.value_bounds import is_signless, known_integer, width_of
from flang_passes.dialects import acc, fir, hlfir
from flang_passes.ir import Value
from flang_passes.ir.traversal import (
    ancestors,
    defining_block,
    defining_op,
    find,
    is_a,
    next_op,
    ops_in,
    owner_of,
    walk,
)

Sum = dict[Hashable, int]
"""A factor for each induction variable, and for each invariant value. None is the key of 1."""

_CASTS = ("fir.convert", "arith.index_cast", "arith.extsi", "arith.trunci", "hlfir.no_reassoc")
_DEFAULT_INTEGER_WIDTH = 32
_MOST_OPS_BEFORE = 400


class Counter(NamedTuple):
    """An induction variable, with its range."""

    value: Value
    first: Value
    last: Value
    step: Value


@dataclass(frozen=True)
class Product:
    """The key of an induction variable times an invariant, as in the subscript `i + n*j`."""

    index: Value
    invariant: Hashable


def combined(*parts: tuple[Sum, int]) -> Sum:
    """The sum of some sums, each times a factor."""
    total: Sum = {}
    for terms, times in parts:
        for key, factor in terms.items():
            total[key] = total.get(key, 0) + factor * times
    return {key: factor for key, factor in total.items() if factor}


def constant_of(terms: Sum | None) -> int | None:
    return terms.get(None, 0) if terms is not None and terms.keys() <= {None} else None


class LoopBody:
    """What the analyses of one loop share. It holds until the IR is edited.

    `own` are the addresses from outside of which each iteration has a copy, as by `private`.
    """

    def __init__(
        self,
        loop: ir.Operation,
        counters: Sequence[Counter],
        memory: Accesses,
        own: Collection[Value] = (),
    ) -> None:
        self.loop, self.counters, self.memory = loop, counters, memory
        self.region = loop.regions[0]
        self._own = {memory.locate(address).root for address in own}
        self._ops = set(walk(loop))
        self.accesses = memory.inside(*(op for block in self.region for op in ops_in(block)))
        self.shared = [access for access in self.accesses if not self.is_own(access.location)]
        """The accesses to memory that outlives an iteration."""
        self._writes = [access for access in self.accesses if access.writes]
        self._writes_found: dict[Hashable, list[Access]] = {}
        self._around = set(ancestors(loop))
        self._dominance = Dominance()
        self.ranges: dict[Hashable, Counter] = {
            each.value: each for each in (*counters, *_inner_counters(loop))
        }
        """The induction variables of the loop, and of the loops in it."""
        self._sums: dict[Value, Sum | None] = {c.value: {c.value: 1} for c in self.ranges.values()}

    def is_own(self, location: Location) -> bool:
        """Whether each iteration has a copy of its own."""
        root = location.root
        if isinstance(root, str) or location.origin not in (Origin.ALLOCATED, Origin.ARGUMENT):
            return False
        return root in self._own or self.is_inside(root)

    def is_inside(self, value: Value) -> bool:
        return owner_of(defining_block(value)) in self._ops

    def is_available(self, value: Value) -> bool:
        """Whether a value that the loop depends on can be used in front of it."""
        return owner_of(defining_block(value)) in self._around

    def subscript(self, subscript: Subscript) -> Sum | None:
        """None for a section, or if it depends on more than the induction variables."""
        if subscript.is_section or subscript.terms is None:
            return None
        known: list[tuple[Sum, int]] = [({None: 1}, subscript.constant)]
        for value, factor, dimension in subscript.terms:
            terms = self.sum(value) if dimension is None else self._lower_bound(value, dimension)
            if terms is None:
                return None
            known.append((terms, factor))
        return combined(*known)

    def sum(self, value: Value) -> Sum | None:
        """Any value that the loop does not change is a sum of one term, if of no more."""
        if value not in self._sums:
            self._sums[value] = None  # This ends a cycle, which unreachable code can have.
            found = self._evaluate(value)
            self._sums[value] = {value: 1} if found is None and self.is_available(value) else found
        return self._sums[value]

    def invariant(self, value: Value) -> Hashable | None:
        """A key that equal values share. None if the value may differ between iterations."""
        return self._as_key(self.sum(value))

    def object_of(self, location: Location) -> Hashable | None:
        """The same for the object that a location is in, such as the target of a pointer."""
        return location.root if isinstance(location.root, str) else self.invariant(location.root)

    def likeness(self, location: Location) -> Hashable:
        """A key that locations share if they are the same place in any one iteration."""
        path = tuple(
            tuple(map(self._subscript_key, step.subscripts)) if isinstance(step, Element) else step
            for step in location.path
        )
        return _fields(replace(location, path=())), path

    def _subscript_key(self, subscript: Subscript) -> Hashable:
        terms = self.subscript(subscript)
        return subscript if terms is None else frozenset(terms.items())

    def _as_key(self, terms: Sum | None) -> Hashable | None:
        return None if terms is None or self.varying(terms) else frozenset(terms.items())

    def varying(self, terms: Sum) -> list[Hashable]:
        """The keys of a sum that have an induction variable."""
        return [key for key in terms if key in self.ranges or isinstance(key, Product)]

    def _lower_bound(self, descriptor: Value, dimension: int) -> Sum | None:
        key = self.invariant(descriptor)
        return None if key is None else {("lower bound", key, dimension): 1}

    def _evaluate(self, value: Value) -> Sum | None:
        if (number := known_integer(value)) is not None:
            return {None: number} if number else {}
        if (op := defining_op(value)) is None or len(op.regions):
            return None
        if op.name in _CASTS and _keeps_subscripts(op.operands[0], value):
            return self.sum(op.operands[0])
        if op.name in ("arith.addi", "arith.subi", "arith.muli") and width_of(value.type) > 1:
            if (terms := self._arithmetic(op)) is not None:
                return terms
        elif (load := fir.Load.of(op)) is not None:
            return self._loaded(load)
        elif (read := fir.BoxDims.of(op)) is not None and value == read.results[0]:
            dimension = known_integer(read.dim)
            return None if dimension is None else self._lower_bound(read.val, dimension)
        if not (is_effect_free(op) or is_a(op, fir.AnyDeclare)):
            return None
        if self.is_available(value) and not op.name.startswith(("arith.", "fir.box_dims")):
            return None
        keys = tuple(map(self.invariant, op.operands))
        number = ir.OpResult(value).result_number
        same = op.name, number, value.type, tuple(op.attributes.items()), keys
        return None if None in keys else {same: 1}

    def _arithmetic(self, op: ir.Operation) -> Sum | None:
        left, right = map(self.sum, op.operands)
        if left is None or right is None:
            return None
        if op.name != "arith.muli":
            return combined((left, 1), (right, 1 if op.name == "arith.addi" else -1))
        for terms, factors in (left, right), (right, left):
            if (factor := constant_of(factors)) is not None:
                return combined((terms, factor))
        for terms, factors in (left, right), (right, left):
            is_linear = all(key is None or key in self.ranges for key in terms)
            if is_linear and self.varying(terms) and not self.varying(factors):
                return combined(*((self._times(key, factors), n) for key, n in terms.items()))
        return None

    def _times(self, index: Hashable, factors: Sum) -> Sum:
        if index is None:
            return factors
        value = self.ranges[index].value
        return {value if key is None else Product(value, key): n for key, n in factors.items()}

    def _loaded(self, load: fir.Load) -> Sum | None:
        """Writes through other objects do not count here: the dependence test reports them."""
        location = self.memory.locate(load.memref)
        if load.operation in self._ops:
            if (writes := self._writes_to(location)) or self.is_own(location):
                return self._forwarded(writes[0], load) if len(writes) == 1 else None
        elif not self._is_just_before(load.operation):
            return None
        place = self._place(location)
        return None if place is None else {("load", place): 1}

    def _writes_to(self, location: Location) -> list[Access]:
        if (key := _fields(location)) not in self._writes_found:
            is_own = self.is_own(location)
            self._writes_found[key] = [
                write
                for write in self._writes
                if (is_own or write.location.has_root_of(location))
                and may_overlap(write.location, location)
            ]
        return self._writes_found[key]

    def _forwarded(self, write: Access, load: fir.Load) -> Sum | None:
        """The value of a variable that the iteration has set in just one place."""
        is_same = write.location == self.memory.locate(load.memref) and write.location.is_whole
        is_first = self._dominance.op_dominates(write.op, load.operation)
        if not (is_same and is_first and is_a(write.op, fir.Store, hlfir.Assign)):
            return None
        stored = write.op.operands[0]
        return self.sum(stored) if stored.type == load.result.type else None

    def _place(self, location: Location) -> Hashable | None:
        keys = [self.object_of(location)]
        for step in location.path:
            if isinstance(step, Element):
                keys += (self._as_key(self.subscript(each)) for each in step.subscripts)
            else:
                keys.append(step)
        return tuple(keys) if location.is_exact and None not in keys else None

    def _is_just_before(self, op: ir.Operation | None) -> bool:
        """Whether an op is in front of the loop, and nothing is written from there on."""
        for _ in range(_MOST_OPS_BEFORE):
            if op is None or any(access.writes for access in self.memory.inside(op)):
                return False
            if (op := next_op(op)) is not None and op == self.loop:
                return True
        return False


def _fields(location: Location) -> Hashable:
    """Locations are equal even if they differ in what may alias them. These keys are not."""
    return tuple(vars(location).values())


def _inner_counters(loop: ir.Operation) -> list[Counter]:
    found: list[Counter] = []
    for inner in find(loop, acc.Loop):
        if inner != loop and len(inner.region.blocks):
            controls = inner.entry_block.arguments, inner.lowerbound, inner.upperbound, inner.step
            found += map(Counter, *controls)
    return found


def _keeps_subscripts(source: Value, result: Value) -> bool:
    """Fortran does not let a subscript overflow, but a cast to a small kind may be meant to."""
    if not (is_signless(source.type) and is_signless(result.type)) or width_of(source.type) == 1:
        return False
    return width_of(result.type) >= min(width_of(source.type), _DEFAULT_INTEGER_WIDTH)
