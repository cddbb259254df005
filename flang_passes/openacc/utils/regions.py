"""The bodies of OpenACC ops, and their ways out."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.dialects import acc, cf, scf
from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import editing
from flang_passes.ir.blocks import move_blocks
from flang_passes.ir.cloning import Mapping, clone_region
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import last_op, owner_of

_EXITS = ("acc.yield", "acc.terminator")


def body_of(op: AnyOp) -> ir.Region:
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
    types = yielded_types(found[0]) if found else owner.results.types
    end = Builder.in_new_block(region, types)
    for old in found:
        cf.Br.create(Builder.before(old), end.block, old.operands)
    editing.erase(*found)
    name = "acc.terminator" if acc.Kernels.of(owner) else "acc.yield"
    return end.create(name, list(end.block.arguments))


def _yield_instead(terminators: list[ir.Operation]) -> None:
    for old in terminators:
        scf.Yield.create(Builder.before(old), old.operands)
    editing.erase(*terminators)


def move_to_execute_region(
    builder: Builder, region: ir.Region, results: Sequence[ir.Type] = ()
) -> ir.Operation:
    """An `scf.execute_region` that takes over the blocks of a region without arguments."""
    terminators = exits(region)
    wrapper = scf.ExecuteRegion.create(builder, result_types=results)
    move_blocks(region, wrapper.region)
    _yield_instead(terminators)
    return wrapper.operation


def copy_to_execute_region(
    builder: Builder, region: ir.Region, ends: list[ir.Operation], mapping: Mapping
) -> ir.Operation:
    """An `scf.execute_region` with a copy of a region, in which the terminators `ends` yield.

    The arguments of the region must be mapped or unused.
    """
    wrapper = scf.ExecuteRegion.create(builder, result_types=yielded_types(ends[0]))
    unused = [argument for argument in region.blocks[0].arguments if argument not in mapping]
    copies = dict(zip(region, clone_region(region, wrapper.region, mapping), strict=True))
    editing.erase_arguments(copies[region.blocks[0]], [mapping.pop(value) for value in unused])
    _yield_instead([op for end in ends if (op := last_op(copies[end.block])) is not None])
    return wrapper.operation
