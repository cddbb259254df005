"""Clauses that declare a block argument for each of their operands."""

from __future__ import annotations

from typing import Any

from mlir import ir

from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.attribute_values import get_attribute, set_attribute
from flang_passes.dialects.ods.build import update_operands
from flang_passes.dialects.ods.spec import OpSpec
from flang_passes.ir import Value, editing
from flang_passes.ir.errors import EditError
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.symbols import Symbol
from flang_passes.ir.traversal import entry_block, has_uses

OPENMP_CLAUSES = tuple(
    f"{clause}_vars"
    for clause in "has_device_addr host_eval in_reduction map private reduction task_reduction"
    " use_device_addr use_device_ptr".split()
)
"""The operand groups, in the order of their arguments."""

_NO_MAP = -1


def declaring_groups(spec: OpSpec) -> list[str]:
    """The operand groups of an op that can have block arguments, in the order of those."""
    if spec.name == "acc.compute_region":
        return ["launchArgs", "inputArgs"]
    if "BlockArgOpenMPOpInterface" not in spec.traits:
        return []
    without = "map_vars" if spec.name == "omp.target_data" else None
    return [group for group in OPENMP_CLAUSES if group in spec.operands and group != without]


def _argument_ranges(op: ir.Operation) -> dict[str, range]:
    groups = ops.operand_ranges(op)
    sizes = {name: len(groups[name]) for name in declaring_groups(ops.spec_of(op))}
    if op.name == "omp.target" and len(_arguments(op)) < sum(sizes.values()):
        del sizes["in_reduction_vars"]  # On LLVM main, this clause declares none.
    ranges, start = {}, 0
    for name, size in sizes.items():
        ranges[name] = range(start, start + size)
        start += size
    return ranges


def _entry(op: ir.Operation) -> ir.Block | None:
    return entry_block(op.regions[0]) if len(op.regions) else None


def _arguments(op: ir.Operation) -> list[Value]:
    return [] if (entry := _entry(op)) is None else list(entry.arguments)


def clause_arguments(op: AnyOp) -> dict[str, list[tuple[Value, Value]]]:
    """By operand group, each operand that has a block argument, with that argument."""
    op = live(op)
    groups, arguments = ops.operand_groups(op), _arguments(op)
    return {
        name: list(zip(groups[name], arguments[at.start : at.stop], strict=False))
        for name, at in _argument_ranges(op).items()
    }


def _lists_beside(op: ir.Operation, group: str) -> dict[str, Any]:
    """The attributes with an entry for each operand of a group, and what an absent one means."""
    stem, own = group.removesuffix("_vars"), ops.spec_of(op).attributes
    lists = {f"{stem}_syms": None, f"{stem}_byref": False, f"{stem}_maps": _NO_MAP}
    return {name: absent for name, absent in lists.items() if name in own}


def add_clause_operand(
    op: AnyOp,
    group: str,
    value: Value,
    *,
    symbol: str | Symbol | None = None,
    by_reference: bool = False,
    location: ir.Location | None = None,
) -> Value | None:
    """Append to a clause such as `map_vars`. Gives the new block argument, if the clause has them.

    `symbol` is the privatizer or the reduction, for a clause that names one.
    """
    op = live(op)
    values, lists = ops.operands(op, group), _lists_beside(op, group)
    stem = group.removesuffix("_vars")
    if (f"{stem}_syms" in lists) != (symbol is not None):
        raise EditError(f"'{group}' of '{op.name}' {'takes no' if symbol else 'needs a'} symbol")
    positions, entry = _argument_ranges(op).get(group), _entry(op)
    update_operands(op, {group: [*values, value]})
    new = {f"{stem}_syms": symbol, f"{stem}_byref": by_reference, f"{stem}_maps": _NO_MAP}
    for name, absent in lists.items():
        if (old := get_attribute(op, name)) is not None or new[name] != _NO_MAP:
            set_attribute(op, name, [*(old or [absent] * len(values)), new[name]])
    if positions is None or entry is None:
        return None
    return editing.add_argument(entry, value.type, location or value.location, positions.stop)


def drop_clause_operand(op: AnyOp, group: str, index: int) -> None:
    """Take an operand out of a clause, with its block argument, which must have no uses."""
    op = live(op)
    values = ops.operands(op, group)
    if not 0 <= index < len(values):
        raise EditError(f"this '{op.name}' has no operand {index} in '{group}'")
    maps = get_attribute(op, "private_maps") if group == "map_vars" else None
    if maps and index in maps:
        raise EditError(f"a private variable of this '{op.name}' still refers to map {index}")
    positions, entry = _argument_ranges(op).get(group), _entry(op)
    if positions is not None and entry is not None:
        if has_uses(entry.arguments[positions[index]]):
            raise EditError(f"the block argument of operand {index} in '{group}' is still used")
        editing.erase_arguments(entry, [entry.arguments[positions[index]]])
    update_operands(op, {group: values[:index] + values[index + 1 :]})
    for name in _lists_beside(op, group):
        if (old := get_attribute(op, name)) is not None:
            set_attribute(op, name, old[:index] + old[index + 1 :] or None)
    if maps:
        set_attribute(op, "private_maps", [at - 1 if at > index else at for at in maps])
