"""Where an op may stand, and the regions, blocks and terminators that it must have."""

from __future__ import annotations

from functools import cache

from mlir import ir

from flang_passes.dialects.ods.spec import DIALECTS, OpSpec, op_spec
from flang_passes.dialects.ods.traits import has_trait
from flang_passes.dialects.ods.traits import is_terminator as is_terminator
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.known_dialects import UPSTREAM_DIALECTS
from flang_passes.ir.symbols import SYMBOL_TABLES
from flang_passes.ir.traversal import ancestors, last_op, next_op, parent_of
from flang_passes.verifier.checks.subject import attribute_at, blocks_of, refusal


def is_known_dialect(name: str) -> bool:
    return name in DIALECTS or name in UPSTREAM_DIALECTS


def _is_foreign(name: str) -> bool:
    """Whether an op is of a dialect that nothing is known about, so that it may have any trait."""
    return not is_known_dialect(name.partition(".")[0])


@cache
def needs_terminator(name: str) -> bool:
    """Whether a region of this op needs a terminator even if it has only one block."""
    return not _is_foreign(name) and not has_trait(name, "no-terminator")


def cares_for_position(spec: OpSpec) -> bool:
    return bool(spec.parents or spec.traits & {"terminator", "symbol"})


def check_position(op: ir.Operation, spec: OpSpec) -> None:
    if "terminator" in spec.traits and next_op(op) is not None:
        raise InvalidOperation(op, "must be the last operation in the parent block")
    if not spec.parents and "symbol" not in spec.traits:
        return
    parent = "" if (outer := parent_of(op)) is None else outer.name
    if spec.parents and parent not in spec.parents:
        several = "to be one of " * (len(spec.parents) > 1)
        raise InvalidOperation(op, f"expects parent op {several}'{', '.join(spec.parents)}'")
    if "symbol" in spec.traits:
        if parent not in SYMBOL_TABLES and not _is_foreign(parent):
            raise InvalidOperation(op, "symbol's parent must have the SymbolTable trait")
        _check_visibility(op)


def _check_visibility(op: ir.Operation) -> None:
    visibility = attribute_at(op.attributes, "sym_visibility")
    if visibility is not None and str(visibility) not in ('"public"', '"private"', '"nested"'):
        raise InvalidOperation(
            op, 'visibility expected to be one of ["public", "private", "nested"]'
        )


def check_allocation_scope(alloca: ir.Operation) -> None:
    """The rule of `memref.alloca` that MLIR cannot apply among ops whose traits it cannot see."""
    for name in (parent.name for parent in ancestors(alloca)):
        if has_trait(name, "allocation-scope"):
            return
    raise InvalidOperation(alloca, "requires an ancestor op with AutomaticAllocationScope trait")


def check_counts(op: ir.Operation, spec: OpSpec) -> None:
    """The numbers of regions and successors."""
    regions, wanted = op.regions, len(spec.regions)
    count = len(regions)
    if count == 2 and wanted < 2 and not len(regions[1].blocks):
        count = 1  # The hidden one.
    if count != wanted:
        words = {0: "requires zero regions", 1: "requires one region"}
        raise InvalidOperation(op, words.get(wanted, f"expected {wanted} regions"))
    if "successors" not in spec.traits and (found := len(op.successors)):
        raise InvalidOperation(op, f"requires 0 successors but found {found}")


def check_regions(op: ir.Operation, spec: OpSpec) -> None:
    regions = op.regions
    for index, (name, (least, most)) in enumerate(spec.regions.items()):
        blocks = blocks_of(regions[index])
        if len(blocks) > 1 and "single-block" in spec.traits:
            raise InvalidOperation(op, f"expects region #{index} to have 0 or 1 blocks")
        if len(blocks) < least or (most is not None and len(blocks) > most):
            bound = f"at least {least}" if most is None else f"{'at most ' * (least < most)}{most}"
            problem = f"failed to verify constraint: region with {bound} blocks"
            raise InvalidOperation(op, f"region #{index} ('{name}') {problem}")
        if blocks and "no-region-arguments" in spec.traits and len(blocks[0].arguments):
            raise InvalidOperation(op, f"region #{index} should have no arguments")
        if len(blocks) > 1 or needs_terminator(spec.name):
            for block in blocks:
                check_end(op, block)


def check_upstream_regions(op: ir.Operation) -> list[ir.Operation]:
    """MLIR takes any op of Flang's for a terminator. Give the terminators with successors."""
    regions, branches = op.regions, []
    for index in range(len(regions)):
        blocks = blocks_of(regions[index])
        if len(blocks) > 1 or needs_terminator(op.name):
            for block in blocks:
                if len((last := check_end(op, block)).successors):
                    branches.append(last)
    return branches


def check_end(op: ir.Operation, block: ir.Block) -> ir.Operation:
    """The terminator of a block of this op."""
    if (last := last_op(block)) is None:
        raise InvalidOperation(op, "empty block: expect at least a terminator", prefix=False)
    name, spec = last.name, op_spec(op.name)
    if spec is not None and spec.terminator not in (None, name):
        note = f"in custom textual format, the absence of terminator implies '{spec.terminator}'"
        raise refusal(
            op, f"expects regions to end with '{spec.terminator}', found '{name}'", (note, op)
        )
    if not is_terminator(name) and not _is_foreign(name):
        raise InvalidOperation(last, f"block with no terminator, has '{name}'", prefix=False)
    return last
