"""The bodies of OpenACC ops, and their ways out."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, cf, scf
from flang_passes import Builder, IRMapping
from flang_passes import clone_region, erase, erase_arguments, exits, last_op, owner_of


def yielded_types(terminator: ir.Operation) -> list[ir.Type]:
    return [value.type for value in terminator.operands]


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
    erase(*found)
    name = "acc.terminator" if acc.Kernels.of(owner) else "acc.yield"
    return end.create(name, list(end.block.arguments))


def copy_to_execute_region(
    builder: Builder, region: ir.Region, ends: list[ir.Operation], mapping: IRMapping
) -> ir.Operation:
    """An `scf.execute_region` with a copy of a region, in which the terminators `ends` yield.

    The arguments of the region must be mapped or unused.
    """
    wrapper = scf.ExecuteRegion.create(builder, result_types=yielded_types(ends[0]))
    unused = [argument for argument in region.blocks[0].arguments if argument not in mapping]
    copies = dict(zip(region, clone_region(region, wrapper.region, mapping), strict=True))
    erase_arguments(copies[region.blocks[0]], [mapping.pop(value) for value in unused])
    for end in filter(None, (last_op(copies[end.block]) for end in ends)):
        scf.Yield.create(Builder.before(end), end.operands)
        erase(end)
    return wrapper.operation
