"""Which allocation, argument or global an op reads and writes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mlir import ir

from flang_passes.analysis.effects import own_effects
from flang_passes.dialects import fir, func, omp, types
from flang_passes.dialects.ods.traits import has_trait, is_terminator
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import defining_op, is_a, owner_of, users, walk

_PARTS = (
    *fir.DECLARES,
    *"fir.array_coor fir.box_addr fir.convert fir.coordinate_of fir.embox fir.emboxchar".split(),
    *"fir.rebox fir.unboxchar fir.volatile_cast hlfir.designate".split(),
)


class Storage(NamedTuple):
    root: Value | str
    """Where the address comes from: a global's name, an allocation, an argument or another op."""
    holder: str | None = None
    """If the root only holds the address, the kind of that, such as `!fir.heap`."""

    @property
    def allocation(self) -> fir.Alloca | fir.Allocmem | None:
        if isinstance(self.root, str) or self.holder is not None:
            return None
        return defining_op(self.root, fir.Alloca) or defining_op(self.root, fir.Allocmem)

    @property
    def is_identified(self) -> bool:
        """Whether it is apart from all other identified storage, by Fortran's rules."""
        if self.holder == "!fir.ptr":
            return False
        if isinstance(self.root, str):
            return True
        if (op := defining_op(self.root)) is None:
            owner = owner_of(self.root)
            return is_a(owner, func.AnyFunction) or owner.name.startswith("omp.")
        if self.holder is not None:
            return (slot := fir.Alloca.of(op)) is not None and is_variable(slot)
        return is_a(op, fir.Alloca, fir.Allocmem, omp.Threadprivate)


class Access(NamedTuple):
    op: ir.Operation
    storage: Storage | None
    """None if it may be any."""
    writes: bool


class Assignment(NamedTuple):
    """A call of the runtime's `Assign`, with its arguments as they were before their converts."""

    call: ir.Operation
    destination: Value
    """A descriptor, or the address of an allocatable's."""
    source: Value


def is_variable(slot: fir.Alloca) -> bool:
    """Whether a stack slot is a variable of the program, and not a temporary."""
    return (slot.uniq_name or "").startswith("_Q")


def holds_address(value: Value) -> bool:
    type = type_of(value)
    return isinstance(type, types.Pointer | types.Box) or type.name == "!fir.boxchar"


def is_part(op: AnyOp) -> bool:
    """Whether an op gives its first operand's data, or a part of that, and accesses none."""
    return is_a(op, *_PARTS)


def storage_of(address: Value) -> Storage:
    holder, seen = None, set()  # A chain can be a cycle in unreachable code.
    while (op := defining_op(address)) is not None and address not in seen:
        seen.add(address)
        if (symbol := fir.AddressOf.of(op)) is not None:
            return Storage(symbol.symbol.name, holder)
        if is_a(op, fir.Load) and holds_address(address):
            loaded = type_of(address)
            kind = (loaded.element if isinstance(loaded, types.Box) else loaded).name
            holder = holder if holder == "!fir.ptr" else kind
        elif not is_part(op) or not holds_address(op.operands[0]):
            break
        address = op.operands[0]
    return Storage(address, holder)


def may_overlap(first: Storage | None, second: Storage | None) -> bool:
    if first is None or second is None or not (first.is_identified and second.is_identified):
        return True
    return first == second


def assignment_of(op: AnyOp) -> Assignment | None:
    if fir.callee_name(op) != "_FortranAAssign" or len(op.operation.operands) < 2:
        return None
    destination, source = (
        value if (convert := defining_op(value, fir.Convert)) is None else convert.value
        for value in list(op.operation.operands)[:2]
    )
    # The descriptor of what is not allocatable is put in a temporary, just for the call.
    if (slot := defining_op(destination, fir.Alloca)) is not None and not is_variable(slot):
        stores = users(destination, fir.Store)
        destination = stores[0].value if len(stores) == 1 else destination
    return Assignment(op.operation, destination, source)


def own_accesses(op: ir.Operation) -> list[Access]:
    """Those of an op, without those of the ops in it. Freeing counts as writing."""
    if is_part(op) or is_terminator(op) or has_trait(op, "LoopWrapperInterface"):
        return []
    if (assignment := assignment_of(op)) is not None:
        written = [storage_of(assignment.destination)]
        if isinstance(type_of(assignment.destination), types.Pointer):
            written.append(Storage(written[0].root, "!fir.heap"))
        read = Access(op, storage_of(assignment.source), writes=False)
        return [read, *(Access(op, storage, writes=True) for storage in written)]
    if (effects := own_effects(op)) is None:
        return [Access(op, None, writes=True)]
    return [
        Access(op, None if e.value is None else storage_of(e.value), writes=e.kind != "read")
        for e in effects
        if e.kind != "allocate"
    ]


def accesses(ops: Iterable[AnyOp]) -> list[Access]:
    """Those of these ops and of all in them."""
    return [access for op in ops for inner in walk(op) for access in own_accesses(inner)]
