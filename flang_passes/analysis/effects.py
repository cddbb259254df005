"""What an op does to memory."""

from __future__ import annotations

from functools import cache
from typing import Literal, NamedTuple

from mlir import ir

from flang_passes.dialects import types
from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.attribute_values import get_attribute
from flang_passes.dialects.ods.spec import OpSpec, any_op_spec
from flang_passes.dialects.ods.traits import has_trait
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.sources import is_address
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.traversal import ops_in

Kind = Literal["allocate", "free", "read", "write"]

# The ops whose .td files leave their effects to C++, with the operands that they access.
_ACCESSES: dict[str, dict[str, Kind]] = {
    "fir.load": {"memref": "read"},
    "fir.store": {"memref": "write"},
    "fir.copy": {"source": "read", "destination": "write"},
    "fir.array_load": {"memref": "read"},
    "fir.array_merge_store": {"memref": "write"},
    "hlfir.assign": {"rhs": "read", "lhs": "write"},
    "llvm.load": {"addr": "read"},
    "llvm.store": {"addr": "write"},
}
# These read what their operands point to, and allocate a result that is an expression.
_INTRINSICS = frozenset(
    f"hlfir.{name}"
    for name in "all any as_expr char_extremum char_trim cmpchar concat count cshift dot_product"
    " eoshift index matmul matmul_transpose maxloc maxval minloc minval product reshape set_length"
    " sum transpose".split()
)
_READ_A_BOX_IN_MEMORY = ("fir.box_rank", "fir.rebox_assumed_rank")
_IN_CODE = frozenset((*_ACCESSES, *_INTRINSICS, *_READ_A_BOX_IN_MEMORY))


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
    if op.name in _IN_CODE:
        return _effects_in_code(op)
    if not spec.effects:
        return [] if spec.traits & {"no-effect", "recursive-effects"} else None
    return [
        Effect(kind, value, resource)  # type: ignore[arg-type]
        for kind, target, resource in spec.effects
        for value in _targets(op, spec, target)
    ]


def _effects_in_code(op: ir.Operation) -> list[Effect] | None:
    name = op.name
    if name in _READ_A_BOX_IN_MEMORY:
        box = op.operands[0]
        return [Effect("read", box)] if types.is_box_address(type_of(box)) else []
    if name in _INTRINSICS:
        found = [Effect("read", value) for value in op.operands if is_address(value)]
        if isinstance(type_of(op.result), types.Expr):
            found.append(Effect("allocate", op.result))
    elif _may_do_more(op):
        return None
    else:
        found = [Effect(kind, ops.operand(op, group)) for group, kind in _ACCESSES[name].items()]
    if any(e.value is not None and getattr(type_of(e.value), "volatile", False) for e in found):
        found += [Effect("read", None, "VolatileMemory"), Effect("write", None, "VolatileMemory")]
    return found


def _may_do_more(op: ir.Operation) -> bool:
    """Whether an access may allocate, finalize or synchronize."""
    if op.name == "hlfir.assign":
        element = types.element_type(types.unwrap_ref(type_of(op.operands[1])))
        return "realloc" in op.attributes or isinstance(element, types.Record)
    if op.name in ("llvm.load", "llvm.store"):
        ordering = get_attribute(op, "ordering")
        return "volatile_" in op.attributes or ordering not in (None, "not_atomic", "unordered")
    return False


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
    results = op.operation.results
    for index in range(len(results)):
        if next(results[index].uses, None) is not None:
            return False
    return would_be_trivially_dead(op)


def would_be_trivially_dead(op: AnyOp) -> bool:
    """The same, if its results had no uses."""
    op = live(op)
    if (known := may_be_dead(op.name)) is not None:
        return known
    if not has_trait(op, "recursive-effects"):
        return _has_no_lasting_effect(op)
    pending = [op]
    while pending:
        if not _has_no_lasting_effect(current := pending.pop()):
            return False
        if has_trait(current, "recursive-effects"):
            # The last ops first: a body mostly ends in a store.
            pending += [o for region in current.regions for b in region for o in ops_in(b)]
    return True


def _has_no_lasting_effect(op: ir.Operation) -> bool:
    if (found := own_effects(op)) is None:
        return False
    allocated = {e.value for e in found if e.kind == "allocate"}.intersection(op.results)
    return all(effect.kind == "read" or effect.value in allocated for effect in found)


@cache
def may_be_dead(name: str) -> bool | None:
    """Whether an unused op of this name can be erased. None if that depends on the op."""
    spec = any_op_spec(name)
    if spec is None or "terminator" in spec.traits or "sym_name" in spec.attributes:
        return False
    if name in _IN_CODE:
        return False if "write" in _ACCESSES.get(name, {}).values() else None
    if any(kind != "read" and not target for kind, target, _ in spec.effects):
        return False
    if spec.effects or "recursive-effects" in spec.traits:
        return None
    return "no-effect" in spec.traits
