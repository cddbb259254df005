"""MLIR's merging of blocks that have the same ops and the same successors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from mlir import ir

from flang_passes.ir import Value, editing
from flang_passes.ir.traversal import defining_op, ops_in
from flang_passes.rewrite.branches import Edge, branches_to, terminators_to

# Flang's code generation takes such a value apart by looking at the op that made it.
_NEED_THEIR_OP = ("!fir.shape", "!fir.shift", "!fir.slice", "!fir.field", "!fir.len")


class _Candidate:
    """A block, and the operands of its ops that come from outside, by op and position."""

    def __init__(self, block: ir.Block, ops: list[ir.Operation]) -> None:
        self.block = block
        self.inputs: list[tuple[ir.Operation, int, Value]] = []
        own = [*block.arguments, *(result for op in ops for result in op.results)]
        numbers = {value: number for number, value in enumerate(own)}
        form: list[Hashable] = [tuple(block.arguments.types)]
        for op in ops:
            form += [op.name, tuple(op.attributes.items()), tuple(op.results.types)]
            for index, value in enumerate(op.operands):
                if value in numbers:
                    form.append(numbers[value])
                else:
                    form.append(value if _needs_its_op(value) else value.type)
                    self.inputs.append((op, index, value))
        self.form = tuple(form)
        """Equal for blocks that can be merged."""
        inside = set(ops)
        self.is_closed = all(use.owner.operation in inside for value in own for use in value.uses)
        """Whether no other block uses a value of this one."""


def _needs_its_op(value: Value) -> bool:
    """Whether a value cannot be passed as a block argument, although MLIR would do so."""
    op = defining_op(value)
    return op is not None and (
        op.name.startswith(("acc.", "omp.")) or str(value.type).startswith(_NEED_THEIR_OP)
    )


def merge_identical_blocks(region: ir.Region) -> bool:
    merged = False
    while any([_merge(cluster) for cluster in _clusters(region)]):  # noqa: C419
        merged = True
    return merged


def _clusters(region: ir.Region) -> list[list[_Candidate]]:
    by_successors: defaultdict[Hashable, list[ir.Block]] = defaultdict(list)
    for block in list(region)[1:]:
        by_successors[len(block.operations), tuple(block.successors)].append(block)
    clusters: defaultdict[Hashable, list[_Candidate]] = defaultdict(list)
    for number, blocks in enumerate(by_successors.values()):
        for block in blocks if len(blocks) > 1 else ():
            ops = ops_in(block)
            has_body = any(len(region.blocks) for op in ops for region in op.regions)
            if not has_body and (candidate := _Candidate(block, ops)).is_closed:
                clusters[number, candidate.form].append(candidate)
    return [cluster for cluster in clusters.values() if len(cluster) > 1]


def _merge(cluster: list[_Candidate]) -> bool:
    """Keep the first block. An operand in which the blocks differ becomes an argument of it."""
    # Made anew, because merging another cluster may have changed the branch at the end.
    cluster = [_Candidate(member.block, ops_in(member.block)) for member in cluster]
    leader = cluster[0]
    if any(member.form != leader.form or not member.is_closed for member in cluster):
        return False
    places: defaultdict[tuple[Value, ...], list[tuple[ir.Operation, int]]] = defaultdict(list)
    for inputs in zip(*(member.inputs for member in cluster), strict=True):
        values = tuple(value for _, _, value in inputs)
        if len(set(values)) > 1:
            places[values].append(inputs[0][:2])
    passed = {
        member.block: [values[number] for values in places] for number, member in enumerate(cluster)
    }
    if places:
        if (branches := branches_to(passed)) is None:
            return False
        for (value, *_), operands in places.items():
            argument = editing.add_argument(leader.block, value.type, value.location)
            for op, index in operands:
                editing.set_operand(op, index, argument)
        for branch in branches:
            edges = branch.edges()
            branch.set_edges([Edge(to, values + passed.get(to, [])) for to, values in edges])
    others = [member.block for member in cluster[1:]]
    for op in terminators_to(others):
        for index, successor in enumerate(op.successors):
            if successor in passed:
                editing.set_successor(op, index, leader.block)
    editing.erase_blocks(*others)
    return True
