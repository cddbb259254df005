"""What MLIR's greedy rewrite driver does to constants on its way through a function."""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from flang_passes.dialects.spec import DIALECTS, op_spec
from flang_passes.ir import editing
from flang_passes.ir.context import UPSTREAM_DIALECTS
from flang_passes.ir.traversal import ancestors, find, has_uses, next_op, ops_in

# The ops with MLIR's trait ConstantLike.
CONSTANTS = frozenset(
    "arith.constant complex.constant index.bool.constant index.constant llvm.mlir.addressof"
    " llvm.mlir.constant llvm.mlir.poison llvm.mlir.undef llvm.mlir.zero ub.poison".split()
)
_ISOLATED = (
    "builtin.module",
    "func.func",
    "gpu.func",
    "gpu.module",
    "llvm.func",
    "llvm.mlir.global",
)


class _Barriers(dict[str, bool]):
    """The names of the ops that are, or may be, isolated from above."""

    def __missing__(self, name: str) -> bool:
        dialect = name.partition(".")[0]
        spec = op_spec(name) if dialect in DIALECTS else None
        if spec is None:
            self[name] = name in _ISOLATED or dialect not in UPSTREAM_DIALECTS
        else:
            self[name] = "isolated" in spec.traits
        return self[name]

    def __contains__(self, name: object) -> bool:
        return self[str(name)]


_BARRIERS = _Barriers()


def scopes_of(ops: Iterable[ir.Operation]) -> list[ir.Region]:
    """For each op the outermost region whose constants it may use, each region once."""
    # By entry block, because equal regions do not hash alike.
    return list({scope.blocks[0]: scope for scope in map(_scope_of, ops)}.values())


def _scope_of(op: ir.Operation) -> ir.Region:
    for parent in ancestors(op):
        if parent.name in _BARRIERS:
            break
        op = parent
    return op.block.region


def _constants_in(scope: ir.Region) -> list[ir.Operation]:
    found: list[ir.Operation] = []
    for op in (op for block in scope for op in ops_in(block)):
        if op.name in CONSTANTS:
            found.append(op)
        elif len(op.regions) and op.name not in _BARRIERS:
            found += find(op, *CONSTANTS, skip=_BARRIERS)
    return found


def gather_constants(scope: ir.Region) -> None:
    """Leave one of each constant that is used, at the start of a scope.

    Those that are there already keep their order, and each other one goes in front of them.
    """
    constants = _constants_in(scope)
    editing.erase(*(op for op in constants if not has_uses(op.result)))
    first = scope.blocks[0].operations[0].operation
    after_constants: ir.Operation | None = first
    kept: dict[object, ir.Operation] = {}
    duplicates = []
    for op in constants:
        if editing.is_erased(op):
            continue
        in_place = after_constants is not None and op == after_constants
        if in_place:
            after_constants = next_op(op)
        original = kept.setdefault((op.name, op.result.type, _attributes(op)), op)
        if original != op:
            editing.replace_uses(op.result, original.result)
            duplicates.append(op)
        elif not in_place:
            editing.move_before(op, first)
            first = op
    editing.erase(*duplicates)


def _attributes(op: ir.Operation) -> object:
    try:
        return tuple(op.attributes.items())
    except TypeError:  # The bindings cannot hand over dense complex numbers.
        return op
