"""Clauses for different devices, which Flang checks as if one device got them all."""

from __future__ import annotations

from flang_passes.tools.flang.front_end.fortran.directives import LOOPS, Clause
from flang_passes.tools.flang.front_end.fortran.statements import Statement

_MODES = {"seq", "auto", "independent"}
_LEVELS = {"gang", "worker", "vector"}


def choose_nests(source: Statement, device_type: str) -> None:
    """Flang joins the loops that any device's `collapse` or `tile` names, for all devices."""
    for statement, directive in source.directives(*LOOPS):
        own = (
            each for device, group in directive.by_device_type().items() if device for each in group
        )
        if any(clause.name in ("collapse", "tile") for clause in own):
            choose_clauses(statement, device_type)


def choose_clauses(statement: Statement, device_type: str) -> None:
    """Leave a loop directive only the clauses that apply to this type of device."""
    directive = statement.directive
    if directive is None or directive.name not in LOOPS:
        return
    by_device = directive.by_device_type()
    own = by_device.get(device_type, by_device.get("*", []))
    names = {clause.name for clause in own}
    overridden = set(names)
    if names & _MODES:
        overridden |= _MODES
    if "seq" in names:
        overridden |= _LEVELS
    if names & _LEVELS:
        overridden.add("seq")
    general: list[Clause] = [each for each in by_device[""] if each.name not in overridden]
    statement.set_directive(directive._replace(clauses=(*general, *own)))
