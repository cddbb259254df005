"""Which variables a piece of code reads and writes, and whether each gang has its own."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.analysis.effects import own_effects
from flang_passes.dialects import acc, fir, hlfir, types
from flang_passes.dialects.ods.traits import is_terminator
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.ods.views import typed
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, find, owner_of, users

CALLS = ("fir.call", "fir.dispatch")
_ALLOCATIONS = ("fir.alloca", "fir.allocmem", "hlfir.associate")
_PARTS = ("hlfir.designate", "hlfir.parent_comp", "fir.array_coor", "fir.coordinate_of")
_OTHER_FORMS = (
    *fir.DECLARES,
    *("fir.convert", "fir.volatile_cast", "fir.box_addr", "fir.embox", "fir.rebox"),
    *("fir.rebox_assumed_rank", "fir.emboxchar", "fir.unboxchar", "hlfir.copy_in"),
)
_OTHER_ADDRESSES = ("!fir.boxchar", "!llvm.ptr", "memref")
_NO_ACCESS = (*_PARTS, *fir.DECLARES, "fir.freemem", "fir.box_rank", "hlfir.end_associate")


class Variable(NamedTuple):
    """A variable, or a part of one. Two are taken to overlap only if they have one `identity`."""

    base: Value | str
    """Its first address, or the name of its global."""
    is_private: bool
    is_target: bool = False
    """Whether this is the data that `base` points to."""
    is_whole_scalar: bool = True
    is_reduced: bool = False
    """Whether it is reached through the private copy of a reduction."""

    @property
    def identity(self) -> tuple[Value | str, bool]:
        return self.base, self.is_target


class Kind(Enum):
    READ = auto()
    WRITE = auto()
    ATOMIC = auto()
    PASSED = auto()
    """Given to a procedure, which may read or write it."""


class Access(NamedTuple):
    kind: Kind
    variable: Variable
    address: Value
    op: ir.Operation

    @property
    def description(self) -> str:
        """The variable as a remark names it."""
        declares = (op.results[0] for op in sources(self.address) if op.name in fir.DECLARES)
        return fir.describe(next(declares, self.address))


class Scope:
    """Code that each gang runs for itself, so that what it allocates is private."""

    def __init__(self, ops: Collection[ir.Operation]) -> None:
        self._ops = ops
        self._known: dict[Value, Variable] = {}

    def accesses(self, op: ir.Operation) -> Iterator[Access]:
        """Those of the op itself, without the ops in it."""
        for kind, address in _uses(op):
            is_descriptor = op.name in ("fir.load", "fir.store")
            variable = self.variable(address) if is_descriptor else self.data(address)
            yield Access(kind, variable, address, op)

    def variable(self, address: Value) -> Variable:
        if address not in self._known:
            # This also ends a cycle, which unreachable code can have.
            self._known[address] = Variable(address, is_private=False)
            self._known[address] = self._trace(address) or self._known[address]
        found = self._known[address]
        if isinstance(types.contents(type_of(address)), types.Array):
            return found._replace(is_whole_scalar=False)
        return found

    def data(self, address: Value) -> Variable:
        """The variable, or the data behind it if it is a descriptor."""
        is_descriptor = types.is_box_address(type_of(address))
        return self._target(address) if is_descriptor else self.variable(address)

    def _trace(self, address: Value) -> Variable | None:
        if (op := defining_op(address)) is None:
            return None
        if op.name in _ALLOCATIONS:
            return Variable(op.results[0], is_private=op in self._ops)
        if op.name in _OTHER_FORMS:
            return self.variable(op.operands[0])
        if op.name in _PARTS:
            return self.variable(op.operands[0])._replace(is_whole_scalar=False)
        match typed(op) if op.name.startswith(("fir.", "acc.")) else None:
            case fir.AddressOf() as of:
                return Variable(of.symbol.name, is_private=False)
            case fir.Load() as load:
                return self._target(load.memref)
            case acc.ReductionInit() as init if op in self._ops:
                return self.variable(init.var)._replace(is_reduced=True)
            case fir.If() as choice:
                # Flang's way to reach an optional argument, or its copy, if it is present.
                ends = [end for end in find(choice, fir.Result) if end.block == choice.entry_block]
                return self.variable(ends[0].operands[ir.OpResult(address).result_number])
        return None

    def _target(self, address: Value) -> Variable:
        holder = self.variable(address)
        if (stored := _only_value(holder.base)) is not None:
            found = self.variable(stored)
            return found._replace(is_reduced=found.is_reduced or holder.is_reduced)
        held = types.pointee(type_of(address))
        data = held.element if isinstance(held, types.Box) else held
        if data.name == "!fir.ptr" and not holder.is_reduced:
            return Variable(holder.base, is_private=False, is_target=True, is_whole_scalar=False)
        is_scalar = holder.is_whole_scalar and not isinstance(types.contents(held), types.Array)
        return holder._replace(is_target=True, is_whole_scalar=is_scalar)


def sources(address: Value) -> list[ir.Operation]:
    """The ops through which an address is derived from its variable, from the last to the first."""
    found: list[ir.Operation] = []
    while op := defining_op(address, *_PARTS, *_OTHER_FORMS, "fir.load"):
        if op in found:  # Unreachable code can have a cycle.
            break
        found.append(op)
        address = op.operands[0]
    return found


def has_hidden_effects(call: ir.Operation) -> bool:
    """Whether a call may do more than compute a result: I/O, or whatever the user wrote."""
    direct = fir.Call.of(call)
    if direct is None or direct.callee is None:
        return True
    if "pure" in (direct.procedure_attrs or ()):
        return not len(call.results)
    callee = symbols(call).lookup(call, direct.callee)
    if callee is None or "fir.io" in callee.attributes or "Random" in direct.callee.name:
        return True
    return "fir.runtime" not in callee.attributes and not direct.callee.name.startswith("llvm.")


def _only_value(slot: Value | str) -> Value | None:
    """What a slot holds, if it is no variable but only gives a descriptor an address."""
    if isinstance(slot, str) or defining_op(slot, fir.Alloca) is None:
        return None
    stores = users(slot, fir.Store)
    is_variable = bool(users(slot, fir.AnyDeclare))
    return stores[0].value if len(stores) == 1 and not is_variable else None


def _addresses(op: ir.Operation) -> list[Value]:
    kinds = ((value, type_of(value)) for value in op.operands)
    return [
        value
        for value, type in kinds
        if isinstance(type, types.Pointer | types.Box) or type.name in _OTHER_ADDRESSES
    ]


def _uses(op: ir.Operation) -> list[tuple[Kind, Value]]:
    if op.name in _NO_ACCESS or op.name.startswith("arith.") or not (addresses := _addresses(op)):
        return []
    match typed(op) if op.name.startswith(("fir.", "hlfir.", "acc.")) else None:
        case fir.Store() | fir.SaveResult() as store:
            return [(Kind.WRITE, store.memref)]
        case hlfir.Assign() | fir.Copy() | hlfir.CopyOut():
            *sources, target = addresses
            return [*((Kind.READ, source) for source in sources), (Kind.WRITE, target)]
        case hlfir.Yield():
            return [(Kind.WRITE if _yields_target(op) else Kind.READ, addresses[0])]
        case acc.AtomicRead() as read:
            return [(Kind.ATOMIC, read.x), (Kind.WRITE, read.v)]
        case acc.AtomicWrite() | acc.AtomicUpdate() as atomic:
            return [(Kind.ATOMIC, atomic.x)]
        case fir.Call() | fir.Dispatch() if has_hidden_effects(op):
            return [(Kind.PASSED, address) for address in addresses]
        case fir.Call() if "Assign" in (name := fir.callee_name(op) or "") or "Copy" in name:
            target, *sources = addresses
            return [*((Kind.READ, source) for source in sources), (Kind.WRITE, target)]
    if is_terminator(op) or own_effects(op) == []:
        return []
    kind = Kind.READ if op.name.startswith(("fir.", "hlfir.")) else Kind.PASSED
    return [(kind, address) for address in addresses]


def _yields_target(end: ir.Operation) -> bool:
    """Whether an `hlfir.yield` gives the left side of an assignment."""
    owner = owner_of(end.block)
    if assignment := hlfir.RegionAssign.of(owner):
        return bool(end.block.region == assignment.lhs_region)
    return owner.name == "hlfir.elemental_addr"
