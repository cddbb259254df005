"""The pass `omp-map-info-finalization`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, func, omp
from flang_passes import Builder, Op, Pass, Report, Value
from flang_passes import clone, enclosing, find, operand_groups, operands, replace_uses, users
from flang_passes.openmp.utils.declare_target import requires_shared_memory
from flang_passes.openmp.utils.maps import add_maps
from flang_passes.openmp.utils.members import construct_of

from .components import map_c_address, map_used_allocatables
from .descriptors import DescriptorMaps, needs_expansion

_MAP_CLAUSES = ("map_vars", "use_device_addr_vars", "use_device_ptr_vars", "has_device_addr_vars")


@dataclass(frozen=True)
class OmpMapInfoFinalization(Pass):
    """Expand the map of each descriptor into maps of the descriptor and of its data.

    Allocatable components that a target region uses are mapped too, and each construct gets the
    members of its maps as operands.
    """

    name = "omp-map-info-finalization"

    def run(self, module: builtin.Module, report: Report) -> None:
        shared_memory = requires_shared_memory(module)
        scopes = dict.fromkeys(
            enclosing(entry, func.Func) or enclosing(entry, omp.DeclareMapper)
            for entry in find(module, omp.MapInfo)
        )
        for scope in filter(None, scopes):
            _finalize(scope, shared_memory, report)


def _finalize(scope: Op, shared_memory: bool, report: Report) -> None:
    for entry in reversed(find(scope, omp.MapInfo)):
        _unshare(entry)
    for entry in find(scope, omp.MapInfo):
        map_used_allocatables(entry, report)
    if shared_memory:
        for entry in find(scope, omp.MapInfo):
            map_c_address(entry, report)
    descriptors = DescriptorMaps(shared_memory, report)
    for entry in filter(needs_expansion, find(scope, omp.MapInfo)):
        descriptors.expand(entry)
    descriptors.defer_temporaries()
    _list_members(find(scope, omp.MapInfo))


def _unshare(entry: omp.MapInfo) -> None:
    """Give each construct its own copy of a map whose expansion depends on the construct."""
    if len(sharers := users(entry.result)) < 2 or not (entry.members or needs_expansion(entry)):
        return
    groups: dict[Op | None, list[ir.Operation]] = {}
    for user in sharers:
        groups.setdefault(construct_of(user), []).append(user)
    for group in list(groups.values())[1:]:
        replace_uses(entry.result, clone(entry, Builder.before(entry).point).result, within=group)


def _list_members(entries: list[omp.MapInfo]) -> None:
    """Append the members of each map to the clause that holds it."""
    clauses: dict[Op, dict[str, dict[Value, None]]] = {}
    for entry in entries:
        if not (members := entry.members) or (construct := construct_of(entry)) is None:
            continue
        if construct not in clauses:
            groups = operand_groups(construct)
            clauses[construct] = {n: dict.fromkeys(groups[n]) for n in _MAP_CLAUSES if n in groups}
        for listed in clauses[construct].values():
            if entry.result in listed:
                listed.update(dict.fromkeys(members))
    for construct, wanted in clauses.items():
        for group, listed in wanted.items():
            present = set(operands(construct, group))
            if missing := [member for member in listed if member not in present]:
                add_maps(construct, missing, group)
