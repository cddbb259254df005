"""From data clauses and privatized storage to map flags."""

from __future__ import annotations

from mlir import ir

from flang_passes import AnyOp, Value, acc, defining_op, operands, users
from flang_passes.openacc.utils.dimensions import par_dims
from flang_passes.openacc.utils.map_queries import MapFlags, clause_word, exits_of
from flang_passes.openacc.utils.policy import DEFAULT_POLICY, MappingPolicy
from flang_passes.openacc.utils.preconditions import require_op
from flang_passes.openacc.utils.sections import may_overlap

CopyOuts = dict[ir.Operation, dict[Value, "list[acc.DataEntry | acc.MapInfo]"]]
"""For each construct and variable, the clauses that only copy it out."""

_CONSTRUCTS = (*acc.COMPUTE_CONSTRUCTS, "acc.kernel_environment", "acc.data")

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


def privatize_map_flags(privatize: AnyOp, *, policy: MappingPolicy = DEFAULT_POLICY) -> MapFlags:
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


def data_clause_map_flags(entry: AnyOp, *, ptr_and_obj: bool = False) -> MapFlags:
    """What an entry op and its exit op do together. `NONE` for any other op."""
    if not (op := acc.DataEntry.of(entry)):
        return MapFlags.NONE
    return entry_flags(op, {}) | (MapFlags.PTR_AND_OBJ if ptr_and_obj else MapFlags.NONE)


def entry_flags(entry: acc.DataEntry, known: CopyOuts) -> MapFlags:
    """The flags of an entry and its exit. `known` is a cache, valid until the IR changes."""
    flags = _ON_ENTRY.get(clause_word(entry), MapFlags.NONE)
    if exits := exits_of(entry.result):
        clause = clause_word(exits[0])
        flags |= _ON_EXIT.get(clause, MapFlags.NONE)
        if clause in _ONLY_RELEASE and _has_sibling(entry, known):
            flags |= MapFlags.FROM
    if entry.implicit:
        flags |= MapFlags.IMPLICIT
    if "zero" in entry.modifiers:
        flags |= MapFlags.INIT_ZERO
    for user in users(entry.result):
        if (exit_data := acc.ExitData.of(user)) and exit_data.finalize:
            flags |= MapFlags.DELETE
        elif (update := acc.Update.of(user)) and update.if_present:
            flags |= MapFlags.IF_PRESENT
    return flags


def has_copy_out_sibling(entry: AnyOp) -> bool:
    """Whether another clause of the same construct copies the same variable out, and not in.

    The runtime has one mapping for both, so either of them may be the one that ends it.
    Sections that are sure to be disjoint have a mapping each, and do not count.
    """
    op = acc.DataEntry.of(entry) or acc.MapInfo.of(entry)
    return op is not None and _has_sibling(op, {})


def _has_sibling(entry: acc.DataEntry | acc.MapInfo, known: CopyOuts) -> bool:
    for construct in users(entry.result, *_CONSTRUCTS):
        if construct not in known:
            known[construct] = {}
            for op in filter(None, map(_copy_out, operands(construct, "dataClauseOperands"))):
                known[construct].setdefault(op.var, []).append(op)
        siblings = (op for op in known[construct].get(entry.var, ()) if op != entry)
        if any(may_overlap(entry.bounds, op.bounds) for op in siblings):
            return True
    return False


def _copy_out(operand: Value) -> acc.DataEntry | acc.MapInfo | None:
    """The op behind a data operand, if it copies out and not in."""
    if entry := defining_op(operand, acc.DataEntry):
        return entry if clause_word(entry) in ("copyout", "copyout_zero") else None
    info = defining_op(operand, acc.MapInfo)
    return info if info and "from" in info.map_flags and "to" not in info.map_flags else None
