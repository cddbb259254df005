"""Why a loop or an array statement of `kernels` is not parallel, kept for a back end's remark."""

from __future__ import annotations

from flang_passes import AnyOp, set_attribute, string_attribute

_REASON = "acc.serial_reason"


def why_serial(op: AnyOp) -> str | None:
    return string_attribute(op.operation, _REASON)


def set_why_serial(op: AnyOp, reason: str) -> None:
    set_attribute(op, _REASON, reason)
