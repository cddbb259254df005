"""The atomic ops, which OpenACC and OpenMP share."""

from __future__ import annotations

from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.traversal import ops_in
from flang_passes.verifier.checks import context
from flang_passes.verifier.checks.subject import Subject, element_behind, types_of

_FORBIDDEN = "operations inside capture region must not have {} clause"
_CAPTURES = (
    *(("update", "read"), ("read", "update"), ("read", "write")),
    *(("compare", "read"), ("read", "compare")),
)


def _both(action: str) -> tuple[str, str]:
    return f"acc.atomic.{action}", f"omp.atomic.{action}"


@context(*_both("read"))
def read(op: Subject) -> None:
    op.refuse(
        op.value("x") == op.value("v"),
        "read and write must not be to the same location for atomic reads",
        prefix=False,
    )


@context(*_both("write"))
def write(op: Subject) -> None:
    fits = element_behind(op.value("x")) in (None, op.type("expr"))
    op.require(fits, "address must dereference to value type", prefix=False)


@context(*_both("update"), "omp.atomic.compare")
def update(op: Subject) -> None:
    arguments, yielded = op.arguments(), types_of(op.ends()[0].operands)
    op.require(len(arguments) == 1, "the region must accept exactly one argument", prefix=False)
    op.require(
        element_behind(op.value("x")) in (None, arguments[0]),
        "the type of the operand must be a pointer type "
        "whose element type is the same as that of the region argument",
        prefix=False,
    )
    op.require(len(yielded) == 1, "only updated value must be returned", prefix=False)
    op.require(
        yielded == arguments, "input and yielded value must have the same type", prefix=False
    )


@context(*_both("capture"))
def capture(op: Subject) -> None:
    inner = ops_in(op.blocks()[0])
    op.require(
        len(inner) == 3,
        "expected three operations in atomic.capture region (one terminator, and two atomic ops)",
        prefix=False,
    )
    actions = tuple(each.name.partition(".atomic.")[2] for each in inner[:2])
    if actions not in _CAPTURES:
        problem = "invalid sequence of operations in the capture region"
        raise InvalidOperation(inner[0], problem, prefix=False)
    first, second = map(op.other, inner[:2])
    if first.value("x") != second.value("x"):
        if actions[0] == "update":
            problem = "updated variable in atomic.update must be captured in second operation"
        else:
            problem = "captured variable in atomic.read must be updated in second operation"
        first.fail(problem, prefix=False)
    for each in (first, second) if op.spec.dialect == first.spec.dialect == "omp" else ():
        op.refuse(each.has("hint") and each.get("hint"), _FORBIDDEN.format("hint"))
        op.refuse(each.has("memory_order"), _FORBIDDEN.format("memory_order"))
