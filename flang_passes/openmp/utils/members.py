"""How a map is tied to its parent, its members and its construct."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from flang_passes import AnyOp, InvalidOperation, Op, defining_op, omp, users

Path = tuple[int, ...]
"""The field indices from a variable to a part of it. A descriptor's data is its field 0."""


class Member(NamedTuple):
    path: Path
    entry: omp.MapInfo


def members_of(parent: omp.MapInfo) -> list[Member]:
    paths = parent.members_index or []
    entries = [entry for member in parent.members if (entry := defining_op(member, omp.MapInfo))]
    if len(paths) != len(entries):
        raise InvalidOperation(parent, "needs an index for each member")
    return list(map(Member, map(tuple, paths), entries))


def set_members(parent: omp.MapInfo, members: Iterable[Member]) -> None:
    members = list(members)
    parent.members = [member.entry.result for member in members]
    parent.members_index = [list(member.path) for member in members] or None


def parent_of_member(entry: omp.MapInfo) -> omp.MapInfo | None:
    return next((op for op in users(entry.result, omp.MapInfo) if entry.result in op.members), None)


def construct_of(op: AnyOp) -> Op | None:
    """The construct or mapper that holds a map or its parent. Of such a construct, itself."""
    if (entry := omp.MapInfo.of(op)) is None:
        return omp.MappingConstruct.of(op) or omp.DeclareMapperInfo.of(op)
    return next(filter(None, map(construct_of, users(entry.result))), None)
