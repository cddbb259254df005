"""What the C++ asserts, as an exception."""

from __future__ import annotations

from flang_passes import AnyOp, Error, position_of


class PreconditionError(Error, ValueError):
    """A utility was given something that it requires not to be given. Nothing was changed."""


def require(condition: object, what: str, op: AnyOp | None = None) -> None:
    """Raise unless a condition holds. `what` says what must be so, and `op` where."""
    if not condition:
        raise precondition_error(what, op)


def precondition_error(what: str, op: AnyOp | None = None) -> PreconditionError:
    return PreconditionError(what, None if op is None else position_of(op.operation.location))


def require_op(op: AnyOp, name: str) -> None:
    if op.operation.name != name:
        raise precondition_error(f"expected '{name}', not '{op.operation.name}'", op)
