"""The pass `offload-target-verifier`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, cuf, fir, func, sources, types
from flang_passes import Diagnostic, Pass, Report, Value
from flang_passes import defining_op, find, is_a, live_ins, position_of, symbol_references, symbols
from flang_passes import type_of, walk
from flang_passes.openacc.utils.device_clauses import DeviceType
from flang_passes.openacc.utils.device_data import is_device_value, is_valid_on_device
from flang_passes.openacc.utils.routines import DEVICE_REGIONS

_PREFIX = "offload target verifier"


@dataclass(frozen=True)
class OffloadTargetVerifier(Pass):
    """Check that all that device code takes from outside is a scalar, mapped or device data."""

    name = "offload-target-verifier"

    device_type: DeviceType = "none"
    """The target. Compute constructs cannot be checked for `host` and `multicore`."""
    soft_check: bool = False
    """Give warnings in place of errors, and a remark for each region that passes."""

    def run(self, function: func.Func, report: Report) -> None:
        for region in find(function, *DEVICE_REGIONS, post_order=True):
            if self.device_type in ("host", "multicore") and is_a(region, acc.ComputeConstruct):
                what = "host/multicore verification for ACC compute constructs"
                report.error(region, f"not yet implemented: {what}")
                continue
            values = [v for v, users in live_ins(region).items() if not _is_legal(v, users, region)]
            names = _illegal_symbols(region)
            if self.soft_check:
                report.diagnostics += _findings(region, values, names)
                continue
            failed = f"not yet implemented: {_PREFIX} failed due to"
            if values:
                known = ", ".join(dict.fromkeys(filter(None, map(fir.variable_name, values))))
                listed = f" including: {known}" if known else ""
                report.error(region, f"{failed} {len(values)} illegal live-in value(s){listed}")
            if names:
                report.error(region, f"{failed} illegal symbol(s): {', '.join(names)}")


def _findings(region: ir.Operation, values: list[Value], names: list[str]) -> list[Diagnostic]:
    place, found = position_of(region.location), []
    if values:
        notes = tuple(
            Diagnostic(
                "note", f"value: {fir.describe(v)} of type '{type_of(v)}'", position_of(v.location)
            )
            for v in values
        )
        message = f"{_PREFIX}: {len(values)} illegal live-in value(s)"
        found.append(Diagnostic("warning", message, place, notes))
    if names:
        found.append(
            Diagnostic("warning", f"{_PREFIX}: illegal symbol(s): {', '.join(names)}", place)
        )
    return found or [Diagnostic("remark", f"{_PREFIX}: passed validity check", place)]


def _is_legal(value: Value, users: list[ir.Operation], region: ir.Operation) -> bool:
    type = type_of(value)
    if _is_scalar(type) or all(is_a(user, acc.Private) for user in users):
        return True
    # CUDA Fortran passes the host's scalars to a `!$cuf kernel do` by value.
    if is_a(region, cuf.Kernel) and _holds_only_scalars(types.pointee(type)):
        return True
    views = sources.trace(value, sources.Via.VIEW)
    is_mapped = any(is_a(defining_op(view), acc.DataEntry, acc.MapInfo) for view in views)
    return is_mapped or is_device_value(value)


def _is_scalar(type: types.Type) -> bool:
    return types.is_trivial(type) or (isinstance(type, types.Character) and type.length == 1)


def _holds_only_scalars(type: types.Type) -> bool:
    if isinstance(type, types.Record):
        return all(_holds_only_scalars(field) for _, field in type.fields)
    return _is_scalar(type)


def _illegal_symbols(region: ir.Operation) -> list[str]:
    table, names = symbols(region), []
    for op in walk(region)[1:]:
        # Those of `fir.use_stmt` are for the debugger.
        for reference in [] if op.name == "fir.use_stmt" else symbol_references(op):
            if (target := table.lookup(op, reference)) is None or not is_valid_on_device(target):
                names.append(reference.name)
    return names
