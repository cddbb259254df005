"""From data clauses and privatized storage to map flags."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects import ops
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, users
from flang_passes.openacc.dimensions import par_dims
from flang_passes.openacc.map_queries import (
    MapFlags,
    clause_word,
    data_clause,
    enum_value,
    is_implicit,
    map_flags,
    mapped_variable,
    paired_exit_ops,
)
from flang_passes.openacc.policy import DEFAULT_POLICY, MappingPolicy
from flang_passes.openacc.preconditions import require_op
from flang_passes.support.sections import may_overlap

CopyOuts = dict[ir.Operation, dict[Value | None, list[ir.Operation]]]
"""For each construct and variable, the clauses that only copy it out."""

_CONSTRUCTS = ("acc.kernel_environment", "acc.kernels", "acc.parallel", "acc.serial", "acc.data")

_ON_ENTRY = {
    "attach": MapFlags.ATTACH,
    "copy": MapFlags.TO,
    "copyin": MapFlags.TO,
    "copyin_readonly": MapFlags.TO,
    "copyout_zero": MapFlags.INIT_ZERO,
    "create_zero": MapFlags.INIT_ZERO,
    "declare_device_resident": MapFlags.DEVICE_RESIDENT,
    "detach": MapFlags.DETACH,
    "deviceptr": MapFlags.DEVPTR,
    "firstprivate": MapFlags.PRIVATE | MapFlags.TO,
    "no_create": MapFlags.NO_CREATE,
    "present": MapFlags.PRESENT,
    "private": MapFlags.PRIVATE,
    "reduction": MapFlags.TO | MapFlags.REDUCTION,
    "update_device": MapFlags.TO,
}
_ON_EXIT = {
    "attach": MapFlags.ATTACH,
    "copy": MapFlags.FROM,
    "copyout": MapFlags.FROM,
    "copyout_zero": MapFlags.FROM,
    "declare_device_resident": MapFlags.DEVICE_RESIDENT,
    "detach": MapFlags.DETACH,
    "present": MapFlags.PRESENT,
    "reduction": MapFlags.FROM | MapFlags.REDUCTION,
    "update_host": MapFlags.FROM,
    "update_self": MapFlags.FROM,
}
_ONLY_RELEASE = ("copyin", "copyin_readonly", "create", "create_zero")


def privatize_map_flags(
    privatize: ir.Operation, *, policy: MappingPolicy = DEFAULT_POLICY
) -> MapFlags:
    """`PRIVATE`, with a flag for each level that has its own copies."""
    require_op(privatize, "acc.privatize")
    flags = MapFlags.PRIVATE
    for dim in par_dims(privatize) or ():
        if policy.is_gang(dim):
            flags |= MapFlags.GANG_PRIVATE
        elif policy.is_worker(dim):
            flags |= MapFlags.WORKER_PRIVATE
        elif policy.is_vector(dim):
            flags |= MapFlags.VECTOR_PRIVATE
    return flags


def data_clause_map_flags(entry: ir.Operation, *, ptr_and_obj: bool = False) -> MapFlags:
    """What an entry op and its exit op do together. `NONE` for any other op."""
    if data_clause(entry) is None:
        return MapFlags.NONE
    return entry_flags(entry, {}) | (MapFlags.PTR_AND_OBJ if ptr_and_obj else MapFlags.NONE)


def entry_flags(entry: ir.Operation, known: CopyOuts) -> MapFlags:
    """While the IR does not change, calls can share `known` to read each construct only once."""
    flags = _ON_ENTRY.get(clause_word(entry), MapFlags.NONE)
    if exits := paired_exit_ops(entry.result):
        clause = clause_word(exits[0])
        flags |= _ON_EXIT.get(clause, MapFlags.NONE)
        if clause in _ONLY_RELEASE and _has_sibling(entry, known):
            flags |= MapFlags.FROM
    if is_implicit(entry):
        flags |= MapFlags.IMPLICIT
    if "zero" in enum_value(entry, "modifiers"):
        flags |= MapFlags.INIT_ZERO
    for user in users(entry.result):
        if user.name == "acc.exit_data" and "finalize" in user.attributes:
            flags |= MapFlags.DELETE
        elif user.name == "acc.update" and "ifPresent" in user.attributes:
            flags |= MapFlags.IF_PRESENT
    return flags


def has_copy_out_sibling(entry: ir.Operation) -> bool:
    """Whether another clause of the same construct copies the same variable out, and not in.

    The runtime has one mapping for both, so either of them may be the one that ends it.
    Sections that are sure to be disjoint have a mapping each, and do not count.
    """
    return _has_sibling(entry, {})


def _has_sibling(entry: ir.Operation, known: CopyOuts) -> bool:
    if (variable := mapped_variable(entry)) is None:
        return False
    bounds = ops.operands(entry, "bounds")
    for construct in (op for op in users(entry.result) if op.name in _CONSTRUCTS):
        if construct not in known:
            known[construct] = {}
            for value in ops.operands(construct, "dataClauseOperands"):
                if (op := defining_op(value)) is not None and _only_copies_out(op):
                    known[construct].setdefault(mapped_variable(op), []).append(op)
        siblings = (op for op in known[construct].get(variable, ()) if op != entry)
        if any(may_overlap(bounds, ops.operands(op, "bounds")) for op in siblings):
            return True
    return False


def _only_copies_out(op: ir.Operation) -> bool:
    if (flags := map_flags(op)) is None:
        return data_clause(op) in ("copyout", "copyout_zero")
    return MapFlags.FROM in flags and MapFlags.TO not in flags
