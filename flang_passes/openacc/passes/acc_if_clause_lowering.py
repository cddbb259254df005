"""The pass `acc-if-clause-lowering`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, arith, func, scf
from flang_passes import Builder, GreedyConfig, InvalidOperation, IRMapping, Pass, Report, Value
from flang_passes import apply_to_ops, clone, defining_op, erase, exits, find, has_uses, is_a
from flang_passes import is_inside, live_ins, move_blocks, move_to_execute_region, operands_first
from flang_passes import replace_uses, runs_to_its_end, users, walk
from flang_passes.openacc.utils.host_code import FALLBACK, forward_descriptors, warn_of_lost_copies


@dataclass(frozen=True)
class AccIfClauseLowering(Pass):
    """Turn a compute construct with an `if` clause into a branch to it, or to plain host code."""

    name = "acc-if-clause-lowering"

    self_clause: bool = False
    """Lower the `self` clause too. fir-opt has no such option."""

    def run(self, function: func.Func, report: Report) -> None:
        for construct in find(function, acc.ComputeConstruct, post_order=True):
            has_self = construct.self_cond is not None or construct.self_attr
            if has_self and not self.self_clause:
                report.missed(construct, "'self' clause left: it needs the option 'self-clause'")
            elif has_self:
                _turn_self_into_if(construct)
            if (condition := construct.if_cond) is not None:
                warn_of_lost_copies(construct, report)
                _lower(construct, condition)
                report.passed(construct, "construct given a copy for the host")
                report.count("constructs given a host copy")


def _turn_self_into_if(construct: acc.ComputeConstruct) -> None:
    """The device runs a construct if its `if` clause holds and its `self` clause does not."""
    builder = Builder.before(construct)
    if construct.self_cond is None:
        offload = arith.constant(builder, 0, "i1")
    else:
        true = arith.constant(builder, 1, "i1")
        offload = arith.Xori.create(builder, construct.self_cond, true).result
        if construct.if_cond is not None:
            offload = arith.Andi.create(builder, construct.if_cond, offload).result
    construct.if_cond, construct.self_cond, construct.self_attr = offload, None, False


def _lower(construct: acc.ComputeConstruct, condition: Value) -> None:
    clauses = _Clauses(construct)
    branch = scf.If.create(Builder.before(construct), condition)

    device = Builder.in_new_block(branch.then_region)
    mapping: IRMapping = {}
    for entry in clauses.moved:
        clone(entry, device.point, mapping)
    clone(construct, device.point, mapping).if_cond = None
    for data_exit in clauses.exits:
        clone(data_exit, device.point, mapping)
    scf.Yield.create(device)

    if runs_to_its_end(construct.region):
        erase(*exits(construct.region))
        move_blocks(construct.region, branch.else_region)
        host = Builder.at_end(branch.else_region.blocks[0])
    else:
        host = Builder.in_new_block(branch.else_region)
        move_to_execute_region(host, construct.region)
    scf.Yield.create(host)
    directives = [o for op in host.block for o in walk(op) if o.name.startswith("acc.")]
    apply_to_ops(directives, FALLBACK, config=GreedyConfig(strictness="existing"))
    for entry in reversed(clauses.entries):
        replace_uses(entry.acc_var, entry.var, inside=branch.else_region)
    forward_descriptors(branch)

    erase(construct, *clauses.exits)
    for entry in reversed(clauses.moved):
        if not has_uses(entry.acc_var):
            erase(entry)


class _Clauses:
    """The ops of a construct's clauses, and those of them that only the device branch needs."""

    def __init__(self, construct: acc.ComputeConstruct) -> None:
        self.construct = construct
        initial_values = [v for v in live_ins(construct) if defining_op(v, acc.FirstprivateMap)]
        data = _entries(construct.data_clause_operands + initial_values)
        copies = _entries(
            construct.firstprivate_operands
            + construct.private_operands
            + construct.reduction_operands
        )
        self.entries = _operands_first(data + copies)
        # An entry that other code uses as well belongs to a construct around this one.
        own = [
            entry for entry in data if all(map(self._belongs_to_construct, users(entry.acc_var)))
        ]
        mapped = {entry.acc_var for entry in own}
        # LLVM 22 leaves the private copies before the branch. That is right only if the body uses
        # none of them, and none is a copy of mapped data.
        must_move_copies = any(
            copy.var in mapped or any(is_inside(user, construct) for user in users(copy.acc_var))
            for copy in copies
        )
        moved = {*own, *(copies if must_move_copies else ())}
        self.moved = [entry for entry in self.entries if entry in moved]
        self.exits = list(
            dict.fromkeys(
                data_exit
                for entry in reversed(own)
                for data_exit in users(entry.acc_var, acc.DataExit)
                if not is_inside(data_exit, construct)
            )
        )
        for data_exit in self.exits:
            self._check_movable(data_exit)

    def _belongs_to_construct(self, user: ir.Operation) -> bool:
        if user == self.construct.operation or is_inside(user, self.construct):
            return True
        return is_a(user, acc.DataExit) or user in self.entries

    def _check_movable(self, data_exit: acc.DataExit) -> None:
        construct = self.construct
        for source in filter(None, map(defining_op, data_exit.operands)):
            if source.block == construct.block and construct.operation.is_before_in_block(source):
                raise InvalidOperation(
                    data_exit,
                    "uses a value made after its construct, whose 'if' clause it is under",
                )


def _entries(operands: list[Value]) -> list[acc.DataEntry]:
    found = (defining_op(value, acc.DataEntry) for value in dict.fromkeys(operands))
    return [entry for entry in found if entry is not None]


def _operands_first(entries: list[acc.DataEntry]) -> list[acc.DataEntry]:
    by_result = {entry.acc_var: entry for entry in entries}
    ordered = operands_first(
        by_result, lambda result: [used for used in by_result[result].operands if used in by_result]
    )
    return [by_result[result] for result in ordered]
