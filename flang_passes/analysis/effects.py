"""What an op does to memory."""

from __future__ import annotations

from typing import Literal, NamedTuple

from mlir import ir

from flang_passes.dialects import ops
from flang_passes.dialects.spec import OpSpec, any_op_spec
from flang_passes.dialects.traits import has_trait
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.traversal import has_uses, ops_in

Kind = Literal["allocate", "free", "read", "write"]

# The ops whose .td files leave their effects to C++, each with the operand that it accesses.
_ACCESSES: dict[str, tuple[Kind, str]] = {
    "fir.load": ("read", "memref"),
    "fir.store": ("write", "memref"),
}


class Effect(NamedTuple):
    kind: Kind
    value: Value | None = None
    """The memory that it is on; None if that may be any of the resource."""
    resource: str = "DefaultResource"


def own_effects(op: AnyOp) -> list[Effect] | None:
    """The effects of an op, without those of the ops in it. None if it may have any."""
    op = live(op)
    if (spec := any_op_spec(op.name)) is None:
        return None
    if op.name in _ACCESSES:
        kind, name = _ACCESSES[op.name]
        address = ops.operand(op, name)
        if getattr(type_of(address), "volatile", False):
            both: tuple[Kind, ...] = "read", "write"
            return [Effect(kind, address), *(Effect(k, None, "VolatileMemory") for k in both)]
        return [Effect(kind, address)]
    if not spec.effects:
        return [] if spec.traits & {"no-effect", "recursive-effects"} else None
    return [
        Effect(kind, value, resource)  # type: ignore[arg-type]
        for kind, target, resource in spec.effects
        for value in _targets(op, spec, target)
    ]


def _targets(op: ir.Operation, spec: OpSpec, name: str) -> list[Value | None]:
    if name in spec.operands:
        return [*ops.operands(op, name)]
    return [op.results[list(spec.results).index(name)]] if name in spec.results else [None]


def effects(op: AnyOp) -> list[Effect] | None:
    """The effects of an op, with those of the ops in it if they count. None if it may have any."""
    found: list[Effect] = []
    pending = [live(op)]
    while pending:
        if (own := own_effects(current := pending.pop())) is None:
            return None
        found += own
        if has_trait(current, "recursive-effects"):
            pending += [o for region in current.regions for b in region for o in ops_in(b)]
    return found


def is_effect_free(op: AnyOp) -> bool:
    return effects(op) == []


def is_trivially_dead(op: AnyOp) -> bool:
    """Whether nothing uses an op, and it at most reads memory or allocates its own results."""
    op = live(op)
    if has_trait(op, "terminator") or "sym_name" in op.attributes or any(map(has_uses, op.results)):
        return False
    if (found := effects(op)) is None:
        return False
    allocated = [e.value for e in found if e.kind == "allocate" and e.value is not None]
    return all(effect.kind == "read" or effect.value in allocated for effect in found)
