"""The modifiers of data clauses for which `acc.map_info` has no flag."""

from __future__ import annotations

from mlir import ir

from flang_passes import AnyOp, Report, acc
from flang_passes import defining_op, find, get_attribute, set_attribute, users
from flang_passes.openacc.passes.acc_fir_map_info_prep import AccFirMapInfoPrep
from flang_passes.openacc.utils.map_queries import exits_of

_ATTRIBUTE = "acc.runtime_flags"
_ALWAYS_IN, _ALWAYS_OUT = 1 << 32, 1 << 33
_FLAGS = {
    "always": _ALWAYS_IN | _ALWAYS_OUT,
    "alwaysin": _ALWAYS_IN,
    "alwaysout": _ALWAYS_OUT,
    "capture": 0,  # It asks for a separate copy, which a GPU has anyway.
}


def fold_clauses(module: ir.Operation) -> None:
    """Make maps of the clauses that `acc-fir-map-info-prep` has left because of a modifier."""
    places: list[tuple[ir.Operation, int, int]] = []
    for entry in find(module, acc.DataEntry):
        exits = exits_of(entry.result)
        words = {word for clause in (entry, *exits) for word in clause.modifiers}
        if found := words.intersection(_FLAGS):
            flags = sum({_FLAGS[word] & bit for word in found for bit in (_ALWAYS_IN, _ALWAYS_OUT)})
            for clause in entry, *exits:
                clause.modifiers = tuple(words - found) or ("none",)
            for user in users(entry.result):
                if not acc.DataExit.of(user):
                    places.append((user, list(user.operands).index(entry.result), flags))
    if places:
        AccFirMapInfoPrep().run(module, Report())
    for user, position, flags in places:
        if info := defining_op(user.operands[position], acc.MapInfo):
            set_attribute(info, _ATTRIBUTE, flags)


def flags_of(clause: AnyOp) -> int:
    """As the runtime numbers them."""
    return int(get_attribute(clause, _ATTRIBUTE) or 0)
