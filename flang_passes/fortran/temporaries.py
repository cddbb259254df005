"""Stack slots, placed where Flang's builder places them."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import fir, types
from flang_passes.dialects.ods.build import AnyType, Builder, to_type
from flang_passes.dialects.ods.traits import has_trait
from flang_passes.dialects.ods.type_parser import type_of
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
        if is_scope or owner.parent is None:
            return block.region.blocks[0]
        if owner.name == "fir.do_concurrent.loop":
            return owner.block
        block = owner.block


def temporary(builder: Builder, type: AnyType) -> Value:
    """A stack slot for a type of known size, at the start of the builder's `alloca_block`."""
    element = type_of(to_type(type, builder.context))
    block = alloca_block(builder.block)
    return fir.Alloca.create(
        Builder.at_start(block, builder.location),
        in_type=element,
        pinned=has_trait(owner_of(block), _OUTLINED),
        result_type=types.reference_to(element),
    ).result


def in_memory(builder: Builder, value: Value) -> Value:
    """The address of a new temporary that holds a value."""
    slot = temporary(builder, value.type)
    fir.store(builder, value, slot)
    return slot
