"""Stack slots, placed where Flang's builder places them."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import fir
from flang_passes.dialects.ods.build import AnyType, Builder
from flang_passes.dialects.ods.traits import has_trait, is_isolated
from flang_passes.ir import Value
from flang_passes.ir.traversal import owner_of

_OUTLINED = "OutlineableOpenMPOpInterface"
# Interfaces and ops whose regions become functions, or are copied to where they are used.
_SCOPES = ("ComputeRegionOpInterface", _OUTLINED, "RecipeInterface", "FunctionOpInterface")
_SCOPE_OPS = ("cuf.kernel", "fir.local", "fir.declare_reduction", "fir.global")


def alloca_block(block: ir.Block) -> ir.Block:
    """Where the stack slots of a block's code go: outside its loops, but on its own thread."""
    while True:
        owner = owner_of(block)
        is_scope = owner.name in _SCOPE_OPS or any(has_trait(owner, s) for s in _SCOPES)
        if is_scope or is_isolated(owner) or owner.parent is None:
            return block.region.blocks[0]
        if owner.name == "fir.do_concurrent.loop":
            return owner.block
        block = owner.block


def temporary(builder: Builder, type: AnyType) -> Value:
    """A stack slot for a type of known size, at the start of the builder's `alloca_block`."""
    block = alloca_block(builder.block)
    start, pinned = Builder.at_start(block, builder.location), has_trait(owner_of(block), _OUTLINED)
    return fir.Alloca.create(start, in_type=type, pinned=pinned).result


def in_memory(builder: Builder, value: Value) -> Value:
    """The address of a new temporary that holds a value."""
    slot = temporary(builder, value.type)
    fir.store(builder, value, slot)
    return slot
