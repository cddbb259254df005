"""The operands and regions of ops, by the names that the .td files give them."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects.ods.spec import SEGMENTS, OpSpec, any_op_spec, op_spec
from flang_passes.ir import Value
from flang_passes.ir.context import caches
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.handles import AnyOp, live


def spec_of(op: AnyOp) -> OpSpec:
    name = op.operation.name
    if (spec := any_op_spec(name)) is None:
        raise ValueError(f"'{name}' is not an op of Flang's dialects or of upstream's")
    return spec


def operand_ranges(op: ir.Operation) -> dict[str, range]:
    """The positions of each operand group. Ops with the same operand counts share the result."""
    spec = spec_of(op)
    segments = op.attributes.get(SEGMENTS) if "segments" in spec.traits else None
    known: dict[object, dict[str, range]] = caches(op.context).setdefault("operand ranges", {})
    layout = spec, len(op.operands), segments
    if (ranges := known.get(layout)) is None:
        ranges = known[layout] = _ranges(op, spec, segments)
    return ranges


def _ranges(op: ir.Operation, spec: OpSpec, segments: ir.Attribute | None) -> dict[str, range]:
    listed = list(segments) if isinstance(segments, ir.DenseI32ArrayAttr) else None
    sizes = spec.operand_sizes(len(op.operands), listed)
    if sizes is None:
        raise InvalidOperation(op, "has operands that do not fit its operand groups")
    ranges, start = {}, 0
    for name, size in zip(spec.operands, sizes, strict=True):
        ranges[name] = range(start, start + size)
        start += size
    return ranges


def operand_groups(op: AnyOp) -> dict[str, list[Value]]:
    op = live(op)
    values = op.operands
    return {name: [values[index] for index in at] for name, at in operand_ranges(op).items()}


def operands(op: AnyOp, name: str) -> list[Value]:
    """The operands of one group: `operands(call, "args")`."""
    op = live(op)
    ranges = operand_ranges(op)
    if name not in ranges:
        raise ValueError(f"'{op.name}' has no operand '{name}'; it has: {', '.join(ranges)}")
    values = op.operands
    return [values[index] for index in ranges[name]]


def optional_operand(op: AnyOp, name: str) -> Value | None:
    return next(iter(operands(op, name)), None)


def operand(op: AnyOp, name: str) -> Value:
    """The one operand of a group: `operand(store, "memref")`."""
    values = operands(op, name)
    if len(values) != 1:
        raise ValueError(f"this '{op.operation.name}' has {len(values)} operands '{name}', not one")
    return values[0]


def regions(op: AnyOp) -> list[ir.Region]:
    """The regions of any op.

    MLIR takes an unregistered op with exactly one region for a symbol table, so in memory such
    an op of Flang's has a second, empty one. It is left out here.
    """
    op = live(op)
    spec = op_spec(op.name)
    every = op.regions
    return [every[index] for index in range(len(every))[: len(spec.regions) if spec else None]]


def region(op: AnyOp, name: str) -> ir.Region:
    """One region: `region(recipe, "initRegion")`."""
    op = live(op)
    names = list(spec_of(op).regions)
    if name not in names:
        raise ValueError(f"'{op.name}' has no region '{name}'; it has: {', '.join(names)}")
    return op.regions[names.index(name)]


def induction_variables(loop: AnyOp) -> list[Value]:
    """The block arguments that a loop counts with, one for each of its steps.

    For the counted loops of every dialect, from `fir.do_loop` to `omp.loop_nest`.
    """
    loop = live(loop)
    groups = operand_ranges(loop)
    steps = groups.get("step", groups.get("loop_steps"))
    if steps is None or not len(loop.regions):
        raise ValueError(f"'{loop.name}' is not a loop with bounds and a step")
    blocks = loop.regions[0].blocks
    return list(blocks[0].arguments)[: len(steps)] if len(blocks) else []
