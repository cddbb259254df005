"""The bodies of OpenACC ops, and their ways out."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.dialects import ops
from flang_passes.dialects.build import Builder
from flang_passes.ir import editing
from flang_passes.ir.blocks import move_blocks
from flang_passes.ir.cloning import Mapping, clone_region
from flang_passes.ir.traversal import last_op, owner_of

_EXITS = ("acc.yield", "acc.terminator")


def body_of(op: ir.Operation) -> ir.Region:
    """The region of an op that has one."""
    (region,) = ops.regions(op)
    return region


def exits(region: ir.Region) -> list[ir.Operation]:
    """The terminators that go back to the op that holds the region."""
    return [op for op in map(last_op, region) if op is not None and op.name in _EXITS]


def yielded_types(terminator: ir.Operation) -> list[ir.Type]:
    return [value.type for value in terminator.operands]


def is_straight(region: ir.Region) -> bool:
    """Whether a region is one block that runs to its end, so that its ops can stand anywhere."""
    return len(region.blocks) == 1 and bool(exits(region))


def single_exit(region: ir.Region) -> ir.Operation:
    """The exit that every way out of a region passes. If need be, a block is added for it."""
    found = exits(region)
    if len(found) == 1:
        return found[0]
    owner = owner_of(region)
    block = editing.add_block(region, yielded_types(found[0]) if found else owner.results.types)
    for old in found:
        Builder.before(old).create("cf.br", list(old.operands), successors=[block])
    editing.erase(*found)
    name = "acc.terminator" if owner.name == "acc.kernels" else "acc.yield"
    return Builder.at_end(block).create(name, list(block.arguments))


def _new_execute_region(builder: Builder, results: Sequence[ir.Type]) -> ir.Operation:
    return builder.create("scf.execute_region", results=results, regions=1)


def _yield_instead(terminators: list[ir.Operation]) -> None:
    for old in terminators:
        Builder.before(old).create("scf.yield", list(old.operands))
    editing.erase(*terminators)


def move_to_execute_region(
    builder: Builder, region: ir.Region, results: Sequence[ir.Type] = ()
) -> ir.Operation:
    """An `scf.execute_region` that takes over the blocks of a region without arguments."""
    terminators = exits(region)
    wrapper = _new_execute_region(builder, results)
    move_blocks(region, body_of(wrapper))
    _yield_instead(terminators)
    return wrapper


def copy_to_execute_region(
    builder: Builder, region: ir.Region, ends: list[ir.Operation], mapping: Mapping
) -> ir.Operation:
    """An `scf.execute_region` with a copy of a region, in which the terminators `ends` yield.

    The arguments of the region must be mapped or unused.
    """
    wrapper = _new_execute_region(builder, yielded_types(ends[0]))
    unused = [argument for argument in region.blocks[0].arguments if argument not in mapping]
    copies = dict(zip(region, clone_region(region, body_of(wrapper), mapping), strict=True))
    editing.erase_arguments(copies[region.blocks[0]], [mapping.pop(value) for value in unused])
    _yield_instead([op for end in ends if (op := last_op(copies[end.block])) is not None])
    return wrapper
