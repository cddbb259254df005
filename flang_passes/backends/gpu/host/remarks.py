"""Remarks on what data clauses move."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import Op, Report, acc
from flang_passes.backends.gpu.host.maps import Clause, flags_of, name_of
from flang_passes.openacc.utils.map_queries import MapFlags

_WITHOUT_COPY = {
    MapFlags.PRESENT: "must be present",
    MapFlags.NO_CREATE: "is used if it is present",
    MapFlags.DEVPTR: "is on the GPU itself",
    MapFlags.ATTACH: "is attached",
    MapFlags.DETACH: "is detached",
}
_COPIES = {
    MapFlags.TO: "is copied to the GPU",
    MapFlags.FROM: "is copied back from the GPU",
    MapFlags.TO | MapFlags.FROM: "is copied to the GPU and back",
}


def report_moves(report: Report, directive: Op, clauses: Sequence[Clause]) -> None:
    report.count("variables mapped", len(clauses))
    for clause in clauses if report.wants_remarks else ():
        flags = flags_of(clause)
        if MapFlags.PRIVATE not in flags or MapFlags.TO in flags:
            report.passed(directive, f"'{name_of(clause)}' {_action(directive, flags)}")


def _action(directive: Op, flags: MapFlags) -> str:
    for flag, action in _WITHOUT_COPY.items():
        if flag in flags:
            return action
    copy = _COPIES.get(flags & (MapFlags.TO | MapFlags.FROM))
    if copy and (isinstance(directive, acc.Update) or MapFlags.PRIVATE in flags):
        return copy
    if isinstance(directive, acc.ExitData):
        return f"{copy or 'is deleted'}, unless it stays present"
    return f"{copy or 'is created on the GPU'}, unless it is present"
